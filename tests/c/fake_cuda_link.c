// The linker in the CUDA driver's test double. It is the toolkit's nvJitLink, so links are real.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/os/file.h"
#include "base/os/loaded.h"
#include "fake_cuda.h"

enum { NOT_FOUND = 500, NOT_SUPPORTED = 801 };

typedef struct linker_t {
  void* handle;
  char *log, *cubin;
  size_t log_size;
} linker_t;

static struct {
  int (*Create)(void**, unsigned, const char**);
  int (*AddData)(void*, int, const void*, size_t, const char*);
  int (*Complete)(void*);
  int (*GetLinkedCubinSize)(void*, size_t*);
  int (*GetLinkedCubin)(void*, void*);
  int (*GetErrorLogSize)(void*, size_t*);
  int (*GetErrorLog)(void*, char*);
  int (*Destroy)(void**);
} real;

// It lies beside NVRTC, and has that one's major version.
static ws_library_t* open_library(void) {
  for (int major = 13; major >= 12; major--) {
    char path[WS_MAX_PATH];
    snprintf(path, sizeof path, WS_PER_SYSTEM("libnvrtc.so.%d", "nvrtc64_%d", "libnvrtc.%d"),
             major);
    ws_library_t* nvrtc = ws_library_find_loaded(path);
    if (!nvrtc) continue;
    const char* beside = ws_library_path(nvrtc);
    snprintf(
        path, sizeof path,
        "%.*s" WS_PER_SYSTEM("libnvJitLink.so.%d", "nvJitLink_%d0_0.dll", "libnvJitLink.%d.dylib"),
        (int)(ws_path_name(beside) - beside), beside, major);
    return ws_library_open(path);
  }
  return NULL;
}

#define BIND(name) (*(void**)& real.name = ws_library_symbol(library, "nvJitLink" #name))

int cuLinkCreate_v2(unsigned count, int* options, void** values, void** state) {
  TRY(fake_enter());
  ws_library_t* library = open_library();
  if (!library || !BIND(Create) || !BIND(AddData) || !BIND(Complete) || !BIND(GetLinkedCubinSize) ||
      !BIND(GetLinkedCubin) || !BIND(GetErrorLogSize) || !BIND(GetErrorLog) || !BIND(Destroy))
    return NOT_SUPPORTED;
  linker_t* linker = calloc(1, sizeof *linker);
  if (!linker) return WS_CUDA_ERROR_OUT_OF_MEMORY;
  for (unsigned i = 0; i < count; i++) {
    if (options[i] == WS_CU_JIT_ERROR_LOG_BUFFER) linker->log = values[i];
    if (options[i] == WS_CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES) linker->log_size = (size_t)values[i];
  }
  *state = linker;
  return real.Create(&linker->handle, 1, (const char*[]){"-arch=sm_90"}) ? INVALID_VALUE : SUCCESS;
}

static int fail(const linker_t* linker, int error) {
  size_t size = 0;
  real.GetErrorLogSize(linker->handle, &size);
  char* log = calloc(size + 1, 1);
  if (log && !real.GetErrorLog(linker->handle, log))
    snprintf(linker->log, linker->log_size, "%s", log);
  free(log);
  return error;
}

int cuLinkAddData_v2(void* state, int kind, void* data, size_t size, const char* name,
                     unsigned count, int* options, void** values) {
  static const int kinds[] = {[WS_CU_JIT_INPUT_CUBIN] = 1,
                              [WS_CU_JIT_INPUT_PTX] = 2,
                              [WS_CU_JIT_INPUT_FATBINARY] = 4,
                              [WS_CU_JIT_INPUT_OBJECT] = 5,
                              [WS_CU_JIT_INPUT_LIBRARY] = 6};
  const linker_t* linker = state;
  return real.AddData(linker->handle, kinds[kind], data, size, name) ? fail(linker, INVALID_IMAGE)
                                                                     : SUCCESS;
}

int cuLinkComplete(void* state, void** cubin, size_t* size) {
  linker_t* linker = state;
  if (real.Complete(linker->handle) || real.GetLinkedCubinSize(linker->handle, size))
    return fail(linker, NOT_FOUND);
  if (!(*cubin = linker->cubin = malloc(*size))) return WS_CUDA_ERROR_OUT_OF_MEMORY;
  return real.GetLinkedCubin(linker->handle, *cubin) ? INVALID_VALUE : SUCCESS;
}

int cuLinkDestroy(void* state) {
  linker_t* linker = state;
  real.Destroy(&linker->handle);
  free(linker->cubin);
  free(linker);
  return SUCCESS;
}
