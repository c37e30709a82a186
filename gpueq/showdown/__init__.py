"""Equity jobs: the planner, the exact methods and the sampler."""
