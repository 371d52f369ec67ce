// NVIDIA's own libraries, as limits to measure against. vendor.py builds this with nvcc.
#include <cublas_v2.h>
#include <curand.h>

#include <chrono>
#include <cstdint>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <string>

namespace {

struct Work {
  std::string what;
  int count;
  size_t elements = what == "gemm" ? (size_t)count * count : count;
  float *in = nullptr, *out = nullptr;
  void* scratch = nullptr;
  size_t scratch_bytes = 0;
  curandGenerator_t generator = nullptr;
  cublasHandle_t blas = nullptr;

  ~Work() {
    cudaFree(in), cudaFree(out), cudaFree(scratch);
    if (generator) curandDestroyGenerator(generator);
    if (blas) cublasDestroy(blas);
  }

  // Each of these two is true on failure. CUB only sizes its scratch memory while there is none.
  bool run() {
    const float one = 1, zero = 0;
    if (what == "sum") return cub::DeviceReduce::Sum(scratch, scratch_bytes, in, out, count);
    if (what == "scan")
      return cub::DeviceScan::InclusiveSum(scratch, scratch_bytes, in, out, count);
    if (what == "sort")
      return cub::DeviceRadixSort::SortKeys(scratch, scratch_bytes, (int32_t*)in, (int32_t*)out,
                                            count);
    if (what == "uniform") return curandGenerateUniform(generator, out, elements);
    if (what == "normal") return curandGenerateNormal(generator, out, elements, 0, 1);
    return what != "gemm" || cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, count, count, count, &one,
                                         in, count, in + elements, count, &zero, out, count);
  }

  bool prepare() {
    return cudaMalloc(&in, 8 * elements) || cudaMalloc(&out, 4 * elements) ||
           curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_PHILOX4_32_10) ||
           (what == "sort" ? curandGenerate(generator, (unsigned*)in, elements)
                           : curandGenerateUniform(generator, in, 2 * elements)) ||
           (what == "gemm" && cublasCreate(&blas)) || run() ||
           cudaMalloc(&scratch, scratch_bytes + 1) || cudaDeviceSynchronize();
  }
};

}  // namespace

// NULL on failure.
extern "C" void* vendor_open(const char* what, int count) {
  Work* work = new Work{what, count};
  if (!work->prepare()) return work;
  delete work;
  return nullptr;
}

extern "C" void vendor_close(void* work) { delete (Work*)work; }

// The seconds for that many runs, or -1.
extern "C" double vendor_run(void* work, long times) {
  const auto start = std::chrono::steady_clock::now();
  for (long i = 0; i < times; i++)
    if (((Work*)work)->run()) return -1;
  if (cudaDeviceSynchronize()) return -1;
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}
