"""The rules of a night: plain functions over plain data, with the time passed in. No Discord types, no SQL."""
