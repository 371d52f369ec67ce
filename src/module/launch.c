#include "module/launch.h"

#include "backend/check.h"
#include "module/variables.h"

ws_status_t ws_launch_submit(ws_launch_t* launch) {
  ws_kernel_t* kernel = launch->kernel;
  const ws_backend_t* backend = kernel->module->device->backend;
  const ws_signature_t* signature = &kernel->signature;
  const int flags = (launch->has_offset && !backend->has_addresses ? WS_VARIANT_OFFSETS : 0) |
                    (launch->has_surplus && !backend->code->clips_blocks ? WS_VARIANT_GUARDED : 0);
  ws_argument_t* arguments = launch->arguments;
  size_t count = signature->count;
  int64_t offsets[WS_MAX_ARGUMENTS];
  for (size_t i = 0; flags & WS_VARIANT_OFFSETS && i < signature->count; i++) {
    if (!signature->parameters[i].pointers || signature->parameters[i].is_local) continue;
    if (count >= WS_MAX_PARAMETERS)
      return WS_REFUSE_LAUNCH(kernel, "with %zu parameters, it cannot take views; pass copies",
                              signature->count);
    offsets[i] = 0;
    if (ws_argument_is_buffer(&arguments[i])) {
      offsets[i] = arguments[i].offset;
      arguments[i].offset = 0;
    }
    arguments[count++] = ws_argument_bytes(&offsets[i], sizeof offsets[i]);
  }
  if (flags & WS_VARIANT_GUARDED || backend->code->clips_blocks)
    arguments[count++] = ws_argument_bytes(launch->tail, sizeof launch->tail);
  const ws_variant_t* variant;
  WS_TRY(ws_kernel_variant(kernel, flags, &variant));
  return ws_variant_launch(kernel->module, variant, &launch->geometry, count, arguments);
}

ws_status_t ws_kernel_launch(ws_kernel_t* kernel, const ws_launch_desc_t* desc, size_t count,
                             const ws_value_t* arguments) {
  WS_REQUIRE(kernel && (arguments || !count));
  ws_launch_desc_t given;
  WS_TRY(ws_desc_read(desc, sizeof given, &given));
  ws_launch_t launch;  // too large to clear
  launch.kernel = kernel;
  launch.values = arguments;
  launch.is_lenient = given.is_lenient;
  WS_TRY(ws_launch_bind(&launch, count));
  WS_TRY(ws_launch_shape(&launch, &given));
  if (!launch.geometry.grid[0]) return WS_OK;
  if (kernel->is_direct && !launch.has_surplus && !launch.has_offset)
    return ws_submit_launch(kernel->entry, &launch.geometry, kernel->signature.count,
                            launch.arguments);
  return ws_is_check_mode() ? ws_launch_checked(&launch) : ws_launch_submit(&launch);
}
