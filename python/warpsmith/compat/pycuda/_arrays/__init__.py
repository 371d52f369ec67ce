"""What `GPUArray` and its kernels are made of."""
