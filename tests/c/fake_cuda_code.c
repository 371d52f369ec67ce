// Modules and kernels in the CUDA driver's test double.
#include <string.h>

#include "fake_cuda.h"

static char handle;

int cuModuleLoadData(void** module, const void* image) {
  return memcmp(image, "\177ELF", 4) == 0 ? ANSWER(module, &handle) : INVALID_IMAGE;
}
int cuModuleUnload(void* module) { return SUCCESS; }
int cuModuleGetFunction(void** function, void* module, const char* name) {
  return ANSWER(function, &handle);
}
int cuFuncGetAttribute(int* value, int attribute, void* function) {
  return ANSWER(value, attribute == WS_CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK ? 1024 : 0);
}
