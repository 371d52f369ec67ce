// Questions about OpenCL's own objects, and the few that programs share with other libraries.
#include <warpsmith/compat.h>

#include "backend/opencl/driver.h"
#include "base/hooks.h"

enum { CREATE_TYPE_REGION = 0x1220 };

int ws_opencl_info(ws_opencl_subject_t subject, void* handle, unsigned name, size_t size, void* out,
                   size_t* out_size) {
  int (*const ask[])(void*, unsigned, size_t, void*, size_t*) = {
      ws_opencl.clGetPlatformInfo,  ws_opencl.clGetDeviceInfo, ws_opencl.clGetContextInfo,
      ws_opencl.clGetMemObjectInfo, ws_opencl.clGetEventInfo,  ws_opencl.clGetEventProfilingInfo};
  return ask[subject](handle, name, size, out, out_size);
}

int ws_opencl_keep(ws_opencl_subject_t subject, void* handle, bool keeps) {
  if (subject == WS_OPENCL_EVENT)
    return (keeps ? ws_opencl.clRetainEvent : ws_opencl.clReleaseEvent)(handle);
  return (keeps ? ws_opencl.clRetainMemObject : ws_opencl.clReleaseMemObject)(handle);
}

int ws_opencl_sub_buffer(void* memory, size_t start, size_t size, void** out_memory) {
  int result;
  *out_memory =
      ws_opencl.clCreateSubBuffer(memory, 0, CREATE_TYPE_REGION, (size_t[]){start, size}, &result);
  return result;
}

int ws_opencl_partition(void* device, const intptr_t* properties, unsigned* count,
                        void** out_devices) {
  return ws_opencl.clCreateSubDevices(device, properties, *count, out_devices, count);
}

int ws_opencl_image_formats(void* context, uint64_t flags, unsigned kind, unsigned* count,
                            unsigned* out_formats) {
  return ws_opencl.clGetSupportedImageFormats(context, flags, kind, *count,
                                              (ws_opencl_image_format_t*)out_formats, count);
}

int ws_opencl_barrier(void* queue, void* event, void** out_event) {
  const int result = ws_opencl.clEnqueueBarrierWithWaitList(queue, event != NULL,
                                                            event ? &event : NULL, out_event);
  return result ? result : ws_opencl.clFlush(queue);
}

int ws_opencl_wait(void* event) {
  ws_blocking_begin();
  const int result = ws_opencl.clWaitForEvents(1, &event);
  ws_blocking_end();
  return result;
}
