// A test double of the CUDA driver. Memory is the host's and kernels do nothing, so with the real
// NVRTC it takes the cuda back end through compiling and launching on a machine without a GPU.
//
// FAKE_CUDA_INIT is what cuInit returns, FAKE_CUDA_VERSION the driver's version, and
// FAKE_CUDA_LACKS the number of a device attribute that it does not know.
#include "fake_cuda.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char handle;
static _Thread_local void* current_context;

static int setting(const char* name, int otherwise) {
  const char* text = getenv(name);
  return text ? (int)strtol(text, NULL, 10) : otherwise;
}

static void* pointer(uint64_t address) {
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
int cuDeviceGetCount(int* count) { return ANSWER(count, 1); }
int cuDeviceGet(int* device, int ordinal) { return ANSWER(device, ordinal); }
int cuDeviceGetName(char* name, int size, int device) {
  return snprintf(name, (size_t)size, "Fake GPU") < 0;
}
int cuDeviceTotalMem_v2(size_t* bytes, int device) { return ANSWER(bytes, (size_t)16 << 30); }

int cuDeviceGetAttribute(int* value, int attribute, int device) {
  if (attribute == setting("FAKE_CUDA_LACKS", 0)) return INVALID_VALUE;
  switch (attribute) {
    case WS_CUDA_COMPUTE_CAPABILITY_MAJOR: return ANSWER(value, 9);
    case WS_CUDA_COMPUTE_CAPABILITY_MINOR: return ANSWER(value, 0);
    case WS_CUDA_MAX_SHARED_MEMORY_PER_BLOCK:
    case WS_CUDA_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN: return ANSWER(value, 48 << 10);
    case WS_CUDA_MAX_GRID_DIM_X: return ANSWER(value, INT32_MAX);
    default: return ANSWER(value, 1024);
  }
}

int cuDevicePrimaryCtxRetain(void** context, int device) { return ANSWER(context, &handle); }
int cuCtxGetCurrent(void** context) { return ANSWER(context, current_context); }
int cuCtxSetCurrent(void* context) { return ANSWER(&current_context, context); }

int cuMemAlloc_v2(uint64_t* address, size_t size) {
  *address = (uintptr_t)calloc(size, 1);
  return *address ? SUCCESS : WS_CUDA_ERROR_OUT_OF_MEMORY;
}

int cuMemFree_v2(uint64_t address) {
  free(pointer(address));
  return SUCCESS;
}

int cuMemcpyHtoDAsync_v2(uint64_t to, const void* from, size_t size, void* stream) {
  return !memcpy(pointer(to), from, size);
}
int cuMemcpyDtoHAsync_v2(void* to, uint64_t from, size_t size, void* stream) {
  return !memcpy(to, pointer(from), size);
}
int cuMemcpyDtoDAsync_v2(uint64_t to, uint64_t from, size_t size, void* stream) {
  return !memcpy(pointer(to), pointer(from), size);
}

int cuStreamCreate(void** stream, unsigned flags) { return ANSWER(stream, &handle); }
int cuStreamSynchronize(void* stream) { return SUCCESS; }
int cuStreamWaitEvent(void* stream, void* event, unsigned flags) { return SUCCESS; }
int cuEventCreate(void** event, unsigned flags) { return ANSWER(event, &handle); }
int cuEventRecord(void* event, void* stream) { return SUCCESS; }
int cuEventDestroy_v2(void* event) { return SUCCESS; }

int cuFuncSetAttribute(void* function, int attribute, int value) { return SUCCESS; }

int cuLaunchKernel(void* function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                   unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared,
                   void* stream, void** arguments, void** extra) {
  return current_context && grid_x && block_x ? SUCCESS : INVALID_VALUE;
}
