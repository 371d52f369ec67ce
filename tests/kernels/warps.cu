// Kernels with warp operations.
#define ALL 0xffffffff

template <class T>
__device__ T warp_sum(T value) {
  for (int by = warpSize / 2; by; by /= 2) value += __shfl_down_sync(ALL, value, by);
  return value;
}

__global__ void shuffle_sum(const double* x, int n, double* total) {
  __shared__ double sums[32];
  double sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    sum += x[i];
  sum = warp_sum(sum);
  if (threadIdx.x % 32 == 0) sums[threadIdx.x / 32] = sum;
  __syncthreads();
  if (threadIdx.x >= 32) return;
  sum = warp_sum(threadIdx.x < blockDim.x / 32 ? sums[threadIdx.x] : 0);
  if (threadIdx.x == 0) atomicAdd(total, sum);
}

// In segments of 8 lanes.
__global__ void shuffles(const int* x, int4* out) {
  const int i = threadIdx.y * blockDim.x + threadIdx.x, value = x[i];
  out[i] = make_int4(__shfl_sync(ALL, value, 11, 8), __shfl_up_sync(ALL, value, 3, 8),
                     __shfl_down_sync(ALL, value, 2, 8), __shfl_xor_sync(ALL, value, 5, 8));
}

// Each warp moves its positive values to the front of its own 32 places.
__global__ void compact(const int* x, int* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x, lane = i % 32;
  const unsigned kept = __ballot_sync(ALL, x[i] > 0);
  if (x[i] > 0) out[i - lane + __popc(kept & ((1u << lane) - 1))] = x[i];
}

// The two halves of a warp take different branches, and vote apart.
__global__ void half_votes(const int* x, uint3* out) {
  const int i = threadIdx.x;
  const unsigned same = __match_any_sync(ALL, x[i]);
  if (i % 32 < 16)
    out[i] = make_uint3(same, __any_sync(0xffff, x[i] == 0), __all_sync(0xffff, x[i] < 9));
  else
    out[i] = make_uint3(same, __any_sync(0xffff0000, x[i] == 1), __all_sync(0xffff0000, x[i] < 9));
}

// One lane asks for places on behalf of those that are with it.
__global__ void append_odd(const int* x, int* out, int* count) {
  const int value = x[blockIdx.x * blockDim.x + threadIdx.x], lane = threadIdx.x % 32;
  if (value % 2 == 0) return;
  const unsigned active = __activemask();
  const int leader = __ffs(active) - 1;
  const int first = lane == leader ? atomicAdd(count, __popc(active)) : 0;
  out[__shfl_sync(active, first, leader) + __popc(active & ((1u << lane) - 1))] = value;
}

__global__ void softmax(float* x) {
  __shared__ float rows[4][32];
  float *row = rows[threadIdx.y], *own = x + (blockIdx.x * 4 + threadIdx.y) * 32 + threadIdx.x;
  float most = *own, sum = 0;
  for (int by = 16; by; by /= 2) most = fmaxf(most, __shfl_xor_sync(ALL, most, by));
  row[threadIdx.x] = __expf(*own - most);
  __syncwarp();
  for (int k = 0; k < 32; k++) sum += row[k];
  *own = __fdividef(row[threadIdx.x], sum);
}
