// The OpenCL back end's operations on an open device.
#include "backend/opencl/driver.h"

static ws_status_t open_target(ws_target_t* target, ws_text_t* identity) {
  ws_opencl_target_t* self = (ws_opencl_target_t*)target;
  ws_opencl_identify(self, identity);
  if (self->context) return WS_OK;
  const intptr_t properties[] = {WS_CL_CONTEXT_PLATFORM, (intptr_t)self->platform, 0};
  int result;
  self->context = ws_opencl.clCreateContext(properties, 1, &self->device, NULL, NULL, &result);
  return ws_opencl_check(result, "clCreateContext");
}

static ws_status_t allocate(ws_target_t* target, size_t size, ws_memory_t* out_memory) {
  int result;
  out_memory->handle = ws_opencl.clCreateBuffer(((ws_opencl_target_t*)target)->context,
                                                WS_CL_MEM_READ_WRITE, size, NULL, &result);
  return ws_opencl_check(result, "clCreateBuffer");
}

static void free_memory(ws_target_t* target, ws_memory_t memory, size_t size) {
  (void)target, (void)size;
  ws_opencl.clReleaseMemObject(memory.handle);
}

static ws_status_t queue_create(ws_target_t* target, void** out_queue) {
  const ws_opencl_target_t* self = (ws_opencl_target_t*)target;
  int result;
  *out_queue = ws_opencl.clCreateCommandQueue(self->context, self->device, 0, &result);
  return ws_opencl_check(result, "clCreateCommandQueue");
}

static ws_status_t queue_synchronize(ws_target_t* target, void* queue) {
  (void)target;
  return WS_OPENCL(clFinish, queue);
}

static ws_status_t queue_join(ws_target_t* target, void* queue, void* other) {
  (void)target;
  void* event = NULL;
  WS_TRY(WS_OPENCL(clEnqueueMarkerWithWaitList, other, 0, NULL, &event));
  ws_status_t status = WS_OPENCL(clFlush, other);  // else the marker might never be reached
  if (!status) status = WS_OPENCL(clEnqueueBarrierWithWaitList, queue, 1, &event, NULL);
  ws_opencl.clReleaseEvent(event);
  return status;
}

static ws_status_t copy(ws_target_t* target, void* queue, ws_direction_t direction, ws_place_t to,
                        ws_place_t from, size_t size) {
  (void)target;
  if (direction == WS_UPLOAD)
    return WS_OPENCL(clEnqueueWriteBuffer, queue, to.memory.handle, true, (size_t)to.offset, size,
                     (char*)from.memory.handle + from.offset, 0, NULL, NULL);
  if (direction == WS_DOWNLOAD)
    return WS_OPENCL(clEnqueueReadBuffer, queue, from.memory.handle, true, (size_t)from.offset,
                     size, (char*)to.memory.handle + to.offset, 0, NULL, NULL);
  return WS_OPENCL(clEnqueueCopyBuffer, queue, from.memory.handle, to.memory.handle,
                   (size_t)from.offset, (size_t)to.offset, size, 0, NULL, NULL);
}

static ws_status_t launch(ws_target_t* target, void* queue, const ws_function_t* function,
                          const ws_geometry_t* geometry, ws_raw_arguments_t arguments) {
  (void)target;
  for (unsigned i = 0; i < arguments.count; i++)
    WS_TRY(WS_OPENCL(clSetKernelArg, function->handle, i, arguments.sizes[i], arguments.values[i]));
  size_t global[3], local[3];
  unsigned dimensions = (unsigned)geometry->last_axis + 1;
  for (unsigned axis = 0; axis < 3; axis++) {
    local[axis] = (size_t)geometry->block[axis];
    global[axis] = local[axis] * (size_t)geometry->grid[axis];
    if (global[axis] > 1) dimensions = WS_MAX(dimensions, axis + 1);
  }
  return WS_OPENCL(clEnqueueNDRangeKernel, queue, function->handle, dimensions, NULL, global, local,
                   0, NULL, NULL);
}

const ws_backend_t ws_opencl_backend = {
    .kind = "opencl",
    .code = &ws_opencl_code,
    .language = WS_LANGUAGE_OPENCL,
    .prelude = (const char* const[]){"prelude/opencl.h", NULL},
    .probe = ws_opencl_probe,
    .attributes = ws_opencl_attributes,
    .open = open_target,
    .allocate = allocate,
    .free = free_memory,
    .queue_create = queue_create,
    .queue_synchronize = queue_synchronize,
    .queue_join = queue_join,
    .copy = copy,
    .launch = launch,
};
