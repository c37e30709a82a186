"""Full-size checks and timings. `python -m benchmarks` writes results/."""
