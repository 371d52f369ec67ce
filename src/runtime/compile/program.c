#include "runtime/compile/program.h"

#include <stdlib.h>
#include <string.h>

#include "base/embedded.h"
#include "base/hooks.h"
#include "base/os/stack.h"
#include "runtime/compile/cache.h"
#include "runtime/compile/includes.h"
#include "runtime/compile/kernel_name.h"
#include "runtime/memory/foreign.h"
#include "runtime/profile/trace.h"

static void append_list(ws_text_t* key, const ws_strings_t* list) {
  ws_text_printf(key, "\n%zu\n", list->count);
  for (size_t i = 0; i < list->count; i++)
    ws_text_write(key, list->items[i], strlen(list->items[i]) + 1);
}

// False if the result must not be cached. The fingerprint stands for what back ends add to a
// source.
static bool write_key(const ws_device_t* device, const ws_source_t* source, ws_text_t* key) {
  ws_text_printf(key, "warpsmith %s %s %d\n%s", ws_version(),
                 source->is_builtin && !source->has_user_code ? "" : ws_embedded_fingerprint,
                 source->is_builtin + 2 * source->is_checked, device->identity.data);
  bool is_certain = true;
  for (const ws_source_t* unit = source; unit; unit = unit->next) {
    const size_t binary_size = unit->binary ? unit->binary->size : 0;
    if (source->is_linked) ws_text_printf(key, "\nunit %zu %zu", strlen(unit->text), binary_size);
    append_list(key, &unit->options);
    append_list(key, &unit->kernels);
    is_certain &= ws_includes_fingerprint(unit, key);
    ws_text_append(key, unit->text);
    if (unit->binary) ws_text_write(key, unit->binary->data, binary_size);
  }
  return is_certain && !key->failed;
}

static ws_status_t load(ws_device_t* device, const ws_image_t* image, void** out_module) {
  ws_status_t status;
  WS_WITH_ROOM(device, status,
               device->backend->code->load(device->target, &image->binary, out_module));
  if (status) *out_module = NULL;
  return status;
}

typedef struct compile_t {
  const ws_device_t* device;
  const ws_source_t* source;
  ws_image_t* image;
  void** out_module;
} compile_t;

static ws_status_t call_compiler(void* context) {
  const compile_t* job = context;
  return job->device->backend->code->compile(job->device->target, job->source, job->image,
                                             job->out_module);
}

// An OpenCL build and a link put the program on the device, and so may run out of its memory.
static ws_status_t compile_afresh(compile_t* job) {
  if (*job->out_module) job->device->backend->code->unload(job->device->target, *job->out_module);
  *job->out_module = NULL;
  ws_image_free(job->image);
  // The host's compiler is another process.
  return job->device->backend->is_host ? call_compiler(job)
                                       : ws_with_large_stack(call_compiler, job);
}

static ws_status_t compile(ws_device_t* device, const ws_source_t* source, ws_image_t* image,
                           void** out_module) {
  compile_t job = {device, source, image, out_module};
  ws_status_t status;
  ws_progress(WS_ACTIVITY_COMPILE, NULL, false);
  WS_WITH_ROOM(device, status, compile_afresh(&job));
  ws_progress(WS_ACTIVITY_COMPILE, NULL, true);
  if (status) return status;
  ws_cache_count_compile();
  WS_TRY(ws_text_status(&image->binary));
  WS_TRY(ws_text_status(&image->kernels));
  return *out_module ? WS_OK : load(device, image, out_module);
}

static void trace_build(const ws_program_t* program, const ws_source_t* source,
                        ws_timing_t* timing) {
  const ws_name_t name = source->is_builtin ? ws_name_builtin(source->text)
                                            : ws_name_program(ws_text_string(&program->kernels));
  timing->entry.name = name.text;
  if (!ws_name_intern(&timing->entry.name)) ws_timing_end(timing, NULL);
}

static ws_status_t build(ws_program_t* program, const ws_source_t* source) {
  ws_device_t* device = program->device;
  ws_text_t key = {0};
  ws_image_t image = {0};
  ws_timing_t timing = {.entry = {.kind = WS_TRACE_LOAD, .device = program->device}};
  const bool is_traced = ws_is_tracing();
  if (is_traced) ws_timing_begin(&timing, NULL);
  const bool is_cacheable = write_key(device, source, &key);
  ws_status_t status = ws_text_status(&key);
  if (!status)
    status = is_cacheable && ws_cache_find(&key, &image) ? load(device, &image, &program->module)
                                                         : WS_ERROR_NOT_FOUND;
  // A cached image that the driver refuses is compiled again.
  if (status && status != WS_ERROR_MEMORY && status != WS_ERROR_KERNEL_FAULT &&
      status != WS_ERROR_INTERRUPTED) {
    timing.entry.kind = WS_TRACE_COMPILE;
    status = compile(device, source, &image, &program->module);
    if (!status && is_cacheable && image.binary.size) ws_cache_store(&key, &image);
  }
  program->kernels = image.kernels;
  if (source->is_builtin) ws_text_free(&image.binary);
  program->binary = image.binary;
  ws_text_free(&key);
  if (is_traced && !status) trace_build(program, source, &timing);
  return status;
}

static ws_status_t start(ws_device_t* device, ws_program_t** out_program) {
  WS_TRY(ws_device_open(device));
  if (!(*out_program = ws_calloc(1, sizeof **out_program))) return WS_FAIL_HOST_MEMORY();
  (*out_program)->references = 1;
  (*out_program)->device = device;
  return WS_OK;
}

static ws_status_t finish(ws_status_t status, ws_program_t* program, ws_program_t** out_program) {
  status = ws_pool_result(program->device, status);
  if (status)
    ws_program_release(program);
  else
    *out_program = program;
  return status;
}

ws_status_t ws_program_create(ws_device_t* device, const ws_source_t* source,
                              ws_program_t** out_program) {
  WS_TRY(ws_cache_check_folder());
  ws_program_t* program;
  WS_TRY(start(device, &program));
  program->is_builtin = source->is_builtin;
  program->has_user_code = !source->is_builtin || source->has_user_code;
  ws_blocking_begin();
  const ws_status_t status = build(program, source);
  ws_blocking_end();
  return finish(status, program, out_program);
}

static ws_status_t load_foreign(ws_program_t* program) {
  const ws_device_t* device = program->device;
  if (program->module) device->backend->code->unload(device->target, program->module);
  program->module = NULL;
  ws_text_truncate(&program->kernels, 0);
  return device->backend->code->load_foreign(device->target, &program->binary, &program->kernels,
                                             &program->module);
}

ws_status_t ws_program_load(ws_device_t* device, const void* binary, size_t size,
                            ws_program_t** out_program) {
  if (!device->backend->code->load_foreign)
    return WS_FAIL(WS_ERROR_VALUE,
                   "PTX and cubins run only on cuda devices, not on %s; pass the source",
                   device->id);
  ws_program_t* program;
  WS_TRY(start(device, &program));
  ws_text_write(&program->binary, binary, size);
  ws_status_t status = ws_text_status(&program->binary);
  ws_blocking_begin();
  if (!status) WS_WITH_ROOM(device, status, load_foreign(program));
  ws_blocking_end();
  return finish(status ? status : ws_text_status(&program->kernels), program, out_program);
}

static void free_program(void* context) {
  ws_program_t* program = context;
  if (program->module)
    program->device->backend->code->unload(program->device->target, program->module);
  ws_text_free(&program->binary);
  ws_text_free(&program->kernels);
  free(program);
}

void ws_program_release(ws_program_t* program) {
  if (!program || !ws_refcount_release(&program->references)) return;
  if (program->module)
    ws_device_defer(program->device, 0, free_program, program);
  else
    free_program(program);
}

ws_status_t ws_entry_create(ws_program_t* program, const char* symbol, const char* name,
                            ws_entry_t** out_entry) {
  WS_TRY(ws_name_intern(&name));
  ws_function_t function;
  ws_device_t* device = program->device;
  WS_TRY(ws_device_open(device));
  ws_status_t status;  // a driver may put a kernel on the device only now
  WS_WITH_ROOM(
      device, status,
      device->backend->code->find_function(device->target, program->module, symbol, &function));
  if (status) return status;
  ws_entry_t* entry = ws_malloc(sizeof *entry);
  if (!entry) return WS_FAIL_HOST_MEMORY();
  ws_refcount_retain(&program->references);
  *entry = (ws_entry_t){program, function, name};
  *out_entry = entry;
  return WS_OK;
}

void ws_entry_free(void* entry) {
  if (entry) ws_program_release(((ws_entry_t*)entry)->program);
  free(entry);
}
