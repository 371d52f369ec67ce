// A test double of the CUDA driver. Memory is the host's and kernels do nothing, so with the real
// NVRTC it takes the cuda back end through compiling and launching on a machine without a GPU.
//
// FAKE_CUDA_INIT is what cuInit returns, FAKE_CUDA_VERSION the driver's version, and
// FAKE_CUDA_LACKS the number of a device attribute that it does not know. FAKE_CUDA_FAULT is the
// error that a launch of 13 threads leads to, and with FAKE_CUDA_HANGS no launch ever ends.
// FAKE_CUDA_OLD_GPUS is how many GPUs that no NVRTC compiles for come before the usable one.
// FAKE_CUDA_ARCHITECTURE is that one's, such as 75, which decides its shared memory.
// With FAKE_CUDA_LOGS, it prints each launch, and each event's record and wait, with the stream.
// With FAKE_CUDA_SHARES, a folder, its memory can be shared between processes.
#include "fake_cuda.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FAULTING_BLOCK = 13, FIRST_ADDRESS = 4096 };

static char handle;
static atomic_int coming_fault, fault;
static atomic_long launches;
static _Thread_local void* current_context;

static int setting(const char* name, int otherwise) {
  const char* text = getenv(name);
  return text ? (int)strtol(text, NULL, 10) : otherwise;
}

static int architecture(void) { return setting("FAKE_CUDA_ARCHITECTURE", 90); }

// From the table of compute capabilities in NVIDIA's programming guide.
int fake_most_shared(void) {
  const int kibibytes = architecture() < 70    ? 48
                        : architecture() == 75 ? 64
                        : architecture() == 90 ? 227
                                               : 99;
  return kibibytes << 10;
}

bool (*fake_cuda_refuses)(void);
atomic_long fake_cuda_live;

static int enter_stream(const char* action, void* stream) {
  if (setting("FAKE_CUDA_LOGS", 0)) {
    printf("%s %zu\n", action, (size_t)stream);
    fflush(stdout);
  }
  return fake_enter();
}

int fake_enter(void) {
  if (!current_context) return INVALID_CONTEXT;
  return fake_cuda_refuses && fake_cuda_refuses() ? WS_CUDA_ERROR_OUT_OF_MEMORY : fault;
}

int fake_create(void) {
  TRY(fake_enter());
  fake_cuda_live++;
  return SUCCESS;
}

int fake_destroy(void) {
  fake_cuda_live--;
  return SUCCESS;
}

void* fake_pointer(uint64_t address) {
  void* result;
  memcpy(&result, &address, sizeof result);
  return result;
}

int cuInit(unsigned flags) { return setting("FAKE_CUDA_INIT", SUCCESS); }
int cuDriverGetVersion(int* version) {
  return ANSWER(version, setting("FAKE_CUDA_VERSION", 13000));
}
int cuGetErrorName(int error, const char** name) { return ANSWER(name, "CUDA_ERROR_FAKE"); }
int cuGetErrorString(int error, const char** text) { return ANSWER(text, "as the test asked"); }
int cuDeviceGetCount(int* count) {
  return ANSWER(count, setting("FAKE_CUDA_DEVICES", 1) + setting("FAKE_CUDA_OLD_GPUS", 0));
}
int cuDeviceGet(int* device, int ordinal) { return ANSWER(device, ordinal); }
int cuDeviceGetName(char* name, int size, int device) {
  return snprintf(name, (size_t)size, "Fake GPU") < 0;
}
int cuDeviceTotalMem_v2(size_t* bytes, int device) { return ANSWER(bytes, (size_t)16 << 30); }

int cuDeviceGetAttribute(int* value, int attribute, int device) {
  if (attribute == setting("FAKE_CUDA_LACKS", 0)) return INVALID_VALUE;
  switch (attribute) {
    case WS_CUDA_COMPUTE_CAPABILITY_MAJOR:
      return ANSWER(value, device < setting("FAKE_CUDA_OLD_GPUS", 0) ? 2 : architecture() / 10);
    case WS_CUDA_COMPUTE_CAPABILITY_MINOR: return ANSWER(value, architecture() % 10);
    case WS_CUDA_MAX_SHARED_MEMORY_PER_BLOCK: return ANSWER(value, DEFAULT_SHARED);
    case WS_CUDA_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN: return ANSWER(value, fake_most_shared());
    case WS_CUDA_MAX_GRID_DIM_X: return ANSWER(value, INT32_MAX);
    default: return ANSWER(value, 1024);
  }
}

int cuDevicePrimaryCtxRetain(void** context, int device) { return ANSWER(context, &handle); }
int cuCtxGetCurrent(void** context) { return ANSWER(context, current_context); }
int cuCtxSetCurrent(void* context) { return ANSWER(&current_context, context); }

int cuMemAlloc_v2(uint64_t* address, size_t size) {
  TRY(fake_enter());
  *address = (uintptr_t)fake_allocate(size);
  fake_cuda_live += *address != 0;
  return *address ? SUCCESS : WS_CUDA_ERROR_OUT_OF_MEMORY;
}

int cuMemFree_v2(uint64_t address) {
  fake_free(fake_pointer(address));
  fake_cuda_live--;
  return SUCCESS;
}

int cuMemAllocManaged(uint64_t* address, size_t size, unsigned flags) {
  TRY(enter_stream("manage", fake_pointer(flags)));
  return flags == 1 || flags == 2 ? cuMemAlloc_v2(address, size) : INVALID_VALUE;
}

int cuStreamAttachMemAsync(void* stream, uint64_t address, size_t size, unsigned flags) {
  return enter_stream("attach", stream);
}

int cuPointerGetAttribute(void* value, int attribute, uint64_t address) {
  return address < FIRST_ADDRESS ? INVALID_VALUE : ANSWER((int*)value, 0);
}

int cuMemHostAlloc(void** data, size_t size, unsigned flags) {
  TRY(fake_enter());
  *data = calloc(size, 1);
  fake_cuda_live += *data != NULL;
  return *data ? SUCCESS : WS_CUDA_ERROR_OUT_OF_MEMORY;
}

int cuMemFreeHost(void* data) {
  free(data);
  fake_cuda_live--;
  return SUCCESS;
}

int cuMemHostRegister_v2(void* data, size_t size, unsigned flags) { return fake_enter(); }
int cuMemHostUnregister(void* data) { return SUCCESS; }

int cuMemGetInfo_v2(size_t* available, size_t* total) {
  TRY(cuDeviceTotalMem_v2(total, 0));
  return ANSWER(available, *total / 2);
}

static size_t limits[3];
int cuCtxGetLimit(size_t* value, int limit) {
  return (unsigned)limit < 3 ? ANSWER(value, limits[limit]) : INVALID_VALUE;
}
int cuCtxSetLimit(int limit, size_t value) {
  return (unsigned)limit < 3 ? ANSWER(&limits[limit], value) : INVALID_VALUE;
}

static int copy(void* to, const void* from, size_t size) {
  TRY(fake_enter());
  memcpy(to, from, size);
  return SUCCESS;
}

int cuMemcpyHtoDAsync_v2(uint64_t to, const void* from, size_t size, void* stream) {
  return copy(fake_pointer(to), from, size);
}
int cuMemcpyDtoHAsync_v2(void* to, uint64_t from, size_t size, void* stream) {
  return copy(to, fake_pointer(from), size);
}
int cuMemcpyDtoDAsync_v2(uint64_t to, uint64_t from, size_t size, void* stream) {
  return copy(fake_pointer(to), fake_pointer(from), size);
}
int cuMemsetD8Async(uint64_t to, unsigned char value, size_t size, void* stream) {
  TRY(fake_enter());
  memset(fake_pointer(to), value, size);
  return SUCCESS;
}

// Only a wait brings a kernel's fault to light.
static int wait_for_work(void) {
  if (coming_fault) fault = coming_fault;
  return fake_enter();
}

int cuCtxSynchronize(void) { return wait_for_work(); }

int cuStreamCreate(void** stream, unsigned flags) {
  static char streams[1024];
  static atomic_size_t count;
  TRY(fake_enter());
  return ANSWER(stream, &streams[count++ % sizeof streams]);
}
int cuStreamSynchronize(void* stream) { return wait_for_work(); }
int cuStreamQuery(void* stream) { return cuEventQuery(NULL); }
int cuStreamWaitEvent(void* stream, void* event, unsigned flags) {
  return enter_stream("wait", stream);
}

// An event is the number of launches before it, and each launch takes a millisecond.
int cuEventCreate(void** event, unsigned flags) {
  TRY(fake_enter());
  *event = calloc(1, sizeof(long));
  fake_cuda_live += *event != NULL;
  return *event ? SUCCESS : WS_CUDA_ERROR_OUT_OF_MEMORY;
}
int cuEventRecord(void* event, void* stream) {
  TRY(enter_stream("record", stream));
  return ANSWER((long*)event, launches);
}
int cuEventQuery(void* event) {
  return launches && setting("FAKE_CUDA_HANGS", 0) ? WS_CUDA_ERROR_NOT_READY : wait_for_work();
}
int cuEventSynchronize(void* event) { return wait_for_work(); }
int cuEventElapsedTime(float* milliseconds, void* start, void* end) {
  TRY(fake_enter());
  return ANSWER(milliseconds, (float)(*(long*)end - *(long*)start));
}
int cuEventDestroy_v2(void* event) {
  free(event);
  fake_cuda_live--;
  return SUCCESS;
}

int cuLaunchKernel(void* function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                   unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared,
                   void* stream, void** arguments, void** extra) {
  TRY(enter_stream("launch", stream));
  TRY(fake_check_shared(function, shared));
  launches++;
  if (block_x == FAULTING_BLOCK) coming_fault = setting("FAKE_CUDA_FAULT", SUCCESS);
  return grid_x && block_x ? SUCCESS : INVALID_VALUE;
}
