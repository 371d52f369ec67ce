// Compiling and loading CUDA programs.
#include "backend/cuda/driver.h"
#include "backend/cuda/nvrtc.h"

static ws_status_t compile(ws_target_t* target, const ws_source_t* source, ws_image_t* image,
                           void** out_module) {
  (void)out_module;
  return ws_nvrtc_compile(((ws_cuda_target_t*)target)->architecture, source, image);
}

static ws_status_t load(ws_target_t* target, const ws_text_t* binary, void** out_module) {
  void* earlier = ws_cuda_enter(target);
  return ws_cuda_leave(earlier, WS_CUDA(cuModuleLoadData, out_module, ws_text_string(binary)));
}

static void unload(ws_target_t* target, void* module) {
  void* earlier = ws_cuda_enter(target);
  ws_cuda.cuModuleUnload(module);
  ws_cuda_leave(earlier, WS_OK);
}

static ws_status_t find_function(ws_target_t* target, void* module, const char* symbol,
                                 ws_function_t* out_function) {
  void *earlier = ws_cuda_enter(target), *function = NULL;
  int max_threads = 0, static_shared = 0;
  ws_status_t status = WS_CUDA(cuModuleGetFunction, &function, module, symbol);
  if (!status)
    status = WS_CUDA(cuFuncGetAttribute, &max_threads, WS_CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK,
                     function);
  if (!status)
    status = WS_CUDA(cuFuncGetAttribute, &static_shared, WS_CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES,
                     function);
  *out_function = (ws_function_t){
      .handle = function, .max_threads = max_threads, .static_shared = static_shared};
  return ws_cuda_leave(earlier, status);
}

const ws_code_backend_t ws_cuda_code = {
    .compile = compile,
    .load = load,
    .unload = unload,
    .find_function = find_function,
};
