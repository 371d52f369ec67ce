#include "ops/builtin.h"

#include <string.h>

#include "base/embedded.h"
#include "base/memory.h"
#include "runtime/compile/kernel_name.h"
#include "runtime/queue/pending.h"

// A kernel that is yet to be built.
typedef struct request_t {
  struct request_t* next;
  ws_builtin_t kernel;  // with a key of its own, and no context
  ws_text_t source;
  char key[];
} request_t;

atomic_uint ws_builtin_builds;
static _Thread_local bool is_gathering;
static _Thread_local request_t* gathered;

// Generated text says with pragmas that it holds a user's code, and how that is compiled.
static ws_status_t create_builtin(ws_device_t* device, const char* text,
                                  ws_program_t** out_program) {
  static const char option[] = "\n#pragma ws_option ";
  ws_source_t source = {text, true, .has_user_code = strstr(text, "\n#pragma ws_user_code\n")};
  source.is_exact = source.has_user_code && strstr(text, "\n#pragma ws_exact\n");
  source.has_long_loops = strstr(text, "\n#pragma ws_long_loops\n");
  for (const char* at = text; source.has_user_code && (at = strstr(at, option));) {
    at += strlen(option);
    ws_strings_add_span(&source.options, at, strcspn(at, "\n"));
  }
  ws_status_t status = ws_strings_status(&source.options);
  if (!status) status = ws_program_create(device, &source, out_program);
  ws_strings_free(&source.options);
  return status;
}

static ws_status_t write_source(const ws_builtin_t* kernel, ws_text_t* source) {
  for (const char* const* file = kernel->device->backend->prelude; *file; file++)
    ws_embedded_append(source, *file);
  ws_embedded_append(source, "prelude/common.h");
  WS_TRY(kernel->write(kernel->context, source));
  return ws_text_status(source);
}

static ws_status_t build_source(const ws_builtin_t* kernel, const char* source,
                                ws_entry_t** out_entry) {
  ws_builtin_builds++;
  ws_program_t* program;
  WS_TRY(create_builtin(kernel->device, source, &program));
  const ws_status_t status =
      ws_entry_create(program, WS_BUILTIN_KERNEL, ws_name_builtin(source).text, out_entry);
  ws_program_release(program);
  return status ? status
                : ws_map_add(kernel->kernels, kernel->key, kernel->key_size, ws_entry_free,
                             (void**)out_entry);
}

static ws_status_t build(const ws_builtin_t* kernel, ws_entry_t** out_entry) {
  ws_text_t source = {0};
  ws_status_t status = write_source(kernel, &source);
  if (!status) status = build_source(kernel, source.data, out_entry);
  ws_text_free(&source);
  return status;
}

static ws_status_t ask_for(const ws_builtin_t* kernel) {
  request_t** end = &gathered;
  for (; *end; end = &(*end)->next)
    if ((*end)->kernel.kernels == kernel->kernels && (*end)->kernel.key_size == kernel->key_size &&
        memcmp((*end)->key, kernel->key, kernel->key_size) == 0)
      return WS_OK;
  request_t* request = ws_calloc(1, sizeof *request + kernel->key_size);
  if (!request) return WS_FAIL_HOST_MEMORY();
  request->kernel = *kernel;
  request->kernel.key = memcpy(request->key, kernel->key, kernel->key_size);
  *end = request;
  const ws_status_t status = write_source(kernel, &request->source);
  if (status) ws_text_free(&request->source);
  return status;
}

static void build_requests(void* context, int64_t first, int64_t last) {
  const request_t* request = context;
  for (int64_t i = 0; i < last; i++, request = request->next) {
    ws_entry_t* entry;
    if (i >= first && request->source.size)
      WS_IGNORE(build_source(&request->kernel, request->source.data, &entry));
  }
}

void ws_builtin_gather(void) { is_gathering = true; }

void ws_builtin_build_gathered(void) {
  is_gathering = false;
  int64_t count = 0;
  for (const request_t* request = gathered; request; request = request->next) count++;
  if (count > 1) ws_pending_share(count, build_requests, gathered);
  for (request_t* request; (request = gathered); free(request)) {
    gathered = request->next;
    ws_text_free(&request->source);
  }
}

ws_status_t ws_builtin_launch(const ws_builtin_t* kernel, size_t count,
                              const ws_argument_t* arguments) {
  const ws_device_t* device = kernel->device;
  if (kernel->blocks > device->target->max_grid[0])
    return WS_FAIL(WS_ERROR_VALUE, "these elements are more than one kernel on %s can cover",
                   device->id);
  ws_entry_t* entry = ws_map_find(kernel->kernels, kernel->key, kernel->key_size);
  if (!entry && is_gathering) return ask_for(kernel);
  if (!entry) WS_TRY(build(kernel, &entry));
  const ws_geometry_t geometry = {.grid = {kernel->blocks, 1, 1},
                                  .block = {device->backend->is_host ? 1 : kernel->threads, 1, 1},
                                  .shared = kernel->shared};
  return ws_submit_launch(entry, &geometry, count, arguments);
}
