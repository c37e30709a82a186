"""Bulk equity tables."""
