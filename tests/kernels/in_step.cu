// The reduction of old tutorials, whose last steps count on a warp's lanes running in step.
__global__ void volatile_sum(const int* x, int* sums) {
  __shared__ int partial[128];
  const int t = threadIdx.x;
  partial[t] = x[blockIdx.x * 128 + t];
  __syncthreads();
  if (t < 64) partial[t] += partial[t + 64];
  __syncthreads();
  volatile int* last = partial;
  if (t < 32)
    for (int half = 32; half; half /= 2) last[t] += last[t + half];
  if (t == 0) atomicAdd(sums + blockIdx.x, last[0]);
}
