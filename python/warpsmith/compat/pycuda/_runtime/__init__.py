"""What `pycuda.driver` and `pycuda.compiler` are made of."""
