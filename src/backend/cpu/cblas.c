// Matrix products by a tuned CBLAS. The reference implementation is far slower than our kernels.
#include <string.h>

#include "backend/blas.h"
#include "backend/cpu/cblas_api.h"
#include "base/os/loaded.h"
#include "base/os/system.h"

#define VARIABLE "WARPSMITH_CBLAS"
#define NAMES                                                                               \
  WS_PER_SYSTEM(                                                                            \
      WS_LIST("libopenblas.so.0", "libmkl_rt.so.2", "libblis.so.4", "libarmpl_lp64_mp.so"), \
      WS_LIST("openblas.dll", "libopenblas.dll", "mkl_rt.2.dll"),                           \
      "/System/Library/Frameworks/Accelerate.framework/Accelerate")

enum { WS_CBLAS_CONSTANTS(WS_BLAS_CONSTANT) };

typedef struct narrow_api_t {
  WS_CBLAS_FUNCTIONS_OF(WS_BLAS_MEMBER, int)
} narrow_api_t;
// The OpenBLAS in NumPy's wheels has 64-bit sizes, and names of its own.
typedef struct wide_api_t {
  WS_CBLAS_FUNCTIONS_OF(WS_BLAS_MEMBER, int64_t)
} wide_api_t;

static narrow_api_t narrow;
static wide_api_t wide;

static bool is_tuned(ws_library_t* library, ws_text_t* log) {
  const char* const marks[] = {"openblas_get_config", "MKL_Get_Version", "bli_info_get_version_str",
                               "armplversion", "appleblas_dgeadd"};
  for (size_t i = 0; i < WS_COUNT_OF(marks); i++)
    if (ws_library_symbol(library, marks[i])) return true;
  ws_text_printf(log, "it is not OpenBLAS, MKL, BLIS, Accelerate or Arm's library\n");
  return false;
}

static bool has_wide_sizes(ws_library_t* library) {
  const char* (*configuration)(void);
  const void* symbol = ws_library_symbol(library, "openblas_get_config");
  memcpy(&configuration, &symbol, sizeof symbol);
  return symbol && strstr(configuration(), "USE64BITINT");
}

static bool bind(ws_library_t* library, ws_text_t* log) {
#define ENTRY(result, symbol, optional, parameters) \
  {#symbol, offsetof(narrow_api_t, symbol), optional},
#define NUMPY_ENTRY(result, symbol, optional, parameters) \
  {"scipy_" #symbol "64_", offsetof(wide_api_t, symbol), optional},
  static const ws_entry_point_t entries[] = {WS_CBLAS_FUNCTIONS_OF(ENTRY, )};
  static const ws_entry_point_t numpy_entries[] = {WS_CBLAS_FUNCTIONS_OF(NUMPY_ENTRY, )};
  if (ws_library_symbol(library, numpy_entries[0].symbol))
    return ws_library_bind(library, numpy_entries, WS_COUNT_OF(entries), &wide, log);
  return is_tuned(library, log) &&
         ws_library_bind(library, entries, WS_COUNT_OF(entries),
                         has_wide_sizes(library) ? (void*)&wide : &narrow, log);
}

// NumPy's library comes first where the process has it, so that the two share one pool of threads.
static ws_library_t* load(ws_text_t* log) {
  const char* const names[] = {NAMES, NULL};
  ws_library_t* library =
      ws_environment(VARIABLE) ? NULL : ws_library_find_loaded("libscipy_openblas64_");
  if (!library) library = ws_library_search(&(ws_library_search_t){VARIABLE, names, true}, log);
  return library && bind(library, log) ? library : NULL;
}

static int form_of(const ws_gemm_matrix_t* matrix) {
  return matrix->is_transposed ? WS_CblasTrans : WS_CblasNoTrans;
}

#define CALL(api, function, one, zero)                                                         \
  (api).function(WS_CblasRowMajor, form_of(&matrices[0]), form_of(&matrices[1]), (int)gemm->m, \
                 (int)gemm->n, (int)gemm->k, one, places[0], (int)matrices[0].lead, places[1], \
                 (int)matrices[1].lead, zero, places[2], (int)matrices[2].lead)
#define MULTIPLY(function, one, zero) \
  (wide.function ? CALL(wide, function, one, zero) : CALL(narrow, function, one, zero))

static ws_status_t multiply(ws_target_t* target, void* queue, void* const* values) {
  static const float singles[2][2] = {{0}, {1}};
  static const double doubles[2][2] = {{0}, {1}};
  (void)target, (void)queue;
  const ws_gemm_t* gemm = values[3];
  const ws_gemm_matrix_t* matrices = gemm->matrices;
  for (int64_t number = 0; number < gemm->count; number++) {
    char* places[3];
    for (int i = 0; i < 3; i++)
      places[i] =
          (char*)((ws_memory_t*)values[i])->handle +
          (size_t)(matrices[i].offset + number * matrices[i].step) * ws_dtype_size(gemm->dtype);
    switch (ws_dtype_code(gemm->dtype)) {
      case WS_DTYPE_FLOAT32: MULTIPLY(cblas_sgemm, 1, 0); break;
      case WS_DTYPE_FLOAT64: MULTIPLY(cblas_dgemm, 1, 0); break;
      case WS_DTYPE_COMPLEX64: MULTIPLY(cblas_cgemm, singles[1], singles[0]); break;
      default: MULTIPLY(cblas_zgemm, doubles[1], doubles[0]);
    }
  }
  return WS_OK;
}

const ws_blas_t ws_cblas = {{"CBLAS", VARIABLE, load}, false, multiply};
