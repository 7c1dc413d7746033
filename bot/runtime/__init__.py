"""Threads, child processes, locks, batches and rate limits."""
