// Modules and kernels in the CUDA driver's test double.
#include <string.h>

#include "fake_cuda.h"

static char handle;

int cuModuleLoadData(void** module, const void* image) {
  if (memcmp(image, "\177ELF", 4) != 0) return INVALID_IMAGE;
  TRY(fake_create());
  return ANSWER(module, &handle);
}
int cuModuleUnload(void* module) { return fake_destroy(); }
int cuModuleGetFunction(void** function, void* module, const char* name) {
  TRY(fake_enter());
  return ANSWER(function, &handle);
}
int cuFuncGetAttribute(int* value, int attribute, void* function) {
  return ANSWER(value, attribute == WS_CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK ? 1024 : 0);
}

// Any binary has one kernel, scale(pointer, 4 bytes), and every variable is the same 64 bytes.
int cuModuleLoadDataEx(void** module, const void* image, unsigned count, int* options,
                       void** values) {
  TRY(fake_create());
  return ANSWER(module, &handle);
}
int cuModuleGetFunctionCount(unsigned* count, void* module) { return ANSWER(count, 1); }
int cuModuleEnumerateFunctions(void** functions, unsigned count, void* module) {
  return ANSWER(functions, &handle);
}
int cuFuncLoad(void* function) { return SUCCESS; }
int cuFuncGetName(const char** name, void* function) { return ANSWER(name, "_Z5scalePff"); }
int cuFuncGetParamInfo(void* function, size_t index, size_t* offset, size_t* size) {
  *offset = 8 * index;
  return index < 2 ? ANSWER(size, index ? 4 : 8) : INVALID_VALUE;
}
int cuModuleGetGlobal_v2(uint64_t* address, size_t* size, void* module, const char* name) {
  static _Alignas(64) char variable[64];
  *address = (uintptr_t)variable;
  return ANSWER(size, sizeof variable);
}
int cuOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, void* function, int threads,
                                                size_t shared) {
  return ANSWER(blocks, 1024 / threads);
}

int cuArray3DCreate_v2(void** array, const ws_cuda_array_shape_t* shape) {
  TRY(fake_create());
  return ANSWER(array, &handle);
}
int cuArrayDestroy(void* array) { return fake_destroy(); }
int cuMemcpy3DAsync_v2(const void* copy, void* stream) { return fake_enter(); }
int cuTexObjectCreate(uint64_t* object, const ws_cuda_resource_t* resource,
                      const ws_cuda_sampling_t* sampling, const void* view) {
  TRY(fake_create());
  return ANSWER(object, 1);
}
int cuTexObjectDestroy(uint64_t object) { return fake_destroy(); }

static bool reaches_peer;
int cuDeviceCanAccessPeer(int* can, int device, int peer) { return ANSWER(can, device != peer); }
int cuCtxEnablePeerAccess(void* peer, unsigned flags) {
  return reaches_peer ? INVALID_VALUE : ANSWER(&reaches_peer, true);
}
int cuCtxDisablePeerAccess(void* peer) {
  return reaches_peer ? ANSWER(&reaches_peer, false) : INVALID_VALUE;
}
