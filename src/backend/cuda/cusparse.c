// Products of two sparse matrices by cuSPARSE, whose default algorithm gives the same bits each
// time.
#include "backend/blas.h"
#include "backend/cuda/cusparse_api.h"
#include "backend/cuda/driver.h"
#include "backend/sparse.h"
#include "base/map.h"
#include "layout/dtype.h"

#define VARIABLE "WARPSMITH_CUSPARSE"

enum { WS_CUSPARSE_CONSTANTS(WS_BLAS_CONSTANT) };

typedef struct api_t {
  WS_CUSPARSE_FUNCTIONS(WS_BLAS_MEMBER)
} api_t;

static api_t cusparse;

#define CHECKED(function, ...) check(job, cusparse.function(__VA_ARGS__), #function)

static ws_status_t check(ws_sparse_job_t* job, int result, const char* function) {
  if (!result) return WS_OK;
  job->is_declined = result == WS_CUSPARSE_STATUS_NOT_SUPPORTED ||
                     result == WS_CUSPARSE_STATUS_INSUFFICIENT_RESOURCES;
  return WS_FAIL(result == WS_CUSPARSE_STATUS_ALLOC_FAILED ? WS_ERROR_MEMORY : WS_ERROR_DRIVER,
                 "%s failed with status %d; " VARIABLE "=none selects Warpsmith's own kernels",
                 function, result);
}

static ws_library_t* load(ws_text_t* log) {
#define ENTRY(result, symbol, optional, parameters) {#symbol, offsetof(api_t, symbol), optional},
  static const ws_entry_point_t entries[] = {WS_CUSPARSE_FUNCTIONS(ENTRY)};
  // CUDA 12 and 13 both have version 12.
  const char* const all[] = {
      WS_PER_SYSTEM("libcusparse.so.12", "cusparse64_12.dll", "libcusparse.12.dylib"), NULL};
  const ws_library_search_t search = {VARIABLE, all + (ws_cuda_newest_toolkit < 12), true};
  ws_library_t* library = ws_library_search(&search, log);
  return library && ws_library_bind(library, entries, WS_COUNT_OF(entries), &cusparse, log)
             ? library
             : NULL;
}

static void destroy(void* handle) { cusparse.cusparseDestroy(handle); }

// Each queue has a handle. Like queues, they last for ever.
static ws_status_t find_handle(const ws_target_t* target, void* queue, ws_sparse_job_t* job,
                               void** out_handle) {
  static ws_map_t handles;
  const void* key[] = {target, queue};
  if ((*out_handle = ws_map_find(&handles, key, sizeof key))) return WS_OK;
  WS_TRY(CHECKED(cusparseCreate, out_handle));
  const ws_status_t status = CHECKED(cusparseSetStream, *out_handle, queue);
  if (!status) return ws_map_add(&handles, key, sizeof key, destroy, out_handle);
  destroy(*out_handle);
  return status;
}

static int type_of(const ws_dtype_t* dtype) {
  if (dtype->kind == WS_KIND_COMPLEX) return dtype == WS_COMPLEX64 ? WS_CUDA_C_32F : WS_CUDA_C_64F;
  return dtype == WS_FLOAT32 ? WS_CUDA_R_32F : WS_CUDA_R_64F;
}

static void* address(const ws_sparse_job_t* job, void* const* values, int i) {
  return (char*)((ws_memory_t*)values[i])->handle + (i < WS_SPARSE_PARTS ? job->offsets[i] : 0);
}

static ws_status_t describe(ws_sparse_job_t* job, void* const* values) {
  for (int i = 0; i < 3; i++)
    WS_TRY(CHECKED(cusparseCreateCsr, &job->matrices[i], i == 1 ? job->depth : job->rows,
                   i ? job->columns : job->depth, job->entries[i], address(job, values, 3 * i),
                   i < 2 ? address(job, values, 3 * i + 1) : NULL,
                   i < 2 ? address(job, values, 3 * i + 2) : NULL, WS_CUSPARSE_INDEX_32I,
                   WS_CUSPARSE_INDEX_32I, WS_CUSPARSE_INDEX_BASE_ZERO, type_of(job->dtype)));
  return CHECKED(cusparseSpGEMM_createDescr, &job->plan);
}

static ws_status_t issue(void* handle, ws_sparse_job_t* job, void* const* values) {
  static const float single_one[] = {1, 0};
  static const double double_one[] = {1, 0}, zero[] = {0, 0};
  const void* one = ws_dtype_real(job->dtype) == WS_FLOAT32 ? (const void*)single_one : double_one;
  void *first = address(job, values, WS_SPARSE_ROOMS),
       *second = address(job, values, WS_SPARSE_ROOMS + 1);
  int64_t rows, columns;
#define PRODUCT                                                                          \
  handle, WS_CUSPARSE_OPERATION_NON_TRANSPOSE, WS_CUSPARSE_OPERATION_NON_TRANSPOSE, one, \
      job->matrices[0], job->matrices[1], zero, job->matrices[2], type_of(job->dtype),   \
      WS_CUSPARSE_SPGEMM_DEFAULT, job->plan
  switch (job->stage) {
    case WS_SPARSE_BEGIN:
      WS_TRY(describe(job, values));
      return CHECKED(cusparseSpGEMM_workEstimation, PRODUCT, &job->rooms[0], NULL);
    case WS_SPARSE_ESTIMATE:
      WS_TRY(CHECKED(cusparseSpGEMM_workEstimation, PRODUCT, &job->rooms[0], first));
      return CHECKED(cusparseSpGEMM_compute, PRODUCT, &job->rooms[1], NULL);
    case WS_SPARSE_COMPUTE:
      WS_TRY(CHECKED(cusparseSpGEMM_compute, PRODUCT, &job->rooms[1], second));
      return CHECKED(cusparseSpMatGetSize, job->matrices[2], &rows, &columns, &job->entries[2]);
    default:
      WS_TRY(CHECKED(cusparseCsrSetPointers, job->matrices[2], address(job, values, 6),
                     address(job, values, 7), address(job, values, 8)));
      return CHECKED(cusparseSpGEMM_copy, PRODUCT);
  }
}

static ws_status_t run(ws_target_t* target, void* queue, void* const* values) {
  ws_sparse_job_t* job = ((ws_memory_t*)values[WS_SPARSE_JOB])->handle;
  void *earlier = ws_cuda_enter(target), *handle;
  ws_status_t status = find_handle(target, queue, job, &handle);
  if (!status) status = issue(handle, job, values);
  return ws_cuda_leave(earlier, job->is_declined ? WS_OK : status);
}

static void finish(ws_sparse_job_t* job) {
  if (job->plan) cusparse.cusparseSpGEMM_destroyDescr(job->plan);
  for (int i = 0; i < 3; i++)
    if (job->matrices[i]) cusparse.cusparseDestroySpMat(job->matrices[i]);
}

const ws_sparse_library_t* ws_sparse_library_of(const ws_backend_t* backend) {
  static const ws_sparse_library_t library = {{"cuSPARSE", VARIABLE, load}, run, finish};
  return backend == &ws_cuda_backend ? &library : NULL;
}
