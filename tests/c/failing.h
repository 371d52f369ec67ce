// Makes chosen calls fail: the library's allocations, its calls of the system, or a driver's.
// The linker sends the first two here; see cmake/develop.cmake.
#ifndef WS_TESTS_FAILING_H
#define WS_TESTS_FAILING_H

#include <errno.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/types.h>

#include "backend/opencl/driver.h"
#include "runtime/compile/cache.h"

typedef enum failure_kind_t { NOTHING, ALLOCATION, SYSTEM_CALL, DRIVER_CALL } failure_kind_t;

// Calls of that kind are counted from 1, and `length` of them fail, starting with `first`.
static struct {
  _Atomic failure_kind_t kind;
  atomic_long count, first, length;
  bool misses_cache;
} failure;

static inline bool refuses(failure_kind_t kind) {
  if (failure.kind != kind) return false;
  const long place = ++failure.count - failure.first;
  return place >= 0 && place < failure.length;
}

static inline bool driver_refuses(void) { return refuses(DRIVER_CALL); }

// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses): the linker's names
#define WRAP(kind, type, name, refusal, parameters, ...)   \
  type __real_##name parameters;                           \
  type __wrap_##name parameters {                          \
    if (!refuses(kind)) return __real_##name(__VA_ARGS__); \
    errno = ENOMEM;                                        \
    return refusal;                                        \
  }
// clang-format off
WRAP(ALLOCATION, void*, malloc, NULL, (size_t a), a)
WRAP(ALLOCATION, void*, calloc, NULL, (size_t a, size_t b), a, b)
WRAP(ALLOCATION, void*, realloc, NULL, (void* a, size_t b), a, b)
WRAP(ALLOCATION, void*, aligned_alloc, NULL, (size_t a, size_t b), a, b)
WRAP(ALLOCATION, void*, mmap, MAP_FAILED, (void* a, size_t b, int c, int d, int e, off_t f), a, b, c, d, e, f)
WRAP(SYSTEM_CALL, int, memfd_create, -1, (const char* a, unsigned b), a, b)
WRAP(SYSTEM_CALL, char*, mkdtemp, NULL, (char* a), a)
WRAP(SYSTEM_CALL, ssize_t, write, -1, (int a, const void* b, size_t c), a, b, c)
WRAP(SYSTEM_CALL, int, rename, -1, (const char* a, const char* b), a, b)
WRAP(SYSTEM_CALL, void*, dlopen, __real_dlopen("/no/such/library", b), (const char* a, int b), a, b)
WRAP(SYSTEM_CALL, int, posix_spawn, ENOMEM, (pid_t* a, const char* b, void* c, void* d, void* e, void* f), a, b, c, d, e, f)
// clang-format on

bool __real_ws_cache_find(const ws_text_t* key, ws_image_t* image);
bool __wrap_ws_cache_find(const ws_text_t* key, ws_image_t* image) {
  return !failure.misses_cache && __real_ws_cache_find(key, image);
}

// ---- OpenCL, by way of the library's table of entry points ----

static ws_opencl_api_t real_opencl;
static atomic_long opencl_live;  // buffers, programs, kernels, samplers and events

// clang-format off
#define WAITS unsigned x, void* const* y, void** z
#define QUERY size_t x, void* y, size_t* z
// Each: the function, whether it makes an object, the parameters, and their names.
#define OPENCL_CALLS(X) \
  X(clWaitForEvents, false, (unsigned a, void* const* b), a, b) \
  X(clSetKernelArg, false, (void* a, unsigned b, size_t c, const void* d), a, b, c, d) \
  X(clBuildProgram, false, (void* a, unsigned b, void* const* c, const char* d, void* e, void* f), a, b, c, d, e, f) \
  X(clGetProgramInfo, false, (void* a, unsigned b, QUERY), a, b, x, y, z) \
  X(clGetKernelInfo, false, (void* a, unsigned b, QUERY), a, b, x, y, z) \
  X(clGetKernelArgInfo, false, (void* a, unsigned b, unsigned c, QUERY), a, b, c, x, y, z) \
  X(clGetKernelWorkGroupInfo, false, (void* a, void* b, unsigned c, QUERY), a, b, c, x, y, z) \
  X(clGetEventProfilingInfo, false, (void* a, unsigned b, QUERY), a, b, x, y, z) \
  X(clEnqueueBarrierWithWaitList, z != NULL, (void* a, WAITS), a, x, y, z) \
  X(clEnqueueReadBuffer, false, (void* a, void* b, unsigned c, size_t d, size_t e, void* f, WAITS), a, b, c, d, e, f, x, y, z) \
  X(clEnqueueWriteBuffer, z != NULL, (void* a, void* b, unsigned c, size_t d, size_t e, const void* f, WAITS), a, b, c, d, e, f, x, y, z) \
  X(clEnqueueCopyBuffer, false, (void* a, void* b, void* c, size_t d, size_t e, size_t f, WAITS), a, b, c, d, e, f, x, y, z) \
  X(clEnqueueFillBuffer, false, (void* a, void* b, const void* c, size_t d, size_t e, size_t f, WAITS), a, b, c, d, e, f, x, y, z) \
  X(clEnqueueCopyBufferToImage, false, (void* a, void* b, void* c, size_t d, const size_t* e, const size_t* f, WAITS), a, b, c, d, e, f, x, y, z) \
  X(clEnqueueCopyImageToBuffer, false, (void* a, void* b, void* c, const size_t* d, const size_t* e, size_t f, WAITS), a, b, c, d, e, f, x, y, z) \
  X(clEnqueueNDRangeKernel, false, (void* a, void* b, unsigned c, const size_t* d, const size_t* e, const size_t* f, WAITS), a, b, c, d, e, f, x, y, z)
// Those that return a pointer, and leave their error in `error`.
#define OPENCL_MAKERS(X) \
  X(clCreateBuffer, true, (void* a, uint64_t b, size_t c, void* d, int* error), a, b, c, d, error) \
  X(clCreateImage, true, (void* a, uint64_t b, const ws_opencl_image_format_t* c, const ws_opencl_image_shape_t* d, void* e, int* error), a, b, c, d, e, error) \
  X(clCreateSampler, true, (void* a, unsigned b, unsigned c, unsigned d, int* error), a, b, c, d, error) \
  X(clCreateKernel, true, (void* a, const char* b, int* error), a, b, error) \
  X(clCreateProgramWithSource, true, (void* a, unsigned b, const char** c, const size_t* d, int* error), a, b, c, d, error) \
  X(clCreateProgramWithBinary, true, (void* a, unsigned b, void* const* c, const size_t* d, const char** e, int* f, int* error), a, b, c, d, e, f, error) \
  X(clCreateCommandQueue, false, (void* a, void* b, uint64_t c, int* error), a, b, c, error) \
  X(clEnqueueMapBuffer, false, (void* a, void* b, unsigned c, uint64_t d, size_t e, size_t f, WAITS, int* error), a, b, c, d, e, f, x, y, z, error)
#define OPENCL_RELEASES(X) \
  X(clReleaseMemObject) X(clReleaseSampler) X(clReleaseKernel) X(clReleaseProgram) X(clReleaseEvent)
// clang-format on

#define DEFINE_CALL(name, makes, parameters, ...)          \
  static int failing_##name parameters {                   \
    if (driver_refuses()) return WS_CL_OUT_OF_HOST_MEMORY; \
    const int result = real_opencl.name(__VA_ARGS__);      \
    opencl_live += !result && (makes);                     \
    return result;                                         \
  }
// The specification gives these either error for a lack of memory.
#define DEFINE_MAKER(name, makes, parameters, ...)                                               \
  static void* failing_##name parameters {                                                       \
    if (driver_refuses()) {                                                                      \
      if (error) *error = failure.count % 2 ? WS_CL_OUT_OF_HOST_MEMORY : WS_CL_OUT_OF_RESOURCES; \
      return NULL;                                                                               \
    }                                                                                            \
    void* object = real_opencl.name(__VA_ARGS__);                                                \
    opencl_live += object && (makes);                                                            \
    return object;                                                                               \
  }
#define DEFINE_RELEASE(name)                \
  static int failing_##name(void* object) { \
    opencl_live--;                          \
    return real_opencl.name(object);        \
  }
// It waits all the same. Nothing could keep a driver that cannot wait from the memory of a copy.
static int failing_clFinish(void* queue) {
  const int result = real_opencl.clFinish(queue);
  return driver_refuses() ? WS_CL_OUT_OF_HOST_MEMORY : result;
}
OPENCL_CALLS(DEFINE_CALL)
OPENCL_MAKERS(DEFINE_MAKER)
OPENCL_RELEASES(DEFINE_RELEASE)
// NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses)

// Call it once, when the back end has loaded.
static inline void intercept_opencl(void) {
  real_opencl = ws_opencl;
#define REPLACE(name) ws_opencl.name = failing_##name;
#define REPLACE_FIRST(name, ...) REPLACE(name)
  REPLACE(clFinish)
  OPENCL_CALLS(REPLACE_FIRST)
  OPENCL_MAKERS(REPLACE_FIRST)
  OPENCL_RELEASES(REPLACE)
}

#endif
