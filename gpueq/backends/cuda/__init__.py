"""Launches the kernels of gpueq.kernels through CuPy."""
