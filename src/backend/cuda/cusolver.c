// Factorisations by cuSOLVER.
#include "backend/blas.h"
#include "backend/cuda/cusolver_api.h"
#include "backend/cuda/driver.h"
#include "backend/solver.h"
#include "base/integer.h"
#include "base/map.h"
#include "base/os/thread.h"

#define VARIABLE "WARPSMITH_CUSOLVER"

enum { WS_CUSOLVER_CONSTANTS(WS_BLAS_CONSTANT) };

typedef struct api_t {
  WS_CUSOLVER_FUNCTIONS(WS_BLAS_MEMBER)
} api_t;

#define MEMBER(name, symbol, parameters) WS_BLAS_MEMBER(int, name, false, parameters)
typedef struct typed_api_t {
  WS_CUSOLVER_S(MEMBER)
} typed_api_t;

static api_t cusolver;
static typed_api_t typed[4];

#define CHECKED(api, function, ...) check((api).function(__VA_ARGS__), #function)

static ws_status_t check(int result, const char* function) {
  if (!result) return WS_OK;
  return WS_FAIL(result == WS_CUSOLVER_STATUS_ALLOC_FAILED ? WS_ERROR_MEMORY : WS_ERROR_DRIVER,
                 "cuSOLVER's %s failed with status %d; " VARIABLE
                 "=none selects Warpsmith's own kernels",
                 function, result);
}

static ws_library_t* load(ws_text_t* log) {
#define ENTRY(result, symbol, optional, parameters) {#symbol, offsetof(api_t, symbol), optional},
#define TYPED_ENTRY(name, symbol, parameters) {#symbol, offsetof(typed_api_t, name), false},
  static const ws_entry_point_t entries[] = {WS_CUSOLVER_FUNCTIONS(ENTRY)};
  static const ws_entry_point_t typed_entries[][sizeof(typed_api_t) / sizeof(void*)] = {
      {WS_CUSOLVER_S(TYPED_ENTRY)},
      {WS_CUSOLVER_D(TYPED_ENTRY)},
      {WS_CUSOLVER_C(TYPED_ENTRY)},
      {WS_CUSOLVER_Z(TYPED_ENTRY)}};
  // CUDA 13 has version 12, and CUDA 11 and 12 have version 11.
#define NAME(version)                                                    \
  WS_PER_SYSTEM("libcusolver.so." version, "cusolver64_" version ".dll", \
                "libcusolver." version ".dylib")
  const char* const all[] = {NAME("12"), NAME("11"), NULL};
  const ws_library_search_t search = {VARIABLE, all + (ws_cuda_newest_toolkit < 13), true};
  ws_library_t* library = ws_library_search(&search, log);
  bool is_bound =
      library && ws_library_bind(library, entries, WS_COUNT_OF(entries), &cusolver, log);
  for (int i = 0; is_bound && i < 4; i++)
    is_bound =
        ws_library_bind(library, typed_entries[i], WS_COUNT_OF(typed_entries[i]), &typed[i], log);
  return is_bound ? library : NULL;
}

static void destroy(void* handle) { cusolver.cusolverDnDestroy(handle); }

// Each queue has a handle, and one more only measures. Like queues, they last for ever.
static ws_status_t find_handle(const ws_target_t* target, void* queue, bool measures,
                               void** out_handle) {
  static ws_map_t handles;
  const void* key[] = {target, queue, measures ? &handles : NULL};
  if ((*out_handle = ws_map_find(&handles, key, sizeof key))) return WS_OK;
  WS_TRY(CHECKED(cusolver, cusolverDnCreate, out_handle));
  const ws_status_t status = CHECKED(cusolver, cusolverDnSetStream, *out_handle, queue);
  if (!status) return ws_map_add(&handles, key, sizeof key, destroy, out_handle);
  destroy(*out_handle);
  return status;
}

static int mode_of(const ws_solver_job_t* job) {
  return job->options & WS_VECTORS
  ? WS_CUSOLVER_EIG_MODE_VECTOR : WS_CUSOLVER_EIG_MODE_NOVECTOR;
}

// Since CUDA 12.6.
static bool has_eig(void) { return cusolver.cusolverDnXgeev; }

// Without values, it only sets the job's rooms. Part of geev's work is the host's.
static ws_status_t geev(void* handle, ws_solver_job_t* job, void* const* values, void* host_room,
                        int64_t number) {
  static const int types[] = {WS_CUDA_R_32F, WS_CUDA_R_64F, WS_CUDA_C_32F, WS_CUDA_C_64F};
  const int letter = ws_solver_letter(job->dtype), type = types[letter], n = job->n;
  const int complex_type = types[letter | 2], left = WS_CUSOLVER_EIG_MODE_NOVECTOR;
  size_t rooms[] = {(size_t)job->room, (size_t)job->host_room};
  void* options;
  WS_TRY(CHECKED(cusolver, cusolverDnCreateParams, &options));
  const ws_status_t status =
      values ? CHECKED(cusolver, cusolverDnXgeev, handle, options, left, mode_of(job), n, type,
                       ws_solver_matrix(values, WS_SLOT_A, number), n, complex_type,
                       ws_solver_matrix(values, WS_SLOT_VECTOR, number), type, NULL, n, type,
                       ws_solver_matrix(values, WS_SLOT_B, number), n, type,
                       ((ws_memory_t*)values[WS_SOLVER_ROOM])->handle, rooms[0], host_room,
                       rooms[1], (int*)((ws_memory_t*)values[WS_SOLVER_STATUS])->handle + number)
             : CHECKED(cusolver, cusolverDnXgeev_bufferSize, handle, options, left, mode_of(job), n,
                       type, NULL, n, complex_type, NULL, type, NULL, n, type, NULL, n, type, rooms,
                       rooms + 1);
  cusolver.cusolverDnDestroyParams(options);
  job->room = (int64_t)rooms[0];
  job->host_room = (int64_t)rooms[1];
  return status;
}

static ws_status_t run_eig(void* handle, void* queue, void* const* values) {
  ws_solver_job_t job = *(const ws_solver_job_t*)values[WS_SOLVER_JOB];
  void* host_room = ws_malloc((size_t)job.host_room + 1);
  ws_status_t status = host_room ? WS_OK : WS_FAIL_HOST_MEMORY();
  for (int64_t number = 0; !status && number < job.count; number++) {
    status = geev(handle, &job, values, host_room, number);
    const ws_status_t waited = WS_CUDA(cuStreamSynchronize, queue);  // it may still use the room
    if (!status) status = waited;
  }
  free(host_room);
  return status;
}

// The workspace's length does not depend on where the matrices are.
static ws_status_t find_length(void* handle, const ws_solver_job_t* job, int* length) {
  const typed_api_t* api = &typed[ws_solver_letter(job->dtype)];
  const int m = job->m, n = job->n, lower = WS_CUBLAS_FILL_MODE_LOWER;
  switch (job->routine) {
    case WS_ROUTINE_LU: return CHECKED(*api, getrf_room, handle, m, n, NULL, m, length);
    case WS_ROUTINE_CHOLESKY: return CHECKED(*api, potrf_room, handle, lower, n, NULL, m, length);
    case WS_ROUTINE_QR: return CHECKED(*api, geqrf_room, handle, m, n, NULL, m, length);
    case WS_ROUTINE_EXPAND:
      return CHECKED(*api, ungqr_room, handle, m, n, job->k, NULL, m, NULL, length);
    case WS_ROUTINE_EIGH:
      return CHECKED(*api, heevd_room, handle, mode_of(job), lower, n, NULL, n, NULL, length);
    case WS_ROUTINE_SVD: return CHECKED(*api, gesvd_room, handle, n, n, length);
    default: return WS_OK;
  }
}

// Before its elements, the workspace has the real numbers that gesvd needs.
static int64_t reserved_bytes(const ws_solver_job_t* job) {
  return job->routine == WS_ROUTINE_SVD ? ws_round_up((int64_t)job->n * 40, 256) : 0;
}

static ws_status_t measure(ws_target_t* target, ws_solver_job_t* job) {
  static ws_mutex_t lock = WS_MUTEX_INIT;
  int length = 0;
  ws_mutex_lock(&lock);
  void *earlier = ws_cuda_enter(target), *handle;
  ws_status_t status = find_handle(target, NULL, true, &handle);
  const bool is_eig = job->routine == WS_ROUTINE_EIG;
  if (!status)
    status = is_eig ? geev(handle, job, NULL, NULL, 0) : find_length(handle, job, &length);
  status = ws_cuda_leave(earlier, status);
  ws_mutex_unlock(&lock);
  if (!is_eig) job->room = reserved_bytes(job) + length * (int64_t)ws_dtype_size(job->dtype);
  return status;
}

static ws_status_t issue(void* handle, void* const* values, int64_t number) {
  const ws_solver_job_t* job = values[WS_SOLVER_JOB];
  const typed_api_t* api = &typed[ws_solver_letter(job->dtype)];
  void* source = ws_solver_matrix(values, WS_SLOT_SOURCE, number);
  void* a = ws_solver_matrix(values, WS_SLOT_A, number);
  void* b = ws_solver_matrix(values, WS_SLOT_B, number);
  void* vector = ws_solver_matrix(values, WS_SLOT_VECTOR, number);
  int* status = (int*)((ws_memory_t*)values[WS_SOLVER_STATUS])->handle + number;
  char *reals = ((ws_memory_t*)values[WS_SOLVER_ROOM])->handle, *work = reals + reserved_bytes(job);
  const int length = (int)((job->room - reserved_bytes(job)) / (int64_t)ws_dtype_size(job->dtype));
  const int m = job->m, n = job->n, lower = WS_CUBLAS_FILL_MODE_LOWER;
  const signed char sides = job->options & WS_VECTORS
  ? 'S' : 'N';
  switch (job->routine) {
    case WS_ROUTINE_LU: return CHECKED(*api, getrf, handle, m, n, a, m, work, vector, status);
    case WS_ROUTINE_CHOLESKY:
      return CHECKED(*api, potrf, handle, lower, n, a, m, work, length, status);
    case WS_ROUTINE_QR:
      return CHECKED(*api, geqrf, handle, m, n, a, m, vector, work, length, status);
    case WS_ROUTINE_EXPAND:
      return CHECKED(*api, ungqr, handle, m, n, job->k, a, m, vector, work, length, status);
    case WS_ROUTINE_EIGH:
      return CHECKED(*api, heevd, handle, mode_of(job), lower, n, a, n, vector, work, length,
                     status);
    case WS_ROUTINE_SVD:
      return CHECKED(*api, gesvd, handle, sides, sides, n, n, source, n, vector, a, n, b, n, work,
                     length, reals, status);
    default:
      return CHECKED(*api, getrs, handle, WS_CUBLAS_OP_N, m, n, source, m, vector, a, m, status);
  }
}

static ws_status_t run(ws_target_t* target, void* queue, void* const* values) {
  const ws_solver_job_t* job = values[WS_SOLVER_JOB];
  void *earlier = ws_cuda_enter(target), *handle;
  ws_status_t status = find_handle(target, queue, false, &handle);
  if (!status && job->routine == WS_ROUTINE_EIG)
    return ws_cuda_leave(earlier, run_eig(handle, queue, values));
  for (int64_t number = 0; !status && number < job->count; number++)
    status = issue(handle, values, number);
  return ws_cuda_leave(earlier, status);
}

const ws_solver_t ws_cusolver = {{"cuSOLVER", VARIABLE, load}, has_eig, measure, run};
