// Kernels whose threads share memory and wait at barriers.
#define TILE 16

__global__ void tiled_product(const float* a, const float* b, float* c, int n) {
  __shared__ float left[TILE][TILE], right[TILE][TILE];
  const int x = threadIdx.x, y = threadIdx.y;
  const int row = blockIdx.y * TILE + y, column = blockIdx.x * TILE + x;
  float sum = 0;
  for (int start = 0; start < n; start += TILE) {
    left[y][x] = row < n && start + x < n ? a[row * n + start + x] : 0;
    right[y][x] = column < n && start + y < n ? b[(start + y) * n + column] : 0;
    __syncthreads();
#pragma unroll
    for (int k = 0; k < TILE; k++) sum += left[y][k] * right[k][x];
    __syncthreads();
  }
  if (row < n && column < n) c[row * n + column] = sum;
}

__global__ void transpose(const short* in, short* out, int height, int width) {
  __shared__ short tile[32][33];
  for (int y = threadIdx.y; y < 32; y += blockDim.y)
    tile[y][threadIdx.x] = in[(blockIdx.y * 32 + y) * width + blockIdx.x * 32 + threadIdx.x];
  __syncthreads();
  for (int y = threadIdx.y; y < 32; y += blockDim.y)
    out[(blockIdx.x * 32 + y) * height + blockIdx.y * 32 + threadIdx.x] = tile[threadIdx.x][y];
}

__global__ void histogram(const unsigned char* data, int n, unsigned* counts) {
  __shared__ unsigned bins[256];
  for (int i = threadIdx.x; i < 256; i += blockDim.x) bins[i] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    atomicAdd(&bins[data[i]], 1);
  __syncthreads();
  for (int i = threadIdx.x; i < 256; i += blockDim.x) atomicAdd(&counts[i], bins[i]);
}

template <class T>
__global__ void prefix_sums(T* x) {
  extern __shared__ unsigned char bytes[];
  T *from = (T*)bytes, *to = from + blockDim.x;
  const int t = threadIdx.x;
  from[t] = x[blockIdx.x * blockDim.x + t];
  for (int step = 1; step < blockDim.x; step *= 2) {
    __syncthreads();
    to[t] = from[t] + (t >= step ? from[t - step] : 0);
    T* other = from;
    from = to, to = other;
  }
  x[blockIdx.x * blockDim.x + t] = from[t];
}

extern __shared__ int keys[];
__global__ void bitonic_sort(int* x) {
  const unsigned t = threadIdx.x;
  keys[t] = x[blockIdx.x * blockDim.x + t];
  __syncthreads();
  for (unsigned run = 2; run <= blockDim.x; run *= 2)
    for (unsigned gap = run / 2; gap; gap /= 2) {
      if ((t ^ gap) > t && (keys[t] > keys[t ^ gap]) == !(t & run)) {
        const int kept = keys[t];
        keys[t] = keys[t ^ gap];
        keys[t ^ gap] = kept;
      }
      __syncthreads();
    }
  x[blockIdx.x * blockDim.x + t] = keys[t];
}

__constant__ float weights[5] = {1, 4, 6, 4, 1};
__global__ void stencil(const float* in, float* out) {
  __shared__ float row[64 + 4];
  const int i = blockIdx.x * 64 + threadIdx.x;
  row[threadIdx.x] = __ldg(in + i);
  if (threadIdx.x < 4) row[64 + threadIdx.x] = in[i + 64];
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < 5; k++) sum += weights[k] * row[threadIdx.x + k];
  out[i] = sum;
}

// Every thread that finds one writes the same flag.
__global__ void block_votes(const int* x, int4* out) {
  __shared__ int found;
  const int t = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  const int value = x[blockIdx.x * blockDim.x * blockDim.y * blockDim.z + t];
  found = 0;
  const int count = __syncthreads_count(value > 0);
  if (value > 0) found = 1;
  const int all = __syncthreads_and(value > 0), any = __syncthreads_or(value > 0);
  if (t == 0) out[blockIdx.x] = make_int4(count, all != 0, any != 0, found);
}

// The last block to finish adds up the others' sums.
__device__ unsigned finished;
__global__ void last_block_sums(const int* x, int* sums) {
  __shared__ int partial[128];
  __shared__ bool is_last;
  partial[threadIdx.x] = x[blockIdx.x * 128 + threadIdx.x];
  for (int half = 64; half; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) partial[threadIdx.x] += partial[threadIdx.x + half];
  }
  if (threadIdx.x == 0) {
    sums[1 + blockIdx.x] = partial[0];
    __threadfence();
    is_last = atomicInc(&finished, gridDim.x - 1) == gridDim.x - 1;
  }
  __syncthreads();
  if (is_last && threadIdx.x < gridDim.x) atomicAdd(sums, atomicOr(&sums[1 + threadIdx.x], 0));
}

__global__ void largest(const float* x, float* out) {
  __shared__ int best;
  if (threadIdx.x == 0) best = __float_as_int(-INFINITY);
  __syncthreads();
  const float value = x[blockIdx.x * blockDim.x + threadIdx.x];
  for (int old = best, seen; __int_as_float(old) < value; old = seen)
    if ((seen = atomicCAS(&best, old, __float_as_int(value))) == old) break;
  __syncthreads();
  if (threadIdx.x == 0) out[blockIdx.x] = __int_as_float(best);
}
