// Modules and kernels in the CUDA driver's test double.
#include <stdlib.h>
#include <string.h>

#include "base/elf_format.h"
#include "fake_cuda.h"

static char handle;

typedef struct kernel_t {
  struct kernel_t* next;
  int static_shared, dynamic_limit;
  char name[];
} kernel_t;

static kernel_t any_kernel = {.dynamic_limit = DEFAULT_SHARED};

// A module is the list of its kernels.
static int add_kernel(kernel_t** module, const char* name, int static_shared) {
  kernel_t* kernel = malloc(sizeof *kernel + strlen(name) + 1);
  if (!kernel) return WS_CUDA_ERROR_OUT_OF_MEMORY;
  *kernel = (kernel_t){*module, static_shared, DEFAULT_SHARED - static_shared};
  memcpy(kernel->name, name, strlen(name) + 1);
  *module = kernel;
  return static_shared > DEFAULT_SHARED ? INVALID_IMAGE : SUCCESS;
}

// A cubin has a section for each kernel's shared memory.
static int read_kernels(const char* cubin, kernel_t** module) {
  static const char prefix[] = ".nv.shared.";
  const Elf64_Ehdr* header = (const Elf64_Ehdr*)cubin;
  const Elf64_Shdr* sections = (const Elf64_Shdr*)(cubin + header->e_shoff);
  for (int i = 0; i < header->e_shnum; i++) {
    const char* name = cubin + sections[header->e_shstrndx].sh_offset + sections[i].sh_name;
    if (strncmp(name, prefix, strlen(prefix)) == 0)
      TRY(add_kernel(module, name + strlen(prefix), (int)sections[i].sh_size));
  }
  return SUCCESS;
}

int cuModuleUnload(void* module) {
  for (kernel_t *kernel = *(kernel_t**)module, *next; kernel; kernel = next) {
    next = kernel->next;
    free(kernel);
  }
  free(module);
  return fake_destroy();
}

static int create_module(const char* cubin, void** module) {
  TRY(fake_create());
  if (!(*module = calloc(1, sizeof(kernel_t*)))) return fake_destroy(), WS_CUDA_ERROR_OUT_OF_MEMORY;
  const int result = cubin ? read_kernels(cubin, *module) : SUCCESS;
  if (result) cuModuleUnload(*module);
  return result;
}

int cuModuleLoadData(void** module, const void* image) {
  return memcmp(image, ELFMAG, SELFMAG) == 0 ? create_module(image, module) : INVALID_IMAGE;
}

int cuModuleGetFunction(void** function, void* module, const char* name) {
  TRY(fake_enter());
  kernel_t* kernel = *(kernel_t**)module;
  while (kernel && strcmp(kernel->name, name) != 0) kernel = kernel->next;
  return ANSWER(function, kernel ? kernel : &any_kernel);
}

int cuFuncGetAttribute(int* value, int attribute, void* function) {
  if (attribute == WS_CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES)
    return ANSWER(value, ((kernel_t*)function)->static_shared);
  return ANSWER(value, attribute == WS_CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK ? 1024 : 0);
}

int cuFuncSetAttribute(void* function, int attribute, int value) {
  kernel_t* kernel = function;
  if (kernel->static_shared + value > fake_most_shared()) return INVALID_VALUE;
  __atomic_store_n(&kernel->dynamic_limit, value, __ATOMIC_RELAXED);
  return SUCCESS;
}

int fake_check_shared(const void* function, unsigned dynamic_bytes) {
  const int limit = __atomic_load_n(&((const kernel_t*)function)->dynamic_limit, __ATOMIC_RELAXED);
  return dynamic_bytes > (unsigned)limit ? INVALID_VALUE : SUCCESS;
}

// Any binary has one kernel, scale(pointer, 4 bytes), and every variable is the same 64 bytes.
int cuModuleLoadDataEx(void** module, const void* image, unsigned count, int* options,
                       void** values) {
  return create_module(NULL, module);
}
int cuModuleGetFunctionCount(unsigned* count, void* module) { return ANSWER(count, 1); }
int cuModuleEnumerateFunctions(void** functions, unsigned count, void* module) {
  return ANSWER(functions, &any_kernel);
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
