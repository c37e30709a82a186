"""Runs an unchanged CUDA kernel on the CPU, through g++ and one fiber per CUDA thread."""
