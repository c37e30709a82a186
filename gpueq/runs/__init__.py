"""Shards, executors, progress, the cache, and tables in and out."""
