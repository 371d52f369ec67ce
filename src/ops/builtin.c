#include "ops/builtin.h"

#include <string.h>

#include "base/embedded.h"
#include "runtime/compile/kernel_name.h"

// Generated text says with pragmas that it holds a user's code, and how that is compiled.
static ws_status_t create_builtin(ws_device_t* device, const char* text,
                                  ws_program_t** out_program) {
  static const char option[] = "\n#pragma ws_option ";
  ws_source_t source = {text, true, .has_user_code = strstr(text, "\n#pragma ws_user_code\n")};
  source.is_exact = source.has_user_code && strstr(text, "\n#pragma ws_exact\n");
  for (const char* at = text; source.has_user_code && (at = strstr(at, option));) {
    at += strlen(option);
    ws_strings_add_span(&source.options, at, strcspn(at, "\n"));
  }
  ws_status_t status = ws_strings_status(&source.options);
  if (!status) status = ws_program_create(device, &source, out_program);
  ws_strings_free(&source.options);
  return status;
}

static ws_status_t build(const ws_builtin_t* kernel, ws_entry_t** out_entry) {
  ws_text_t text = {0};
  for (const char* const* file = kernel->device->backend->prelude; *file; file++)
    ws_embedded_append(&text, *file);
  ws_embedded_append(&text, "prelude/common.h");
  ws_program_t* program = NULL;
  ws_status_t status = kernel->write(kernel->context, &text);
  if (!status) status = ws_text_status(&text);
  if (!status) status = create_builtin(kernel->device, text.data, &program);
  const ws_name_t name = ws_name_builtin(ws_text_string(&text));
  ws_text_free(&text);
  if (!status) status = ws_entry_create(program, WS_BUILTIN_KERNEL, name.text, out_entry);
  ws_program_release(program);
  return status ? status
                : ws_map_add(kernel->kernels, kernel->key, kernel->key_size, ws_entry_free,
                             (void**)out_entry);
}

ws_status_t ws_builtin_launch(const ws_builtin_t* kernel, size_t count,
                              const ws_argument_t* arguments) {
  const ws_device_t* device = kernel->device;
  if (kernel->blocks > device->target->max_grid[0])
    return WS_FAIL(WS_ERROR_VALUE, "these elements are more than one kernel on %s can cover",
                   device->id);
  ws_entry_t* entry = ws_map_find(kernel->kernels, kernel->key, kernel->key_size);
  if (!entry) WS_TRY(build(kernel, &entry));
  const ws_geometry_t geometry = {.grid = {kernel->blocks, 1, 1},
                                  .block = {device->backend->is_host ? 1 : kernel->threads, 1, 1},
                                  .shared = kernel->shared};
  return ws_submit_launch(entry, &geometry, count, arguments);
}
