// OpenCL's own objects.
#include <stdlib.h>
#include <string.h>

#include "array/basics/array.h"
#include "array/module/texture.h"
#include "backend/opencl/driver.h"
#include "base/hooks.h"
#include "runtime/memory/foreign.h"
#include "runtime/queue/submit.h"
#include "warpsmith/compat.h"
#include "warpsmith/native.h"

enum { PACK = 16 };  // the bytes that a built-in kernel may move at once

static ws_status_t find_target(ws_device_t* device, bool opens, ws_opencl_target_t** out_target) {
  WS_REQUIRE(device);
  if (device->backend != &ws_opencl_backend)
    return WS_FAIL(WS_ERROR_VALUE, "this needs an opencl device, not %s", device->id);
  *out_target = (ws_opencl_target_t*)device->target;
  return opens ? ws_device_open(device) : WS_OK;
}

ws_status_t ws_opencl_device_id(ws_device_t* device, void** out_id) {
  WS_REQUIRE(out_id);
  ws_opencl_target_t* target;
  WS_TRY(find_target(device, false, &target));
  *out_id = target->device;
  return WS_OK;
}

ws_status_t ws_opencl_context(ws_device_t* device, void** out_context) {
  WS_REQUIRE(out_context);
  ws_opencl_target_t* target;
  WS_TRY(find_target(device, true, &target));
  *out_context = target->context;
  return WS_OK;
}

void* ws_opencl_entry_point(const char* name) {
#define ENTRY(result, symbol, optional, parameters) {#symbol, offsetof(ws_opencl_api_t, symbol)},
  static const struct {
    const char* symbol;
    size_t offset;
  } entries[] = {WS_OPENCL_FUNCTIONS(ENTRY)};
  void* found = NULL;
  for (size_t i = 0; name && i < WS_COUNT_OF(entries); i++)
    if (strcmp(entries[i].symbol, name) == 0)
      memcpy(&found, (char*)&ws_opencl + entries[i].offset, sizeof found);
  return found;
}

ws_status_t ws_opencl_add_sub_device(ws_device_t* parent, void* id, ws_device_t** out_device) {
  WS_REQUIRE(id && out_device);
  ws_opencl_target_t* whole;
  WS_TRY(find_target(parent, false, &whole));
  ws_opencl_target_t* part = ws_malloc(sizeof *part);
  if (!part) return WS_FAIL_HOST_MEMORY();
  *part = (ws_opencl_target_t){
      .platform = whole->platform, .device = id, .is_unlisted = whole->is_unlisted};
  ws_opencl_describe_target(part);
  const ws_status_t status = ws_device_add(parent->backend, &part->base, out_device);
  if (status) free(part);
  return status;
}

ws_status_t ws_opencl_array_memory(ws_array_t* array, void** out_memory, int64_t* out_offset) {
  WS_REQUIRE(array && out_memory && out_offset);
  ws_opencl_target_t* target;
  WS_TRY(find_target(ws_array_device(array), true, &target));
  ws_memory_t memory;
  WS_TRY(ws_buffer_reach(array->operand.buffer, WS_ACCESS_ESCAPE, &memory));
  *out_memory = memory.handle;
  *out_offset = array->operand.layout.offset;
  return WS_OK;
}

typedef struct loan_t {
  void* memory;
  void (*release)(void* context);
  void* context;
} loan_t;

static void end_loan(void* context) {
  loan_t* loan = context;
  ws_opencl.clReleaseMemObject(loan->memory);
  if (loan->release) loan->release(loan->context);
  free(loan);
}

// Takes over a reference to the loan's memory, even on failure.
static ws_status_t wrap(ws_device_t* device, loan_t given, int64_t offset, int64_t size,
                        ws_array_t** out_array) {
  loan_t* loan = ws_calloc(1, sizeof *loan);
  ws_buffer_t* buffer = NULL;
  ws_status_t status = loan ? ws_buffer_wrap(device, (ws_memory_t){.handle = given.memory},
                                             offset + size, end_loan, loan, &buffer)
                            : WS_FAIL_HOST_MEMORY();
  if (!loan || status) {
    ws_opencl.clReleaseMemObject(given.memory);
    free(loan);
    return status;
  }
  loan->memory = given.memory;
  const ws_layout_t layout = {WS_UINT8, 1, &size, (int64_t[]){1}, offset};
  status = ws_array_wrap(buffer, &layout, false, out_array);
  if (!status) *loan = given;
  ws_buffer_release(buffer);
  return status;
}

ws_status_t ws_opencl_wrap_memory(ws_device_t* device, void* memory, ws_array_t** out_array) {
  WS_REQUIRE(memory && out_array);
  ws_opencl_target_t* target;
  WS_TRY(find_target(device, true, &target));
  void* context = NULL;
  size_t size = 0;
  WS_TRY(WS_OPENCL(clGetMemObjectInfo, memory, WS_CL_MEM_CONTEXT, sizeof context, &context, NULL));
  WS_TRY(WS_OPENCL(clGetMemObjectInfo, memory, WS_CL_MEM_SIZE, sizeof size, &size, NULL));
  if (context != target->context)
    return WS_FAIL(WS_ERROR_VALUE, "the cl_mem is not in the context of %s", device->id);
  WS_TRY(WS_OPENCL(clRetainMemObject, memory));
  return wrap(device, (loan_t){.memory = memory}, 0, (int64_t)size, out_array);
}

// The cl_mem is widened to whole packs, whose other bytes are only ever read.
ws_status_t ws_opencl_wrap_host(ws_device_t* device, void* data, size_t size,
                                void (*release)(void* context), void* context,
                                ws_array_t** out_array) {
  WS_REQUIRE(data && size && size < INT64_MAX / 2 && out_array);
  ws_opencl_target_t* target;
  WS_TRY(find_target(device, true, &target));
  if (target->base.is_gpu)
    return WS_FAIL(WS_ERROR_VALUE, "%s is a GPU, which would only keep a copy", device->id);
  const int64_t offset = (int64_t)((uintptr_t)data % PACK);
  int result;
  void* memory = ws_opencl.clCreateBuffer(
      target->context, WS_CL_MEM_READ_WRITE | WS_CL_MEM_USE_HOST_PTR,
      (size_t)ws_round_up(offset + (int64_t)size, PACK), (char*)data - offset, &result);
  WS_TRY(ws_opencl_check(result, "clCreateBuffer"));
  return wrap(device, (loan_t){memory, release, context}, offset, (int64_t)size, out_array);
}

typedef struct shared_t {
  void *context, *address;
} shared_t;

static void free_shared(void* context) {
  shared_t* shared = context;
  if (shared->address) ws_opencl.clSVMFree(shared->context, shared->address);
  free(shared);
}

// OpenCL keeps a buffer that uses such an address in that very memory.
static ws_status_t allocate_shared(shared_t* shared, size_t size, uint64_t flags,
                                   void** out_memory) {
  if (!shared->address) shared->address = ws_opencl.clSVMAlloc(shared->context, flags, size, 0);
  if (!shared->address)
    return WS_FAIL(WS_ERROR_MEMORY, "cannot allocate %zu bytes of shared virtual memory", size);
  int result;
  *out_memory =
      ws_opencl.clCreateBuffer(shared->context, WS_CL_MEM_READ_WRITE | WS_CL_MEM_USE_HOST_PTR, size,
                               shared->address, &result);
  return ws_opencl_check(result, "clCreateBuffer");
}

ws_status_t ws_opencl_allocate_shared(ws_device_t* device, size_t size, uint64_t flags,
                                      void** out_address, ws_array_t** out_array) {
  WS_REQUIRE(size && size < INT64_MAX / 2 && out_address && out_array);
  ws_opencl_target_t* target;
  WS_TRY(find_target(device, true, &target));
  if (!ws_opencl.clSVMAlloc)
    return WS_FAIL(WS_ERROR_DRIVER, "the OpenCL loader is too old for shared virtual memory");
  shared_t* shared = ws_malloc(sizeof *shared);
  if (!shared) return WS_FAIL_HOST_MEMORY();
  *shared = (shared_t){target->context, NULL};
  const size_t capacity = (size_t)ws_round_up((int64_t)size, WS_BUFFER_ALIGNMENT);
  void* memory = NULL;
  ws_status_t status;
  WS_WITH_ROOM(device, status, allocate_shared(shared, capacity, flags, &memory));
  *out_address = shared->address;
  if (!status)
    status = wrap(device, (loan_t){memory, free_shared, shared}, 0, (int64_t)size, out_array);
  if (status) free_shared(shared);
  return status;
}

typedef struct map_t {
  void* address;
  size_t size;
  uint64_t flags;
} map_t;

static ws_status_t map_shared(ws_target_t* target, void* queue, void* const* values) {
  (void)target;
  const map_t* map = values[1];
  return map->flags ? WS_OPENCL(clEnqueueSVMMap, queue, false, map->flags, map->address, map->size,
                                0, NULL, NULL)
                    : WS_OPENCL(clEnqueueSVMUnmap, queue, map->address, 0, NULL, NULL);
}

ws_status_t ws_opencl_map_shared(ws_array_t* array, void* address, uint64_t flags) {
  WS_REQUIRE(array && address && ws_opencl.clSVMAlloc);
  ws_opencl_target_t* target;
  WS_TRY(find_target(ws_array_device(array), true, &target));
  const map_t map = {address, (size_t)ws_layout_bytes(&array->operand.layout), flags};
  const ws_argument_t arguments[] = {ws_argument_write(array->operand.buffer, 0),
                                     ws_argument_bytes(&map, sizeof map)};
  return map.size ? ws_submit_call(ws_array_device(array), "map", map_shared, 2, arguments) : WS_OK;
}

static ws_status_t copy_async(ws_array_t* array, ws_direction_t direction, void* data) {
  WS_REQUIRE(array);
  const ws_operand_t* operand = &array->operand;
  ws_opencl_target_t* target;
  WS_TRY(find_target(ws_array_device(array), true, &target));
  if (direction == WS_UPLOAD) WS_TRY(ws_array_check_writable(array));
  if (!ws_layout_is_contiguous(&operand->layout, WS_ROW_MAJOR))
    return WS_FAIL(WS_ERROR_VALUE, "the array must be row-major and contiguous; pass a copy");
  const int64_t size = ws_layout_bytes(&operand->layout);
  if (!size) return WS_OK;
  WS_REQUIRE(data);
  ws_buffer_t* host;
  WS_TRY(ws_buffer_wrap(ws_array_device(array), (ws_memory_t){.handle = data}, size, NULL, NULL,
                        &host));
  ws_blocking_begin();  // a driver may stage the bytes during the call
  const ws_status_t status =
      ws_submit_pinned_copy(direction, operand->buffer, operand->layout.offset, host, data, size);
  ws_blocking_end();
  ws_buffer_release(host);
  return status;
}

ws_status_t ws_opencl_write_async(ws_array_t* array, const void* data) {
  return copy_async(array, WS_UPLOAD, (void*)data);
}

ws_status_t ws_opencl_read_async(ws_array_t* array, void* data) {
  return copy_async(array, WS_DOWNLOAD, data);
}

ws_status_t ws_opencl_image_create(ws_array_t* array, const ws_texture_desc_t* desc,
                                   const ws_opencl_image_desc_t* image,
                                   ws_texture_t** out_texture) {
  WS_REQUIRE(array);
  ws_opencl_target_t* target;
  WS_TRY(find_target(ws_array_device(array), true, &target));
  ws_texture_format_t format = {0};
  WS_TRY(ws_desc_read(image, sizeof format.image, &format.image));
  return ws_texture_from_array(array, desc, &format, out_texture);
}
