"""What `pyopencl.array` and its kernels are made of."""
