// Matrix products by CLBlast.
#include "backend/blas.h"
#include "backend/opencl/clblast_api.h"

#define VARIABLE "WARPSMITH_CLBLAST"

enum { WS_CLBLAST_CONSTANTS(WS_BLAS_CONSTANT) };

typedef struct api_t {
  WS_CLBLAST_FUNCTIONS(WS_BLAS_MEMBER)
} api_t;

static api_t clblast;

static ws_library_t* load(ws_text_t* log) {
#define ENTRY(result, symbol, optional, parameters) {#symbol, offsetof(api_t, symbol), optional},
  static const ws_entry_point_t entries[] = {WS_CLBLAST_FUNCTIONS(ENTRY)};
  const char* const names[] = {WS_PER_SYSTEM("libclblast.so.1", "clblast.dll", "libclblast.dylib"),
                               NULL};
  ws_library_t* library = ws_library_search(&(ws_library_search_t){VARIABLE, names, true}, log);
  return library && ws_library_bind(library, entries, WS_COUNT_OF(entries), &clblast, log) ? library
                                                                                           : NULL;
}

static int form_of(const ws_gemm_matrix_t* matrix) {
  return matrix->is_transposed ? WS_CLBlastTransposeYes : WS_CLBlastTransposeNo;
}

#define SHAPE \
  WS_CLBlastLayoutRowMajor, form_of(&matrices[0]), form_of(&matrices[1]), gemm->m, gemm->n, gemm->k
#define MATRIX(i) ((ws_memory_t*)values[i])->handle, matrices[i].offset, matrices[i].lead
#define BATCH(i) MATRIX(i), matrices[i].step
#define MULTIPLY(letter, one, zero)                                                               \
  (gemm->count == 1                                                                               \
       ? clblast.CLBlast##letter##gemm(SHAPE, one, MATRIX(0), MATRIX(1), zero, MATRIX(2), &queue, \
                                       NULL)                                                      \
       : clblast.CLBlast##letter##gemmStridedBatched(SHAPE, one, BATCH(0), BATCH(1), zero,        \
                                                     BATCH(2), gemm->count, &queue, NULL))

static int issue(void* queue, void* const* values) {
  const ws_gemm_t* gemm = values[3];
  const ws_gemm_matrix_t* matrices = gemm->matrices;
  switch (ws_dtype_code(gemm->dtype)) {
    case WS_DTYPE_FLOAT32: return MULTIPLY(S, 1, 0);
    case WS_DTYPE_FLOAT64: return MULTIPLY(D, 1, 0);
    case WS_DTYPE_COMPLEX64: return MULTIPLY(C, (ws_clblast_c64_t){{1}}, (ws_clblast_c64_t){{0}});
    default: return MULTIPLY(Z, (ws_clblast_c128_t){{1}}, (ws_clblast_c128_t){{0}});
  }
}

static ws_status_t multiply(ws_target_t* target, void* queue, void* const* values) {
  const int result = issue(queue, values);
  if (!result) return WS_OK;
  return WS_FAIL(result == WS_CLBlastTempBufferAllocFailure ? WS_ERROR_MEMORY : WS_ERROR_DRIVER,
                 "CLBlast failed on %s with status %d; " VARIABLE
                 "=none selects Warpsmith's own kernels",
                 target->name, result);
}

// Its float16 products are also summed as float16.
const ws_blas_t ws_clblast = {{"CLBlast", VARIABLE, load}, false, multiply};
