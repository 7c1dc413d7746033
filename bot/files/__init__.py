"""Reading and writing CSV and zip files."""
