// Matrix products by cuBLAS.
#include <stdio.h>

#include "backend/blas.h"
#include "backend/cuda/cublas_api.h"
#include "backend/cuda/driver.h"
#include "base/map.h"

#define VARIABLE "WARPSMITH_CUBLAS"

enum { WS_CUBLAS_CONSTANTS(WS_BLAS_CONSTANT) };
enum { OLDEST_MAJOR = 11, MAX_NAMES = 16 };

typedef struct api_t {
  WS_CUBLAS_FUNCTIONS(WS_BLAS_MEMBER)
} api_t;

static api_t cublas;

#define CUBLAS(function, ...) check(cublas.function(__VA_ARGS__), #function)

static ws_status_t check(int result, const char* function) {
  if (!result) return WS_OK;
  return WS_FAIL(
      result == WS_CUBLAS_STATUS_ALLOC_FAILED ? WS_ERROR_MEMORY : WS_ERROR_DRIVER,
      "%s failed with %s (%d); " VARIABLE "=none selects Warpsmith's own kernels", function,
      cublas.cublasGetStatusName ? cublas.cublasGetStatusName(result) : "an error", result);
}

static ws_library_t* load(ws_text_t* log) {
#define ENTRY(result, symbol, optional, parameters) {#symbol, offsetof(api_t, symbol), optional},
  static const ws_entry_point_t entries[] = {WS_CUBLAS_FUNCTIONS(ENTRY)};

  char texts[MAX_NAMES][32];
  const char* names[MAX_NAMES + 1] = {NULL};
  const int newest = ws_cuda_newest_toolkit;
  for (int i = 0; i < MAX_NAMES && newest - i >= OLDEST_MAJOR; i++) {
    snprintf(texts[i], sizeof texts[i],
             WS_PER_SYSTEM("libcublas.so.%d", "cublas64_%d.dll", "libcublas.%d.dylib"), newest - i);
    names[i] = texts[i];
  }
  ws_library_t* library = ws_library_search(&(ws_library_search_t){VARIABLE, names, true}, log);
  return library && ws_library_bind(library, entries, WS_COUNT_OF(entries), &cublas, log) ? library
                                                                                          : NULL;
}

static void destroy(void* handle) { cublas.cublasDestroy_v2(handle); }

// A handle has a workspace, so each queue has its own. Like queues, they last for ever.
static ws_status_t find_handle(const ws_target_t* target, void* queue, void** out_handle) {
  static ws_map_t handles;
  const void* key[] = {target, queue};
  if ((*out_handle = ws_map_find(&handles, key, sizeof key))) return WS_OK;
  WS_TRY(CUBLAS(cublasCreate_v2, out_handle));
  ws_status_t status = CUBLAS(cublasSetStream_v2, *out_handle, queue);
  if (!status)
    status =
        CUBLAS(cublasSetMathMode, *out_handle, WS_CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION);
  if (!status) return ws_map_add(&handles, key, sizeof key, destroy, out_handle);
  destroy(*out_handle);
  return status;
}

static int type_of(const ws_dtype_t* dtype) {
  switch (ws_dtype_code(dtype)) {
    case WS_DTYPE_FLOAT16: return WS_CUDA_R_16F;
    case WS_DTYPE_BFLOAT16: return WS_CUDA_R_16BF;
    case WS_DTYPE_FLOAT32: return WS_CUDA_R_32F;
    case WS_DTYPE_FLOAT64: return WS_CUDA_R_64F;
    case WS_DTYPE_COMPLEX64: return WS_CUDA_C_32F;
    default: return WS_CUDA_C_64F;
  }
}

// cuBLAS is column-major, so it is asked for the transpose: b's transpose times a's.
static ws_status_t issue(void* handle, void* const* values) {
  static const _Alignas(16) float singles[2][2] = {{0}, {1}};
  static const _Alignas(16) double doubles[2][2] = {{0}, {1}};
  const ws_gemm_t* gemm = values[3];
  const ws_gemm_matrix_t *a = &gemm->matrices[0], *b = &gemm->matrices[1], *c = &gemm->matrices[2];
  char* places[3];
  for (int i = 0; i < 3; i++)
    places[i] = (char*)((ws_memory_t*)values[i])->handle +
                (size_t)gemm->matrices[i].offset * ws_dtype_size(gemm->dtype);
  const int type = type_of(gemm->dtype), m = (int)gemm->m, n = (int)gemm->n, k = (int)gemm->k;
  const bool is_double = type == WS_CUDA_R_64F || type == WS_CUDA_C_64F;
  const void* zero = is_double ? (const void*)doubles[0] : singles[0];
  const void* one = is_double ? (const void*)doubles[1] : singles[1];
  const int compute = is_double ? WS_CUBLAS_COMPUTE_64F
                      : gemm->allows_tf32 && ws_dtype_size(gemm->dtype) > 2
                          ? WS_CUBLAS_COMPUTE_32F_FAST_TF32
                          : WS_CUBLAS_COMPUTE_32F;
  const int a_form = a->is_transposed ? WS_CUBLAS_OP_T : WS_CUBLAS_OP_N;
  const int b_form = b->is_transposed ? WS_CUBLAS_OP_T : WS_CUBLAS_OP_N;
  if (gemm->count == 1)
    return CUBLAS(cublasGemmEx, handle, b_form, a_form, n, m, k, one, places[1], type, (int)b->lead,
                  places[0], type, (int)a->lead, zero, places[2], type, (int)c->lead, compute,
                  WS_CUBLAS_GEMM_DEFAULT);
  return CUBLAS(cublasGemmStridedBatchedEx, handle, b_form, a_form, n, m, k, one, places[1], type,
                (int)b->lead, b->step, places[0], type, (int)a->lead, a->step, zero, places[2],
                type, (int)c->lead, c->step, (int)gemm->count, compute, WS_CUBLAS_GEMM_DEFAULT);
}

static ws_status_t multiply(ws_target_t* target, void* queue, void* const* values) {
  void *earlier = ws_cuda_enter(target), *handle;
  const ws_status_t status = find_handle(target, queue, &handle);
  return ws_cuda_leave(earlier, status ? status : issue(handle, values));
}

const ws_blas_t ws_cublas = {{"cuBLAS", VARIABLE, load}, true, multiply};
