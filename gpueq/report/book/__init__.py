"""The chart book."""
