"""The CUDA C++ sources, one file a kernel."""
