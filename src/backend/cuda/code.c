// Compiling and loading CUDA programs.
#include <stdlib.h>
#include <string.h>

#include "backend/cuda/code_link.h"
#include "backend/cuda/driver.h"
#include "backend/cuda/nvrtc.h"
#include "backend/cuda/ptx.h"
#include "backend/texture.h"
#include "base/elf.h"
#include "base/integer.h"
#include "cuda/signature.h"

enum { WARP = 32, FAT_HEADER = 16 };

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
  *out_function = (ws_function_t){0};
  const struct {
    int attribute;
    int64_t* place;
  } facts[] = {{WS_CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, &out_function->max_threads},
               {WS_CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, &out_function->static_shared},
               {WS_CU_FUNC_ATTRIBUTE_NUM_REGS, &out_function->registers},
               {WS_CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, &out_function->private_bytes}};
  void* earlier = ws_cuda_enter(target);
  ws_status_t status = WS_CUDA(cuModuleGetFunction, &out_function->handle, module, symbol);
  for (size_t i = 0; i < WS_COUNT_OF(facts) && !status; i++) {
    int value = 0;
    status = WS_CUDA(cuFuncGetAttribute, &value, facts[i].attribute, out_function->handle);
    *facts[i].place = value;
  }
  if (!status)  // so that no launch has to ask for more than the default
    status = WS_CUDA(cuFuncSetAttribute, out_function->handle,
                     WS_CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                     (int)(target->max_shared - out_function->static_shared));
  return ws_cuda_leave(earlier, status);
}

static bool is_ptx(const ws_text_t* binary) {
  return strstr(ws_text_string(binary), ".version") != NULL;
}

// The driver is not told an image's size, and would read past the end of one that was cut short.
static bool is_whole(const ws_text_t* binary) {
  if (binary->size < FAT_HEADER || memcmp(binary->data, "\x50\xed\x55\xba", 4) != 0)
    return ws_elf_is_whole(binary) || is_ptx(binary);
  uint64_t content;
  memcpy(&content, binary->data + 8, sizeof content);
  return content <= binary->size - FAT_HEADER;
}

// "_Z5scalePff" is listed as "scale", and also by its symbol.
static ws_status_t describe_function(void* function, const ws_text_t* binary, ws_text_t* table) {
  const char* symbol;
  WS_TRY(WS_CUDA(cuFuncLoad, function));
  WS_TRY(WS_CUDA(cuFuncGetName, &symbol, function));
  ws_text_t rest = {0};
  ws_text_printf(&rest, "\t%s\t", symbol);
  for (size_t i = 0, offset, size; !ws_cuda.cuFuncGetParamInfo(function, i, &offset, &size); i++) {
    const bool is_float = is_ptx(binary) && ws_ptx_parameter_is_float(binary->data, symbol, i);
    ws_text_printf(&rest, "%llu\t\t\t", WS_CODE(is_float ? 'f' : '?', 1, size));
  }
  ws_text_printf(table, "%s%s\n", symbol, ws_text_string(&rest));
  char* name = NULL;
  const size_t length = ws_string_starts_with(symbol, "_Z") ? strtoul(symbol + 2, &name, 10) : 0;
  if (length && length < strlen(name) &&
      name[length] != 'I')  // which starts a template's arguments
    ws_text_printf(table, "%.*s%s\n", (int)length, name, ws_text_string(&rest));
  table->failed |= rest.failed;
  ws_text_free(&rest);
  return WS_OK;
}

static ws_status_t describe_module(void* module, const ws_text_t* binary, ws_text_t* table) {
  unsigned count = 0;
  WS_TRY(WS_CUDA(cuModuleGetFunctionCount, &count, module));
  if (!count) return WS_OK;
  void** functions = ws_calloc(count, sizeof *functions);
  if (!functions) return WS_FAIL_HOST_MEMORY();
  ws_status_t status = WS_CUDA(cuModuleEnumerateFunctions, functions, count, module);
  for (unsigned i = 0; i < count && !status; i++)
    status = describe_function(functions[i], binary, table);
  free(functions);
  return status;
}

static ws_status_t check_can_describe(void) {
  if (ws_cuda.cuModuleGetFunctionCount && ws_cuda.cuModuleEnumerateFunctions &&
      ws_cuda.cuFuncLoad && ws_cuda.cuFuncGetName && ws_cuda.cuFuncGetParamInfo)
    return WS_OK;
  return WS_FAIL(WS_ERROR_DEVICE_UNAVAILABLE,
                 "loading PTX or a cubin needs a driver for CUDA 12.4 or later, which can list "
                 "its kernels' parameters; update the driver, or pass the source");
}

// The driver describes the kernels of binary units. A kernel with a source keeps its earlier line.
static ws_status_t compile(ws_target_t* target, const ws_source_t* source, ws_image_t* image,
                           void** out_module) {
  if (!source->is_linked)
    return ws_nvrtc_compile(((ws_cuda_target_t*)target)->architecture, source, image);
  WS_TRY(ws_cuda_link(target, source, image));
  while (source && !source->binary) source = source->next;
  if (!source) return WS_OK;
  WS_TRY(check_can_describe());
  WS_TRY(load(target, &image->binary, out_module));
  void* earlier = ws_cuda_enter(target);
  return ws_cuda_leave(earlier, describe_module(*out_module, &image->binary, &image->kernels));
}

static ws_status_t load_foreign(ws_target_t* target, const ws_text_t* binary, ws_text_t* table,
                                void** out_module) {
  WS_TRY(check_can_describe());
  if (!is_whole(binary))
    return WS_FAIL(WS_ERROR_VALUE, "these %zu bytes are not PTX, nor a whole cubin or fatbin",
                   binary->size);
  char log[4096] = "";
  int options[] = {WS_CU_JIT_ERROR_LOG_BUFFER, WS_CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  void* values[] = {log, (void*)(sizeof log - 1)};  // NOLINT(performance-no-int-to-ptr)
  void* earlier = ws_cuda_enter(target);
  ws_status_t status = WS_CUDA(cuModuleLoadDataEx, out_module, binary->data, 2, options, values);
  if (status == WS_ERROR_DRIVER) status = WS_FAIL(WS_ERROR_COMPILE, "%s\n%s", ws_last_error(), log);
  if (!status) status = describe_module(*out_module, binary, table);
  return ws_cuda_leave(earlier, status);
}

static bool find_variable(ws_target_t* target, void* module, const char* symbol,
                          uint64_t* out_address, size_t* out_size) {
  void* earlier = ws_cuda_enter(target);
  const int result = ws_cuda.cuModuleGetGlobal_v2(out_address, out_size, module, symbol);
  ws_cuda_leave(earlier, WS_OK);
  return !result;
}

static ws_status_t occupancy(ws_target_t* target, const ws_function_t* function, int64_t threads,
                             int64_t shared, int64_t* out_blocks, double* out_fraction) {
  int blocks = 0, capacity = 1;
  void* earlier = ws_cuda_enter(target);
  ws_status_t status = WS_CUDA(cuOccupancyMaxActiveBlocksPerMultiprocessor, &blocks,
                               function->handle, (int)threads, (size_t)shared);
  if (!status)
    status = WS_CUDA(cuDeviceGetAttribute, &capacity, WS_CUDA_MAX_THREADS_PER_MULTIPROCESSOR,
                     ((ws_cuda_target_t*)target)->device);
  *out_blocks = blocks;
  *out_fraction = (double)(blocks * ws_round_up(threads, WARP)) / capacity;
  return ws_cuda_leave(earlier, status);
}

const ws_code_backend_t ws_cuda_code = {
    .compile = compile,
    .load = load,
    .unload = unload,
    .find_function = find_function,
    .load_foreign = load_foreign,
    .find_variable = find_variable,
    .occupancy = occupancy,
    .textures = &ws_cuda_textures,
};
