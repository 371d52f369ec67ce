#include "backend/opencl/program.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "backend/opencl/log.h"
#include "backend/opencl/signature.h"
#include "backend/texture.h"

typedef struct kernel_t {
  struct kernel_t* next;
  void* handle;
} kernel_t;

typedef struct module_t {
  void* program;
  _Atomic(kernel_t*) kernels;
} module_t;

// Releases the program on failure.
static ws_status_t build(const ws_opencl_target_t* target, void* program, const char* source,
                         const char* options) {
  const int result = ws_opencl.clBuildProgram(program, 1, &target->device, options, NULL, NULL);
  ws_status_t status = ws_opencl_check(result, "clBuildProgram");
  if (result == WS_CL_BUILD_PROGRAM_FAILURE || result == WS_CL_INVALID_BUILD_OPTIONS) {
    ws_text_t raw = {0}, log = {0};
    WS_OPENCL_TEXT(&raw, clGetProgramBuildInfo, program, target->device, WS_CL_PROGRAM_BUILD_LOG);
    ws_opencl_log_relocate(ws_text_string(&raw), source, &log);
    ws_text_free(&raw);
    if (result == WS_CL_INVALID_BUILD_OPTIONS)
      ws_text_printf(&log, "\nthe driver refuses the options: %s", options ? options : "");
    status = WS_FAIL_WITH_TEXT(WS_ERROR_COMPILE, &log);
  }
  if (status) ws_opencl.clReleaseProgram(program);
  return status;
}

ws_status_t ws_opencl_build(const ws_opencl_target_t* target, const char* text, const char* options,
                            void** out_program) {
  int result;
  void* program = ws_opencl.clCreateProgramWithSource(target->context, 1, &text, NULL, &result);
  WS_TRY(ws_opencl_check(result, "clCreateProgramWithSource"));
  WS_TRY(build(target, program, text, options));
  *out_program = program;
  return WS_OK;
}

// Takes over the program.
static ws_status_t wrap(void* program, void** out_module) {
  module_t* module = ws_calloc(1, sizeof *module);
  if (!module) {
    ws_opencl.clReleaseProgram(program);
    return WS_FAIL_HOST_MEMORY();
  }
  module->program = program;
  *out_module = module;
  return WS_OK;
}

// A driver that gives no binary leaves it empty, and the program is not cached.
static void fetch_binary(void* program, ws_text_t* binary) {
  size_t size = 0;
  if (ws_opencl.clGetProgramInfo(program, WS_CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL))
    return;
  char* data = ws_text_extend(binary, size);
  if (data && ws_opencl.clGetProgramInfo(program, WS_CL_PROGRAM_BINARIES, sizeof data, &data, NULL))
    ws_text_truncate(binary, 0);
}

static void join_options(const ws_opencl_target_t* target, const ws_source_t* source,
                         ws_text_t* options) {
  ws_text_append(options, source->is_builtin ? "-w" : "-cl-kernel-arg-info");
  if (source->is_builtin && target->divides_exactly)
    ws_text_append(options, " -cl-fp32-correctly-rounded-divide-sqrt");
  for (size_t i = 0; i < source->options.count; i++) {
    const char* option = source->options.items[i];
    if (ws_string_starts_with(option, "-I") && option[2] != ' ' && strchr(option, ' '))
      ws_text_printf(options, " -I \"%s\"", option + 2);
    else
      ws_text_printf(options, " %s", option);
  }
}

static ws_status_t compile(ws_target_t* target, const ws_source_t* source, ws_image_t* image,
                           void** out_module) {
  const ws_opencl_target_t* self = (ws_opencl_target_t*)target;
  ws_text_t options = {0};
  join_options(self, source, &options);
  void* program = NULL;
  ws_status_t status = ws_text_status(&options);
  if (!status) status = ws_opencl_build(self, source->text, options.data, &program);
  if (!status && !source->is_builtin)
    status = ws_opencl_describe(self, program, source->text, options.data, &image->kernels);
  ws_text_free(&options);
  if (status) {
    if (program) ws_opencl.clReleaseProgram(program);
    return status;
  }
  fetch_binary(program, &image->binary);
  return wrap(program, out_module);
}

static ws_status_t load(ws_target_t* target, const ws_text_t* binary, void** out_module) {
  const ws_opencl_target_t* self = (ws_opencl_target_t*)target;
  const char* data = binary->data;
  int result;
  void* program = ws_opencl.clCreateProgramWithBinary(self->context, 1, &self->device,
                                                      &binary->size, &data, NULL, &result);
  WS_TRY(ws_opencl_check(result, "clCreateProgramWithBinary"));
  WS_TRY(build(self, program, "", NULL));  // which, unlike "", means the options that made it
  return wrap(program, out_module);
}

static void unload(ws_target_t* target, void* module) {
  (void)target;
  module_t* self = module;
  for (kernel_t *kernel = self->kernels, *next; kernel; kernel = next) {
    next = kernel->next;
    if (kernel->handle) ws_opencl.clReleaseKernel(kernel->handle);
    free(kernel);
  }
  ws_opencl.clReleaseProgram(self->program);
  free(self);
}

static ws_status_t find_function(ws_target_t* target, void* module, const char* symbol,
                                 ws_function_t* out_function) {
  module_t* self = module;
  kernel_t* kernel = ws_malloc(sizeof *kernel);
  if (!kernel) return WS_FAIL_HOST_MEMORY();
  int result;
  void* handle = kernel->handle = ws_opencl.clCreateKernel(self->program, symbol, &result);
  kernel->next = atomic_exchange(&self->kernels, kernel);
  WS_TRY(ws_opencl_check(result, "clCreateKernel"));

  void* device = ((ws_opencl_target_t*)target)->device;
  size_t max_threads = 0, required[3] = {0};
  uint64_t static_shared = 0, private_bytes = 0;
  WS_TRY(WS_OPENCL(clGetKernelWorkGroupInfo, handle, device, WS_CL_KERNEL_WORK_GROUP_SIZE,
                   sizeof max_threads, &max_threads, NULL));
  WS_TRY(WS_OPENCL(clGetKernelWorkGroupInfo, handle, device, WS_CL_KERNEL_LOCAL_MEM_SIZE,
                   sizeof static_shared, &static_shared, NULL));
  WS_TRY(WS_OPENCL(clGetKernelWorkGroupInfo, handle, device, WS_CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                   sizeof required, required, NULL));
  WS_TRY(WS_OPENCL(clGetKernelWorkGroupInfo, handle, device, WS_CL_KERNEL_PRIVATE_MEM_SIZE,
                   sizeof private_bytes, &private_bytes, NULL));
  *out_function =
      (ws_function_t){handle,
                      (int64_t)max_threads,
                      (int64_t)static_shared,
                      {(int64_t)required[0], (int64_t)required[1], (int64_t)required[2]},
                      .registers = -1,
                      .private_bytes = (int64_t)private_bytes};
  return WS_OK;
}

const ws_code_backend_t ws_opencl_code = {
    .compile = compile,
    .load = load,
    .unload = unload,
    .find_function = find_function,
    .textures = &ws_opencl_textures,
};
