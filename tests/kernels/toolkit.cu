// Kernels that use the CUDA toolkit's headers, for which the cpu has stand-ins.
#include <cooperative_groups.h>
#include <cuComplex.h>
#include <cuda_fp16.h>
#include <math_constants.h>
#include <stdint.h>

namespace cg = cooperative_groups;

__global__ void halves(const __half2* x, half by, __half* out, float* wide) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const half2 scaled = __hfma2(x[i], __half2half2(by), __floats2half2_rn(1, 2));
  out[i] = __low2half(scaled) > __float2half(0) ? __hadd(scaled.x, scaled.y) : -__high2half(scaled);
  wide[i] = __half22float2(x[i]).y + __half2float(x[i].x * by);
}

__global__ void tile_sums(const int32_t* x, int32_t* sums) {
  __shared__ int partial[8];
  const cg::thread_block block = cg::this_thread_block();
  const auto tile = cg::tiled_partition<16>(block);
  int sum = x[block.group_index().x * block.size() + block.thread_rank()];
  for (int by = tile.size() / 2; by; by /= 2) sum += tile.shfl_down(sum, by);
  if (tile.thread_rank() == 0) partial[tile.meta_group_rank()] = sum;
  block.sync();
  if (block.thread_rank() < 8) sums[blockIdx.x * 8 + threadIdx.x] = partial[7 - threadIdx.x];
}

__global__ void rotate(cuFloatComplex* z) {
  const cuFloatComplex turn = make_cuFloatComplex(cosf(CUDART_PI_F / 3), sinf(CUDART_PI_F / 3));
  z[threadIdx.x] = cuCdivf(cuCmulf(cuConjf(z[threadIdx.x]), turn), make_cuFloatComplex(1, 2));
}
