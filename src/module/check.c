// Check mode for CUDA source. On the cpu, the instrumented kernel does the work. For a GPU it
// rehearses on copies, and if it finds nothing the GPU runs the launch, so results are the GPU's.
#include "backend/check.h"

#include <stdlib.h>
#include <string.h>

#include "base/hooks.h"
#include "module/launch.h"
#include "module/texture.h"
#include "module/variables.h"
#include "runtime/replay/recording.h"

// A launch's arguments, as the cpu gets them.
typedef struct stage_t {
  ws_device_t* cpu;
  void* values[WS_MAX_ARGUMENTS];
  ws_memory_t pointers[WS_MAX_ARGUMENTS];
  ws_buffer_t* copies[WS_MAX_ARGUMENTS];
  ws_texture_t* textures[WS_MAX_ARGUMENTS];
  ws_region_t regions[WS_MAX_ARGUMENTS];
  ws_check_t check;
} stage_t;

static bool find_allocation(void* device, uintptr_t address, uintptr_t* out_start,
                            uintptr_t* out_end) {
  uint64_t start, end;
  if (!ws_allocation_find(device, address, &start, &end)) return false;
  *out_start = start;
  *out_end = end;
  return true;
}

static ws_status_t copy_buffer(const ws_launch_t* launch, size_t index, stage_t* stage) {
  ws_buffer_t* buffer = launch->arguments[index].buffer;
  for (size_t i = 0; i < index; i++) {
    if (!stage->copies[i] || launch->arguments[i].buffer != buffer) continue;
    ws_buffer_retain(stage->copies[index] = stage->copies[i]);
    return WS_OK;
  }
  WS_TRY(ws_buffer_allocate(stage->cpu, buffer->size, &stage->copies[index]));
  ws_memory_t copy;
  WS_TRY(ws_buffer_reach(stage->copies[index], WS_ACCESS_WRITE, &copy));
  return ws_submit_download(copy.handle, buffer, 0, buffer->size);
}

static ws_status_t stage_argument(const ws_launch_t* launch, size_t index, stage_t* stage) {
  const ws_signature_t* signature = &launch->kernel->signature;
  const ws_argument_t* argument = &launch->arguments[index];
  ws_memory_t* pointer = &stage->pointers[index];
  const bool is_buffer = ws_argument_is_buffer(argument);
  stage->values[index] = is_buffer ? pointer : (void*)argument->data;
  if (!is_buffer) return WS_OK;
  WS_TRY(ws_buffer_reach(argument->buffer, ws_argument_access(argument), pointer));
  if (launch->values[index].kind == WS_VALUE_TEXTURE) {
    if (!stage->check.is_rehearsal) return WS_OK;
    WS_TRY(
        ws_texture_download(launch->values[index].as.texture, stage->cpu, &stage->textures[index]));
    *pointer = stage->textures[index]->raw.object;
    return WS_OK;
  }
  if (stage->check.is_rehearsal) {
    WS_TRY(copy_buffer(launch, index, stage));
    WS_TRY(ws_buffer_reach(stage->copies[index], WS_ACCESS_WRITE, pointer));
  }
  const ws_parameter_t* parameter = &signature->parameters[index];
  ws_region_t* region = &stage->regions[stage->check.region_count++];
  region->start = pointer->address;
  region->end = region->start + (uintptr_t)argument->buffer->size;
  region->pointer = pointer->address += (uint64_t)argument->offset;
  region->element_size = parameter->pointers == 1 ? parameter->size : 0;
  ws_launch_name_parameter(signature, index, &region->label);
  return WS_OK;
}

// The last line of the text that #line directives give that number in that file, or NULL.
static const char* find_line(const char* text, const char* file, long wanted) {
  const char* found = NULL;
  bool is_in_file = false;
  long number = 1;
  for (const char* at = text; *at; at += strcspn(at, "\n"), at += *at != '\0') {
    if (!ws_string_starts_with(at, "#line ")) {
      if (number++ == wanted && is_in_file) found = at;
      continue;
    }
    char* rest;
    number = strtol(at + strlen("#line "), &rest, 10);
    if (ws_string_starts_with(rest, " \""))
      is_in_file = ws_string_starts_with(rest + 2, file) && rest[2 + strlen(file)] == '"';
  }
  return found;
}

// Adds the faulty line itself to the message, if it is in the module's own source.
static void quote_line(const ws_module_t* module, const ws_check_t* check) {
  const char* at = find_line(module->text.data, ws_text_string(&check->file), check->line);
  if (!at) return;
  at += strspn(at, " \t");
  ws_error_set("%s\n  %d | %.*s", ws_last_error(), check->line, (int)strcspn(at, "\r\n"), at);
}

static ws_status_t run(ws_launch_t* launch, const ws_variant_t* variant, stage_t* stage) {
  static ws_mutex_t lock = WS_MUTEX_INIT;  // a checked program holds one launch's ranges
  const ws_module_t* module = launch->kernel->module;
  const size_t count = launch->kernel->signature.count;
  for (size_t i = 0; i < count; i++) WS_TRY(stage_argument(launch, i, stage));
  stage->values[count] = launch->tail;
  const ws_program_t* program = variant->entry->program;
  ws_blocking_begin();
  ws_mutex_lock(&lock);
  ws_status_t status = ws_variables_transfer(module, program, WS_DOWNLOAD);
  if (!status)
    status = program->device->backend->code->launch_checked(
        &variant->entry->function, &launch->geometry,
        (ws_raw_arguments_t){count + 1, stage->values, NULL}, &stage->check);
  if (!status && !stage->check.is_rehearsal)
    status = ws_variables_transfer(module, program, WS_UPLOAD);
  ws_mutex_unlock(&lock);
  ws_blocking_end();
  if (status == WS_ERROR_KERNEL_FAULT) quote_line(module, &stage->check);
  return status;
}

static ws_status_t run_on_cpu(ws_launch_t* launch, const ws_variant_t* variant) {
  ws_device_t* device = launch->kernel->module->device;
  stage_t* stage = ws_calloc(1, sizeof *stage);
  if (!stage) return WS_FAIL_HOST_MEMORY();
  stage->cpu = variant->entry->program->device;
  stage->check = (ws_check_t){.regions = stage->regions,
                              .find = find_allocation,
                              .context = device,
                              .is_rehearsal = device != stage->cpu};
  const ws_status_t status = run(launch, variant, stage);
  for (size_t i = 0; i < launch->kernel->signature.count; i++) {
    ws_buffer_release(stage->copies[i]);
    ws_texture_release(stage->textures[i]);
    ws_text_free(&stage->regions[i].label);
  }
  ws_text_free(&stage->check.file);
  free(stage);
  return status;
}

// The reason is this thread's message. Of a compiler's log, the first error is enough.
static ws_status_t run_unchecked(ws_launch_t* launch) {
  ws_kernel_t* kernel = launch->kernel;
  if (atomic_exchange(&kernel->has_warned, true)) return ws_launch_submit(launch);
  const char *reason = ws_last_error(), *error = strstr(reason, "error: ");
  if (error) reason = error + strlen("error: ");
  ws_text_t warning = {0};
  ws_text_printf(&warning, "kernel %s cannot be checked, and runs unchecked: %.*s",
                 kernel->signature.name, (int)strcspn(reason, "\n"), reason);
  const ws_status_t status = ws_warn(ws_text_string(&warning));
  ws_text_free(&warning);
  return status ? status : ws_launch_submit(launch);
}

// Runs the check, and tells the host program about it. OpenCL C has no variant.
static ws_status_t reported(ws_launch_t* launch, const ws_variant_t* variant) {
  const char* name = launch->kernel->signature.name;
  ws_progress(WS_ACTIVITY_CHECK, name, false);
  const ws_status_t status = variant ? run_on_cpu(launch, variant) : ws_launch_with_guards(launch);
  ws_progress(WS_ACTIVITY_CHECK, name, true);
  return status;
}

ws_status_t ws_launch_checked(ws_launch_t* launch) {
  ws_kernel_t* kernel = launch->kernel;
  const ws_module_t* module = kernel->module;
  if (kernel->is_uncheckable) return ws_launch_submit(launch);
  if (ws_is_recording() || ws_module_is_binary(module)) {
    ws_error_set(ws_is_recording() ? "it is being recorded" : "it was loaded without its source");
    return run_unchecked(launch);
  }
  if (!ws_module_is_cuda(module)) return reported(launch, NULL);
  const ws_variant_t* variant;
  ws_status_t status = ws_kernel_variant(kernel, WS_VARIANT_CHECKED, &variant);
  if (status == WS_ERROR_COMPILE || status == WS_ERROR_DEVICE_UNAVAILABLE) {
    kernel->is_uncheckable = true;
    return run_unchecked(launch);
  }
  WS_TRY(status);
  status = reported(launch, variant);
  if (module->device->backend->is_host) return status;
  if (status == WS_ERROR_NOT_FOUND || status == WS_ERROR_MEMORY) return run_unchecked(launch);
  WS_TRY(status);
  WS_TRY(ws_launch_submit(launch));
  return ws_device_wait(module->device);
}
