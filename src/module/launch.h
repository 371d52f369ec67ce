// A launch of a user's kernel, on its way from the caller's values to a device.
#ifndef WS_MODULE_LAUNCH_H
#define WS_MODULE_LAUNCH_H

#include "module/module.h"
#include "runtime/queue/submit.h"

typedef struct ws_launch_t {
  ws_kernel_t* kernel;
  ws_geometry_t geometry;
  uint32_t tail[4];  // the threads that run in the last block along each axis
  bool is_lenient, has_surplus;
  bool has_offset;  // an array does not start its buffer
  int64_t local_bytes;
  const ws_value_t* values;
  ws_argument_t arguments[WS_MAX_ARGUMENTS];  // one for each parameter, with room for more
  _Alignas(WS_MAX_NUMBER_SIZE) char numbers[WS_MAX_ARGUMENTS][4 * sizeof(double)];
} ws_launch_t;

#define WS_REFUSE_LAUNCH(kernel, format, ...) \
  WS_FAIL(WS_ERROR_VALUE, "kernel %s: " format, (kernel)->signature.name, __VA_ARGS__)

// arguments.c: checks and converts the values.
WS_MUST_CHECK ws_status_t ws_launch_bind(ws_launch_t* launch, size_t count);
// Appends "parameter 1 (float *x)".
void ws_launch_name_parameter(const ws_signature_t* signature, size_t index, ws_text_t* text);

// geometry.c: sets the geometry, the tail and has_surplus. An empty grid has an x of 0.
WS_MUST_CHECK ws_status_t ws_launch_shape(ws_launch_t* launch, const ws_launch_desc_t* desc);

// launch.c: queues the variant that the launch needs. It changes the arguments.
WS_MUST_CHECK ws_status_t ws_launch_submit(ws_launch_t* launch);

// check.c and check_opencl.c: the same, in check mode.
WS_MUST_CHECK ws_status_t ws_launch_checked(ws_launch_t* launch);
WS_MUST_CHECK ws_status_t ws_launch_with_guards(ws_launch_t* launch);

#endif
