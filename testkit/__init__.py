"""What the tests and the benchmarks share: stand-ins for Discord, sample data and the exam. It is not in the wheel."""
