"""The kernel contract, and its NumPy, Numba and CUDA implementations."""
