"""The readable statement of each kernel, and the fallback where Numba is missing."""
