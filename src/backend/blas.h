// A vendor's library of matrix products, for one back end's devices.
#ifndef WS_BACKEND_BLAS_H
#define WS_BACKEND_BLAS_H

#include "backend/backend.h"
#include "backend/vendor.h"
#include "base/os/library.h"

// Row-major, unless it is transposed. Distances count elements, and none is negative.
typedef struct ws_gemm_matrix_t {
  int64_t offset;
  int64_t lead;  // between rows, or between columns if it is transposed
  int64_t step;  // to the batch's next matrix
  bool is_transposed;
} ws_gemm_matrix_t;

// `count` products c = a @ b of a floating dtype. The extents and leads fit an int.
typedef struct ws_gemm_t {
  const ws_dtype_t* dtype;
  int64_t m, n, k, count;
  ws_gemm_matrix_t matrices[3];  // a, b, and c, which is never transposed
  bool allows_tf32;
} ws_gemm_t;

typedef struct ws_blas_t {
  ws_vendor_t vendor;
  bool has_halves;  // float16 and bfloat16, and sums them as float32
  // The values point to the ws_memory_t of a, b and c, and to a ws_gemm_t. Except on the host,
  // calls on one target are never concurrent.
  ws_status_t (*multiply)(ws_target_t* target, void* queue, void* const* values);
} ws_blas_t;

extern const ws_blas_t ws_cublas, ws_clblast, ws_cblas;

// For the tables of entry points. Each row: the result type, the symbol, whether it may be missing,
// and the parameters.
// NOLINTNEXTLINE(bugprone-macro-parentheses): the arguments are parts of a declaration
#define WS_BLAS_MEMBER(result, symbol, optional, parameters) result(*symbol) parameters;
#define WS_BLAS_CONSTANT(name, value) WS_##name = (value),

#endif
