"""Grids, the chart book and exports."""
