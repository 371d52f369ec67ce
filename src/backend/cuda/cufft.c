// Fourier transforms by cuFFT.
#include "backend/blas.h"
#include "backend/cuda/cufft_api.h"
#include "backend/cuda/driver.h"
#include "backend/fft.h"
#include "base/memory.h"

#define VARIABLE "WARPSMITH_CUFFT"

enum { WS_CUFFT_CONSTANTS(WS_BLAS_CONSTANT) };

typedef struct api_t {
  WS_CUFFT_FUNCTIONS(WS_BLAS_MEMBER)
} api_t;

static api_t cufft;

#define CUFFT(function, ...) check(cufft.function(__VA_ARGS__), #function)

static ws_status_t check(int result, const char* function) {
  if (!result) return WS_OK;
  return WS_FAIL(result == WS_CUFFT_ALLOC_FAILED ? WS_ERROR_MEMORY : WS_ERROR_DRIVER,
                 "%s failed with status %d; " VARIABLE "=none selects Warpsmith's own kernels",
                 function, result);
}

static ws_library_t* load(ws_text_t* log) {
#define ENTRY(result, symbol, optional, parameters) {#symbol, offsetof(api_t, symbol), optional},
  static const ws_entry_point_t entries[] = {WS_CUFFT_FUNCTIONS(ENTRY)};
  // CUDA 13 has version 12, and CUDA 12 has version 11.
#define NAME(version) \
  WS_PER_SYSTEM("libcufft.so." version, "cufft64_" version ".dll", "libcufft." version ".dylib")
  const char* const all[] = {NAME("12"), NAME("11"), NULL};
  const int first = (ws_cuda_newest_toolkit < 13) + (ws_cuda_newest_toolkit < 12);
  ws_library_t* library =
      ws_library_search(&(ws_library_search_t){VARIABLE, all + first, true}, log);
  return library && ws_library_bind(library, entries, WS_COUNT_OF(entries), &cufft, log) ? library
                                                                                         : NULL;
}

typedef struct plan_t {
  const ws_target_t* target;
  int handle;
} plan_t;

static void destroy(void* context) {
  plan_t* plan = context;
  void* earlier = ws_cuda_enter(plan->target);
  cufft.cufftDestroy(plan->handle);
  WS_IGNORE(ws_cuda_leave(earlier, WS_OK));
  free(plan);
}

static ws_status_t make(const ws_fft_rows_t* rows, int* out_handle, size_t* out_room) {
  static const int types[2][2] = {{WS_CUFFT_C2C, WS_CUFFT_R2C}, {WS_CUFFT_Z2Z, WS_CUFFT_D2Z}};
  long long points = rows->points;
  WS_TRY(CUFFT(cufftCreate, out_handle));
  ws_status_t status = CUFFT(cufftSetAutoAllocation, *out_handle, 0);
  if (!status)
    status = CUFFT(cufftMakePlanMany64, *out_handle, 1, &points, NULL, 1, 0, NULL, 1, 0,
                   types[rows->is_double][rows->is_real], rows->signals, out_room);
  if (status) cufft.cufftDestroy(*out_handle);
  return status;
}

static ws_status_t create(ws_target_t* target, const ws_fft_rows_t* rows, void** out_plan,
                          int64_t* out_room) {
  plan_t* plan = ws_malloc(sizeof *plan);
  if (!plan) return WS_FAIL_HOST_MEMORY();
  plan->target = target;
  size_t room = 0;
  void* earlier = ws_cuda_enter(target);
  const ws_status_t status = ws_cuda_leave(earlier, make(rows, &plan->handle, &room));
  if (status) {
    free(plan);
    return status;
  }
  *out_plan = plan;
  *out_room = (int64_t)room;
  return WS_OK;
}

static ws_status_t issue(void* queue, void* const* values) {
  void* memories[4];
  for (int i = 0; i < 4; i++) memories[i] = ((const ws_memory_t*)values[i])->handle;
  const int handle = ((const plan_t*)memories[0])->handle;
  const ws_fft_call_t* call = values[4];
  WS_TRY(CUFFT(cufftSetStream, handle, queue));
  WS_TRY(CUFFT(cufftSetWorkArea, handle, memories[3]));
  return CUFFT(cufftXtExec, handle, (char*)memories[1] + call->offset, memories[2],
               call->is_inverse ? WS_CUFFT_INVERSE : WS_CUFFT_FORWARD);
}

static ws_status_t run(ws_target_t* target, void* queue, void* const* values) {
  void* earlier = ws_cuda_enter(target);
  return ws_cuda_leave(earlier, issue(queue, values));
}

// A plan's tables take one of the driver's pages.
const ws_fft_library_t ws_cufft = {{"cuFFT", VARIABLE, load}, 2 << 20, create, destroy, run};
