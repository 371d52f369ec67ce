// Factorisations by LAPACK, through its Fortran interface.
//
// Its integers have 32 or 64 bits. Single ones are passed as 64 bits, which on a little-endian
// processor serve for both.
#include <stdio.h>
#include <string.h>

#include "backend/solver.h"
#include "base/os/loaded.h"
#include "base/os/system.h"

#define VARIABLE "WARPSMITH_LAPACK"

enum { GETRF, GETRS, POTRF, GEQRF, UNGQR, HEEVD, GESDD, GEEV, FUNCTION_COUNT };

// Every parameter is a pointer, but for the lengths of strings, which come last.
typedef void (*function_t)(void);
static function_t functions[FUNCTION_COUNT][4];
static bool has_wide_integers;

#define P void*
#define P4 P, P, P, P
#define CALL(function, parameters, ...) \
  ((void(*) parameters)functions[function][call->letter])(__VA_ARGS__)  // NOLINT

static bool bind(ws_library_t* library, const char* prefix, const char* suffix) {
  static const char* const names[FUNCTION_COUNT][2] = {
      {"getrf", "getrf"}, {"getrs", "getrs"}, {"potrf", "potrf"}, {"geqrf", "geqrf"},
      {"orgqr", "ungqr"}, {"syevd", "heevd"}, {"gesdd", "gesdd"}, {"geev", "geev"}};
  for (int function = 0; function < FUNCTION_COUNT; function++)
    for (int letter = 0; letter < 4; letter++) {
      char name[48];
      snprintf(name, sizeof name, "%s%c%s%s", prefix, "sdcz"[letter], names[function][letter / 2],
               suffix);
      const void* symbol = ws_library_symbol(library, name);
      if (!symbol) return false;
      memcpy(&functions[function][letter], &symbol, sizeof symbol);
    }
  // The pivot of a 1 by 1 matrix shows how much of an integer the library writes.
  int64_t one = 1, pivot = -1, status = 0;
  float matrix = 1;
  ((void (*)(P4, P, P))functions[GETRF][0])(&one, &one, &matrix, &one, &pivot, &status);
  has_wide_integers = pivot == 1;
  return true;
}

#define NAMES                                                                                 \
  WS_PER_SYSTEM(                                                                              \
      WS_LIST("libopenblas.so.0", "libmkl_rt.so.2", "libarmpl_lp64_mp.so", "liblapack.so.3"), \
      WS_LIST("libopenblas.dll", "openblas.dll", "mkl_rt.2.dll", "liblapack.dll"),            \
      WS_LIST("libopenblas.0.dylib",                                                          \
              "/System/Library/Frameworks/Accelerate.framework/Accelerate"))

// NumPy's library comes first where the process has it, so that the two share one pool of threads.
static ws_library_t* load(ws_text_t* log) {
  const char* const names[] = {NAMES, NULL};
  ws_library_t* library =
      ws_environment(VARIABLE) ? NULL : ws_library_find_loaded("libscipy_openblas64_");
  if (!library) library = ws_library_search(&(ws_library_search_t){VARIABLE, names, true}, log);
  if (!library || bind(library, "scipy_", "_64_") || bind(library, "scipy_", "_") ||
      bind(library, "", "$NEWLAPACK") || bind(library, "", "_") || bind(library, "", "_64_"))
    return library;
  ws_text_printf(log, "it lacks LAPACK's routines\n");
  return NULL;
}

typedef struct call_t {
  const ws_solver_job_t* job;
  int letter;
  int64_t m, n, k, status;
  void *source, *a, *b, *vector;
  // Workspaces of elements, of real numbers and of integers. Lengths of -1 ask what they should be.
  void *work, *reals, *integers;
  int64_t work_length, real_length, integer_length;
} call_t;

static void factor_or_substitute(call_t* call) {
  int32_t* narrow = call->vector;
  int64_t* wide = call->integers;
  void* pivots = has_wide_integers ? call->integers : call->vector;
  if (call->job->routine == WS_ROUTINE_LU) {
    CALL(GETRF, (P4, P, P), &call->m, &call->n, call->a, &call->m, pivots, &call->status);
    for (int64_t i = 0; has_wide_integers && i < call->n; i++) narrow[i] = (int32_t)wide[i];
    return;
  }
  for (int64_t i = 0; has_wide_integers && i < call->m; i++) wide[i] = narrow[i];
  CALL(GETRS, (P4, P4, P, size_t), "N", &call->m, &call->n, call->source, &call->m, pivots, call->a,
       &call->m, &call->status, 1);
}

static double read_real(const call_t* call, const void* reals, int64_t i) {
  return call->letter % 2 ? ((const double*)reals)[i] : ((const float*)reals)[i];
}

static void write_complex(const call_t* call, void* to, int64_t i, double real, double imag) {
  if (call->letter % 2)
    ((double*)to)[2 * i] = real, ((double*)to)[2 * i + 1] = imag;
  else
    ((float*)to)[2 * i] = (float)real, ((float*)to)[2 * i + 1] = (float)imag;
}

static void eig_of_reals(call_t* call, char* wanted) {
  char *real = call->reals, *imag = real + call->n * (int64_t)ws_dtype_size(call->job->dtype);
  CALL(GEEV, (P4, P4, P4, P, P, size_t, size_t), "N", wanted, &call->n, call->a, &call->n, real,
       imag, call->b, &call->n, call->b, &call->n, call->work, &call->work_length, &call->status, 1,
       1);
  for (int64_t j = 0; j < call->n && call->work_length >= 0 && !call->status; j++)
    write_complex(call, call->vector, j, read_real(call, real, j), read_real(call, imag, j));
}

static void issue(call_t* call) {
  int64_t *m = &call->m, *n = &call->n, *length = &call->work_length, *status = &call->status;
  void *a = call->a, *b = call->b, *vector = call->vector, *work = call->work;
  const bool is_complex = call->letter >= 2, has_vectors = call->job->options & WS_VECTORS;
  char *wanted = has_vectors ? "V" : "N", *sides = has_vectors ? "S" : "N";
  *status = 0;
  switch (call->job->routine) {
    case WS_ROUTINE_CHOLESKY: CALL(POTRF, (P4, P, size_t), "L", n, a, m, status, 1); break;
    case WS_ROUTINE_QR: CALL(GEQRF, (P4, P4), m, n, a, m, vector, work, length, status); break;
    case WS_ROUTINE_EXPAND:
      CALL(UNGQR, (P4, P4, P), m, n, &call->k, a, m, vector, work, length, status);
      break;
    case WS_ROUTINE_EIGH:
      if (is_complex)
        CALL(HEEVD, (P4, P4, P4, P, size_t, size_t), wanted, "L", n, a, n, vector, work, length,
             call->reals, &call->real_length, call->integers, &call->integer_length, status, 1, 1);
      else
        CALL(HEEVD, (P4, P4, P, P, P, size_t, size_t), wanted, "L", n, a, n, vector, work, length,
             call->integers, &call->integer_length, status, 1, 1);
      break;
    case WS_ROUTINE_SVD:
      if (is_complex)
        CALL(GESDD, (P4, P4, P4, P, P, P, size_t), sides, n, n, call->source, n, vector, a, n, b, n,
             work, length, call->reals, call->integers, status, 1);
      else
        CALL(GESDD, (P4, P4, P4, P, P, size_t), sides, n, n, call->source, n, vector, a, n, b, n,
             work, length, call->integers, status, 1);
      break;
    case WS_ROUTINE_EIG:
      if (is_complex)
        CALL(GEEV, (P4, P4, P4, P, P, size_t, size_t), "N", wanted, n, a, n, vector, b, n, b, n,
             work, length, call->reals, status, 1, 1);
      else
        eig_of_reals(call, wanted);
      break;
    default: factor_or_substitute(call);
  }
}

static void find_matrices(call_t* call, void* const* values, int64_t number) {
  call->source = ws_solver_matrix(values, WS_SLOT_SOURCE, number);
  call->a = ws_solver_matrix(values, WS_SLOT_A, number);
  call->b = ws_solver_matrix(values, WS_SLOT_B, number);
  call->vector = ws_solver_matrix(values, WS_SLOT_VECTOR, number);
}

// The lengths of the last two workspaces are bounds from the routines' manuals.
static ws_status_t make_room(call_t* call) {
  const ws_routine_t routine = call->job->routine;
  const int64_t n = call->n, size = (int64_t)ws_dtype_size(call->job->dtype);
  const bool is_complex = call->letter >= 2, has_vectors = call->job->options & WS_VECTORS;
  const int64_t squares = routine == WS_ROUTINE_EIG || !is_complex ? 0
                          : routine == WS_ROUTINE_SVD              ? 5
                                                                   : 2;
  call->real_length = routine < WS_ROUTINE_EIGH ? 1 : has_vectors * squares * n * n + 8 * n + 8;
  call->integer_length = routine < WS_ROUTINE_CHOLESKY ? call->m : 8 * n + 8;
  call->reals = ws_malloc((size_t)(call->real_length * (is_complex ? size / 2 : size)));
  call->integers = ws_malloc((size_t)call->integer_length * sizeof(int64_t));
  if (!call->reals || !call->integers) return WS_FAIL_HOST_MEMORY();
  if (routine < WS_ROUTINE_QR) return WS_OK;
  double answer[2] = {0};
  call->work = answer;
  call->work_length = -1;
  issue(call);
  // A length in single precision may have been rounded down.
  call->work_length = (int64_t)(read_real(call, answer, 0) * (1 + 0x1p-22)) + 1;
  call->work = NULL;
  if (!has_wide_integers && WS_MAX(call->work_length, call->real_length) > INT32_MAX)
    return WS_FAIL(WS_ERROR_DRIVER,
                   "a matrix of side %d is too large for a LAPACK with 32-bit integers; name one "
                   "with 64-bit integers in " VARIABLE,
                   call->job->n);
  call->work = ws_malloc((size_t)(call->work_length * size));
  return call->work ? WS_OK : WS_FAIL_HOST_MEMORY();
}

static ws_status_t run(ws_target_t* target, void* queue, void* const* values) {
  (void)target, (void)queue;
  const ws_solver_job_t* job = values[WS_SOLVER_JOB];
  int32_t* statuses = ((ws_memory_t*)values[WS_SOLVER_STATUS])->handle;
  call_t call = {job, ws_solver_letter(job->dtype), job->m, job->n, .k = job->k};
  find_matrices(&call, values, 0);
  const ws_status_t status = make_room(&call);
  for (int64_t number = 0; !status && number < job->count; number++) {
    find_matrices(&call, values, number);
    issue(&call);
    statuses[number] = (int32_t)call.status;
  }
  free(call.work);
  free(call.reals);
  free(call.integers);
  return status;
}

const ws_solver_t ws_lapack = {{"LAPACK", VARIABLE, load}, NULL, NULL, run};
