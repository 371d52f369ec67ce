// The OpenCL back end's operations on an open device.
#include "backend/blas.h"
#include "backend/opencl/driver.h"
#include "base/os/padded.h"

// What NVIDIA's driver returns after an illegal address. It is in no header.
enum { NVIDIA_FAULT = -9999 };

// OpenCL has no error for a kernel's fault. These are what drivers say of a sound queue after one.
static ws_status_t check_queued(int result, const char* function) {
  const ws_status_t status = ws_opencl_check(result, function);
  const bool is_fault = result == NVIDIA_FAULT || result == WS_CL_INVALID_COMMAND_QUEUE ||
                        result == WS_CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
  return is_fault ? WS_ERROR_KERNEL_FAULT : status;
}

// A wait needs no resources, so a lack of them also means a fault.
static ws_status_t check_waited(int result, const char* function) {
  const ws_status_t status = check_queued(result, function);
  return result == WS_CL_OUT_OF_RESOURCES ? WS_ERROR_KERNEL_FAULT : status;
}

#define QUEUE(function, ...) check_queued(ws_opencl.function(__VA_ARGS__), #function)
#define WAIT(function, ...) check_waited(ws_opencl.function(__VA_ARGS__), #function)

static const int zero_word;

static void release_buffer(void* buffer) { ws_opencl.clReleaseMemObject(buffer); }

// Writing it once now keeps the driver's allocation out of the first time that is taken.
static ws_status_t add_clock_buffer(ws_opencl_target_t* self, void* queue) {
  int result;
  void* buffer = ws_opencl.clCreateBuffer(self->context, WS_CL_MEM_READ_WRITE, sizeof zero_word,
                                          NULL, &result);
  WS_TRY(ws_opencl_check(result, "clCreateBuffer"));
  const ws_status_t status = QUEUE(clEnqueueWriteBuffer, queue, buffer, true, 0, sizeof zero_word,
                                   &zero_word, 0, NULL, NULL);
  if (!status)
    return ws_map_add(&self->clock_buffers, &queue, sizeof queue, release_buffer, &buffer);
  release_buffer(buffer);
  return status;
}

static ws_status_t queue_create(ws_target_t* target, ws_stream_kind_t kind, void** out_queue) {
  (void)kind;
  ws_opencl_target_t* self = (ws_opencl_target_t*)target;
  int result;
  void* queue = ws_opencl.clCreateCommandQueue(self->context, self->device,
                                               WS_CL_QUEUE_PROFILING_ENABLE, &result);
  WS_TRY(ws_opencl_check(result, "clCreateCommandQueue"));
  const ws_status_t status = add_clock_buffer(self, queue);
  if (status)
    ws_opencl.clReleaseCommandQueue(queue);
  else
    *out_queue = queue;
  return status;
}

static ws_status_t open_target(ws_target_t* target, ws_text_t* identity) {
  ws_opencl_target_t* self = (ws_opencl_target_t*)target;
  ws_opencl_identify(self, identity);
  const intptr_t properties[] = {WS_CL_CONTEXT_PLATFORM, (intptr_t)self->platform, 0};
  int result = 0;
  if (!self->context)
    self->context = ws_opencl.clCreateContext(self->is_unlisted ? NULL : properties, 1,
                                              &self->device, NULL, NULL, &result);
  WS_TRY(ws_opencl_check(result, "clCreateContext"));
  return self->mapping_queue ? WS_OK
                             : queue_create(target, WS_STREAM_INDEPENDENT, &self->mapping_queue);
}

static ws_status_t allocate(ws_target_t* target, size_t size, ws_memory_t* out_memory) {
  // A driver that runs on the processor takes buffers from the heap, which an overrun would damage.
  if (!target->is_gpu && (int64_t)size + WS_OVERRUN_BYTES <= target->max_allocation)
    size += WS_OVERRUN_BYTES;
  int result;
  out_memory->handle = ws_opencl.clCreateBuffer(((ws_opencl_target_t*)target)->context,
                                                WS_CL_MEM_READ_WRITE, size, NULL, &result);
  return ws_opencl_check(result, "clCreateBuffer");
}

static void free_memory(ws_target_t* target, ws_memory_t memory, size_t size) {
  (void)target, (void)size;
  ws_opencl.clReleaseMemObject(memory.handle);
}

// Drivers page-lock a buffer that they allocate on the host, and know its mapping by the address.
static ws_status_t pin(ws_target_t* target, size_t size, ws_pinned_t* pinned) {
  const ws_opencl_target_t* self = (ws_opencl_target_t*)target;
  int result;
  void* handle = ws_opencl.clCreateBuffer(
      self->context, WS_CL_MEM_READ_WRITE | WS_CL_MEM_ALLOC_HOST_PTR, size, NULL, &result);
  WS_TRY(ws_opencl_check(result, "clCreateBuffer"));
  char* data = ws_opencl.clEnqueueMapBuffer(self->mapping_queue, handle, true,
                                            WS_CL_MAP_READ | WS_CL_MAP_WRITE, 0, size, 0, NULL,
                                            NULL, &result);
  if (result) ws_opencl.clReleaseMemObject(handle);
  pinned->data = data;
  pinned->handle = handle;
  return check_queued(result, "clEnqueueMapBuffer");
}

static void unpin(ws_target_t* target, ws_pinned_t pinned) {
  void* queue = ((ws_opencl_target_t*)target)->mapping_queue;
  ws_opencl.clEnqueueUnmapMemObject(queue, pinned.handle, pinned.data, 0, NULL, NULL);
  ws_opencl.clFinish(queue);
  ws_opencl.clReleaseMemObject(pinned.handle);
}

// On NVIDIA's driver a marker also waits for other queues' kernels. A barrier does not, but has no
// time, so a timed event is a write of one word.
static ws_status_t event_create(ws_target_t* target, void* queue, bool is_timed, void** out_event) {
  const ws_map_t* buffers = &((ws_opencl_target_t*)target)->clock_buffers;
  void* event = NULL;
  WS_TRY(is_timed ? WAIT(clEnqueueWriteBuffer, queue, ws_map_find(buffers, &queue, sizeof queue),
                         false, 0, sizeof zero_word, &zero_word, 0, NULL, &event)
                  : WAIT(clEnqueueBarrierWithWaitList, queue, 0, NULL, &event));
  const ws_status_t status = WAIT(clFlush, queue);  // else it might never be reached
  if (status)
    ws_opencl.clReleaseEvent(event);
  else
    *out_event = event;
  return status;
}

static ws_status_t event_query(ws_target_t* target, void* event, bool* out_is_done) {
  (void)target;
  int state = 0;
  WS_TRY(WAIT(clGetEventInfo, event, WS_CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state,
              NULL));
  *out_is_done = state == WS_CL_COMPLETE;
  if (state >= 0) return WS_OK;
  const ws_status_t status = ws_opencl_fail(state, "a command");
  return status == WS_ERROR_MEMORY ? status : WS_ERROR_KERNEL_FAULT;
}

static ws_status_t event_synchronize(ws_target_t* target, void* event) {
  (void)target;
  return WAIT(clWaitForEvents, 1, &event);
}

static ws_status_t event_join(ws_target_t* target, void* queue, void* event) {
  (void)target;
  return QUEUE(clEnqueueBarrierWithWaitList, queue, 1, &event, NULL);
}

static ws_status_t event_elapsed(ws_target_t* target, void* start, void* end, double* out_seconds) {
  (void)target;
  uint64_t first = 0, last = 0;
  WS_TRY(WS_OPENCL(clGetEventProfilingInfo, start, WS_CL_PROFILING_COMMAND_END, sizeof first,
                   &first, NULL));
  WS_TRY(WS_OPENCL(clGetEventProfilingInfo, end, WS_CL_PROFILING_COMMAND_END, sizeof last, &last,
                   NULL));
  *out_seconds = 1e-9 * (double)(int64_t)(last - first);
  return WS_OK;
}

static void event_free(ws_target_t* target, void* event) {
  (void)target;
  ws_opencl.clReleaseEvent(event);
}

// PoCL's clFinish waits until the queue is empty, which it never is while another thread feeds it.
static ws_status_t queue_synchronize(ws_target_t* target, void* queue) {
  void* event = NULL;
  if (target->is_gpu || event_create(target, queue, false, &event)) return WAIT(clFinish, queue);
  const ws_status_t status = event_synchronize(target, event);
  event_free(target, event);
  return status == WS_ERROR_MEMORY ? WAIT(clFinish, queue) : status;
}

static ws_status_t queue_join(ws_target_t* target, void* queue, void* other) {
  void* event = NULL;
  WS_TRY(event_create(target, other, false, &event));
  const ws_status_t status = event_join(target, queue, event);
  event_free(target, event);
  return status;
}

static ws_status_t zero(ws_target_t* target, void* queue, ws_place_t to, size_t size) {
  (void)target;
  static const char pattern[16];
  size_t width = sizeof pattern;
  while (((size_t)to.offset | size) % width) width /= 2;
  return QUEUE(clEnqueueFillBuffer, queue, to.memory.handle, pattern, width, (size_t)to.offset,
               size, 0, NULL, NULL);
}

static ws_status_t copy(ws_target_t* target, void* queue, ws_direction_t direction, ws_place_t to,
                        ws_place_t from, size_t size) {
  (void)target;
  if (direction == WS_WITHIN_DEVICE)
    return QUEUE(clEnqueueCopyBuffer, queue, from.memory.handle, to.memory.handle,
                 (size_t)from.offset, (size_t)to.offset, size, 0, NULL, NULL);
  WS_TRY(direction == WS_UPLOAD
             ? QUEUE(clEnqueueWriteBuffer, queue, to.memory.handle, false, (size_t)to.offset, size,
                     (char*)from.memory.handle + from.offset, 0, NULL, NULL)
             : QUEUE(clEnqueueReadBuffer, queue, from.memory.handle, false, (size_t)from.offset,
                     size, (char*)to.memory.handle + to.offset, 0, NULL, NULL));
  ws_opencl.clFlush(queue);  // starts it now; the next wait reports a failure
  return WS_OK;
}

static ws_status_t launch(ws_target_t* target, void* queue, const ws_function_t* function,
                          const ws_geometry_t* geometry, ws_raw_arguments_t arguments) {
  (void)target;
  for (unsigned i = 0; i < arguments.count; i++)
    WS_TRY(WS_OPENCL(clSetKernelArg, function->handle, i, arguments.sizes[i], arguments.values[i]));
  size_t global[3], local[3], offset[3];
  unsigned dimensions = (unsigned)geometry->last_axis + 1;
  for (unsigned axis = 0; axis < 3; axis++) {
    local[axis] = (size_t)geometry->block[axis];
    global[axis] = local[axis] * (size_t)geometry->grid[axis];
    offset[axis] = (size_t)geometry->offset[axis];
    if (global[axis] > 1 || offset[axis]) dimensions = WS_MAX(dimensions, axis + 1);
  }
  return QUEUE(clEnqueueNDRangeKernel, queue, function->handle, dimensions,
               offset[0] | offset[1] | offset[2] ? offset : NULL, global, local, 0, NULL, NULL);
}

const ws_backend_t ws_opencl_backend = {
    .kind = "opencl",
    .code = &ws_opencl_code,
    .blas = &ws_clblast,
    .language = WS_LANGUAGE_OPENCL,
    .prelude = (const char* const[]){"prelude/opencl.h", NULL},
    .probe = ws_opencl_probe,
    .attributes = ws_opencl_attributes,
    .open = open_target,
    .allocate = allocate,
    .free = free_memory,
    .pin = pin,
    .unpin = unpin,
    .queue_create = queue_create,
    .queue_synchronize = queue_synchronize,
    .queue_join = queue_join,
    .event_create = event_create,
    .event_query = event_query,
    .event_synchronize = event_synchronize,
    .event_join = event_join,
    .event_elapsed = event_elapsed,
    .event_free = event_free,
    .zero = zero,
    .copy = copy,
    .launch = launch,
};
