#include "backend/opencl/program.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "backend/opencl/log.h"
#include "backend/opencl/signature.h"
#include "backend/texture.h"
#include "base/os/file.h"

typedef struct kernel_t {
  struct kernel_t* next;
  void* handle;
} kernel_t;

typedef struct module_t {
  void* program;
  _Atomic(kernel_t*) kernels;
} module_t;

#define TELL_PARAMETERS "-cl-kernel-arg-info"
// In place of the option -w, which NVIDIA's compiler keeps for every later program of the process.
#define NO_WARNINGS "#pragma clang diagnostic ignored \"-Weverything\"\n"

// Drivers disagree on quotes in options, so a folder with a space is reached through a link.
static void add_folder(const char* folder, size_t number, ws_text_t* options, ws_text_t* links) {
  ws_text_append(options, " -I ");
  if (!strchr(folder, ' ')) {
    ws_text_append(options, folder);
    return;
  }
  ws_text_t link = {0};
  const bool has_room = links->size || !ws_folder_create_temporary(links);
  ws_text_printf(&link, "%s/%zu", ws_text_string(links), number);
  const bool is_linked = has_room && !link.failed && !ws_folder_link(folder, link.data);
  ws_text_printf(options, is_linked ? "%s" : "\"%s\"", is_linked ? link.data : folder);
  ws_text_free(&link);
}

// `head` gets what goes before the source, and `links` any folder to remove afterwards.
static void apply_options(const ws_opencl_job_t* job, const ws_source_t* source, ws_text_t* head,
                          ws_text_t* options, ws_text_t* links) {
  if (source->is_builtin) ws_text_append(head, NO_WARNINGS);
  ws_text_append(options, job->tells_parameters ? TELL_PARAMETERS : "");
  if (source->is_builtin && job->target->divides_exactly)
    ws_text_append(options, " -cl-fp32-correctly-rounded-divide-sqrt");
  // Oclgrind's optimiser makes integers that its simulator refuses, and indices that it reports.
  if (source->is_builtin && strstr(job->target->base.name, "Oclgrind"))
    ws_text_append(options, " -cl-opt-disable -Dalways_inline=noinline");
  for (size_t i = 0; i < source->options.count; i++) {
    const char* option = source->options.items[i];
    if (strcmp(option, "-w") == 0)
      ws_text_append(head, NO_WARNINGS);
    else if (strcmp(option, "-I") == 0 && i + 1 < source->options.count)
      add_folder(source->options.items[i + 1], i, options, links), i++;
    else if (ws_string_starts_with(option, "-I") && option[2] != ' ')
      add_folder(option + 2, i, options, links);
    else
      ws_text_printf(options, " %s", option);
  }
}

static void read_log(const ws_opencl_target_t* target, void* program, const char* text,
                     ws_text_t* log) {
  ws_text_t raw = {0};
  WS_OPENCL_TEXT(&raw, clGetProgramBuildInfo, program, target->device, WS_CL_PROGRAM_BUILD_LOG);
  ws_opencl_log_drop_noise(&raw);
  const char* said = ws_text_string(&raw);
  if (said[strspn(said, " \r\n")]) ws_opencl_log_relocate(said, text, log);
  log->failed |= raw.failed;
  ws_text_free(&raw);
}

// Releases the program on failure.
static ws_status_t build(const ws_opencl_target_t* target, void* program, const char* text,
                         const char* options, bool is_unit) {
  const int result =
      is_unit ? ws_opencl.clCompileProgram(program, 1, &target->device, options, 0, NULL, NULL,
                                           NULL, NULL)
              : ws_opencl.clBuildProgram(program, 1, &target->device, options, NULL, NULL);
  ws_status_t status = ws_opencl_check(result, is_unit ? "clCompileProgram" : "clBuildProgram");
  const bool is_refused =
      result == WS_CL_INVALID_BUILD_OPTIONS || result == WS_CL_INVALID_COMPILER_OPTIONS;
  if (is_refused || result == WS_CL_BUILD_PROGRAM_FAILURE ||
      result == WS_CL_COMPILE_PROGRAM_FAILURE) {
    ws_text_t log = {0};
    read_log(target, program, text, &log);
    if (is_refused)
      ws_text_printf(&log, "\nthe driver refuses the options: %s", options ? options : "");
    status = WS_FAIL_WITH_TEXT(WS_ERROR_COMPILE, &log);
  }
  if (status) ws_opencl.clReleaseProgram(program);
  return status;
}

static ws_status_t build_text(const ws_opencl_target_t* target, const char* text,
                              const char* options, bool is_unit, void** out_program) {
  int result;
  void* program = ws_opencl.clCreateProgramWithSource(target->context, 1, &text, NULL, &result);
  WS_TRY(ws_opencl_check(result, "clCreateProgramWithSource"));
  WS_TRY(build(target, program, text, options, is_unit));
  *out_program = program;
  return WS_OK;
}

static ws_status_t build_unit(const ws_opencl_job_t* job, const ws_source_t* unit,
                              void** out_program) {
  ws_text_t text = {0}, options = {0}, links = {0};
  apply_options(job, unit, &text, &options, &links);
  if (job->prefix) ws_text_append(&text, job->prefix);
  ws_text_append(&text, unit->text);
  if (unit == job->unit) ws_text_append(&text, job->suffix);
  const ws_status_t status =
      text.failed || options.failed
          ? WS_FAIL_HOST_MEMORY()
          : build_text(job->target, ws_text_string(&text), ws_text_string(&options),
                       unit->is_linked, out_program);
  if (!status && job->log) read_log(job->target, *out_program, ws_text_string(&text), job->log);
  if (links.size) ws_folder_remove(links.data);
  ws_text_free(&links);
  ws_text_free(&text);
  ws_text_free(&options);
  return status;
}

static ws_status_t link_objects(const ws_opencl_job_t* job, unsigned count, void* const* objects,
                                void** out_program) {
  const ws_opencl_target_t* target = job->target;
  // PoCL tells of parameters only if the link has this option too, which others may refuse.
  int result = 0;
  void* program = job->tells_parameters ? ws_opencl.clLinkProgram(
                                              target->context, 1, &target->device, TELL_PARAMETERS,
                                              count, objects, NULL, NULL, &result)
                                        : NULL;
  if (result || !program) {
    if (program) ws_opencl.clReleaseProgram(program);
    program = ws_opencl.clLinkProgram(target->context, 1, &target->device, NULL, count, objects,
                                      NULL, NULL, &result);
  }
  if (!result) {
    *out_program = program;
    return WS_OK;
  }
  ws_status_t status = ws_opencl_fail(result, "clLinkProgram");
  if (result == WS_CL_LINK_PROGRAM_FAILURE || result == WS_CL_BUILD_PROGRAM_FAILURE) {
    ws_text_t log = {0};
    if (program) read_log(target, program, "", &log);
    if (!log.size) ws_text_append(&log, "a function is defined in no unit, or in several");
    status = WS_FAIL_WITH_TEXT(WS_ERROR_NOT_FOUND, &log);
  }
  if (program) ws_opencl.clReleaseProgram(program);
  return status;
}

ws_status_t ws_opencl_build(const ws_opencl_job_t* job, void** out_program) {
  const ws_source_t* source = job->source;
  if (!source->is_linked) return build_unit(job, source, out_program);
  unsigned count = 1, done = 0;
  for (const ws_source_t* at = source->next; at; at = at->next) count++;
  void** objects = ws_calloc(count, sizeof *objects);
  ws_status_t status = objects ? WS_OK : WS_FAIL_HOST_MEMORY();
  for (const ws_source_t* at = source; at && !status; at = at->next, done += !status)
    status = build_unit(job, at, &objects[done]);
  if (!status) status = link_objects(job, count, objects, out_program);
  while (done) ws_opencl.clReleaseProgram(objects[--done]);
  free(objects);
  return status;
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

static void add_log(const char* log, ws_text_t* table) {
  for (size_t length; *log; log += length + (log[length] == '\n')) {
    length = strcspn(log, "\n");
    ws_text_append(table, WS_LOG_MARK "\t");
    for (size_t i = 0; i < length; i++) ws_text_write(table, log[i] == '\t' ? " " : log + i, 1);
    ws_text_append(table, "\t\n");
  }
}

static ws_status_t compile(ws_target_t* target, const ws_source_t* source, ws_image_t* image,
                           void** out_module) {
  const ws_opencl_target_t* self = (ws_opencl_target_t*)target;
  ws_text_t log = {0};
  void* program = NULL;
  ws_status_t status =
      source->is_builtin
          ? ws_opencl_build(&(ws_opencl_job_t){.target = self, .source = source}, &program)
          : ws_opencl_build_described(self, source, &log, &image->kernels, &program);
  add_log(ws_text_string(&log), &image->kernels);
  image->kernels.failed |= log.failed;
  ws_text_free(&log);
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
  WS_TRY(build(self, program, "", NULL, false));  // unlike "", NULL means the options that made it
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
