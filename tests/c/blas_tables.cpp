// Compiles only if the tables of the BLAS libraries agree with their headers. Define CHECK_CUBLAS,
// CHECK_CLBLAST or CHECK_CBLAS.
#include "vendor_tables.cpp"

#ifdef CHECK_CUBLAS
#include <cublas_v2.h>

#include "backend/cuda/cublas_api.h"

// For C++, the header overloads these two. Each cast compiles only if it has that function.
using in_t = const void*;
using type_t = cudaDataType;
template <class... Matrices>
using gemm_t = cublasStatus_t(cublasHandle_t, cublasOperation_t, cublasOperation_t, int, int, int,
                              in_t, Matrices..., cublasComputeType_t, cublasGemmAlgo_t);
constexpr gemm_t<in_t, type_t, int, in_t, type_t, int, in_t, void*, type_t, int>& single =
    cublasGemmEx;
constexpr gemm_t<in_t, type_t, int, long long, in_t, type_t, int, long long, in_t, void*, type_t,
                 int, long long, int>& batched = cublasGemmStridedBatchedEx;
#define cublasGemmEx single
#define cublasGemmStridedBatchedEx batched

WS_CUBLAS_FUNCTIONS(FUNCTION)
WS_CUBLAS_CONSTANTS(CONSTANT)
#endif

#ifdef CHECK_CLBLAST
#define CL_TARGET_OPENCL_VERSION 120
#include <clblast_c.h>

#include "backend/opencl/clblast_api.h"
WS_CLBLAST_FUNCTIONS(FUNCTION)
WS_CLBLAST_CONSTANTS(CONSTANT)
#endif

#ifdef CHECK_CBLAS
#include <cblas.h>

#include "backend/cpu/cblas_api.h"
WS_CBLAS_FUNCTIONS_OF(FUNCTION, int)
WS_CBLAS_CONSTANTS(CONSTANT)
#endif
