// Arrays as raw memory.
#include "warpsmith/address.h"

#include <inttypes.h>
#include <stdlib.h>

#include "array/basics/array.h"
#include "runtime/memory/foreign.h"
#include "warpsmith/foreign.h"

// A layout with the bytes that it reaches, counted from its first element.
typedef struct overlay_t {
  ws_layout_t layout;
  ws_axes_t axes;
  int64_t low, high;
} overlay_t;

static ws_status_t read_overlay(const ws_array_desc_t* desc, const int64_t* strides,
                                overlay_t* overlay) {
  ws_layout_t* layout = &overlay->layout;
  *layout = ws_layout_in(&overlay->axes, desc->dtype ? desc->dtype : WS_FLOAT64, 0);
  WS_TRY(ws_shape_check(desc->ndim, desc->shape, layout->dtype));
  for (int axis = 0; axis < desc->ndim; axis++)
    ws_layout_add_axis(layout, desc->shape[axis], strides ? strides[axis] : 0);
  if (!strides) ws_layout_pack(layout, desc->order >= WS_KEEP_ORDER ? WS_ROW_MAJOR : desc->order);
  overlay->low = 0;
  overlay->high = ws_layout_size(layout) ? layout->dtype->size : 0;
  for (int axis = 0; axis < layout->ndim && overlay->high; axis++) {
    int64_t reach, span, *end = layout->strides[axis] < 0 ? &overlay->low : &overlay->high;
    if (__builtin_mul_overflow(layout->strides[axis], layout->shape[axis] - 1, &reach) ||
        __builtin_add_overflow(*end, reach, end) ||
        __builtin_sub_overflow(overlay->high, overlay->low, &span) || span > INT64_MAX / 2)
      return WS_FAIL(WS_ERROR_VALUE, "shape %s with strides %s spans too many bytes",
                     WS_SHAPE_TEXT(layout), ws_tuple_text(layout->ndim, layout->strides).text);
  }
  return WS_OK;
}

static ws_status_t place(overlay_t* overlay, ws_buffer_t* buffer, int64_t offset, bool is_read_only,
                         ws_array_t** out_array) {
  ws_layout_t* layout = &overlay->layout;
  if (offset < -overlay->low || offset > buffer->size - overlay->high)
    return WS_FAIL(WS_ERROR_VALUE,
                   "%" PRId64 " bytes at offset %" PRId64 " do not fit an allocation of %" PRId64
                   " bytes",
                   overlay->high - overlay->low, offset, (int64_t)buffer->size);
  layout->offset = offset;
  return ws_array_wrap(buffer, layout, is_read_only || ws_layout_repeats(layout), out_array);
}

static ws_status_t check_addresses(const ws_device_t* device) {
  return device->backend->has_addresses
             ? WS_OK
             : WS_FAIL(WS_ERROR_VALUE, "memory on %s has no addresses", device->id);
}

ws_status_t ws_array_address(ws_array_t* array, uint64_t* out_address) {
  WS_REQUIRE(array && out_address);
  ws_buffer_t* buffer = array->operand.buffer;
  WS_TRY(check_addresses(buffer->device));
  ws_memory_t memory;
  WS_TRY(ws_buffer_reach(buffer, WS_ACCESS_ESCAPE, &memory));
  *out_address = memory.address + (uint64_t)array->operand.layout.offset;
  return WS_OK;
}

ws_status_t ws_array_allocation(ws_array_t* array, ws_array_t** out_bytes, int64_t* out_offset) {
  WS_REQUIRE(array && out_bytes && out_offset);
  ws_axes_t axes;
  ws_layout_t bytes = ws_layout_in(&axes, WS_UINT8, 0);
  ws_layout_add_axis(&bytes, array->operand.buffer->size, 1);
  *out_offset = array->operand.layout.offset;
  return ws_array_view(array, &bytes, out_bytes);
}

ws_status_t ws_array_overlay(ws_array_t* array, int64_t offset, const ws_array_desc_t* desc,
                             const int64_t* strides, ws_array_t** out_array) {
  WS_REQUIRE(array && out_array);
  const ws_operand_t* operand = &array->operand;
  ws_array_desc_t given;
  overlay_t overlay;
  WS_TRY(ws_array_desc_read(desc, operand->buffer->device, operand->layout.dtype, &given));
  WS_TRY(read_overlay(&given, strides, &overlay));
  if (__builtin_add_overflow(offset, operand->layout.offset, &offset)) offset = INT64_MAX;
  return place(&overlay, operand->buffer, offset, operand->is_read_only, out_array);
}

static ws_status_t read_addressed(const ws_array_desc_t* desc, const int64_t* strides,
                                  overlay_t* overlay, ws_device_t** out_device) {
  ws_array_desc_t given;
  WS_TRY(ws_array_desc_read(desc, NULL, NULL, &given));
  WS_TRY(ws_device_or_current(given.device, out_device));
  WS_TRY(check_addresses(*out_device));
  WS_TRY(ws_device_open(*out_device));
  return read_overlay(&given, strides, overlay);
}

ws_status_t ws_array_at_address(uint64_t address, const ws_array_desc_t* desc,
                                const int64_t* strides, ws_array_t** out_array) {
  WS_REQUIRE(out_array);
  ws_device_t* device;
  overlay_t overlay;
  WS_TRY(read_addressed(desc, strides, &overlay, &device));
  ws_buffer_t* buffer;
  int64_t offset;
  WS_TRY(ws_buffer_find(device, address, &buffer));
  const ws_status_t status =
      buffer && !buffer->is_borrowed && ws_buffer_locate(buffer, address, &offset)
          ? place(&overlay, buffer, offset, false, out_array)
          : WS_FAIL(WS_ERROR_NOT_FOUND, "no live allocation on %s holds the address 0x%" PRIx64,
                    device->id, address);
  ws_buffer_release(buffer);
  return status;
}

// Until the wrapping has succeeded, there is nothing to give back.
typedef struct loan_t {
  void (*release)(void* context);
  void* context;
} loan_t;

static void end_loan(void* context) {
  loan_t* loan = context;
  if (loan->release) loan->release(loan->context);
  free(loan);
}

static ws_status_t wrap(ws_device_t* device, overlay_t* overlay, const ws_foreign_desc_t* foreign,
                        ws_array_t** out_array) {
  const uint64_t address = (uintptr_t)foreign->data;
  const uint64_t start = (address + (uint64_t)overlay->low) & -(uint64_t)WS_BUFFER_ALIGNMENT;
  if (!start || start > address)
    return WS_FAIL(WS_ERROR_VALUE, "there is no memory at the address 0x%" PRIx64, address);
  loan_t* loan = foreign->release ? ws_calloc(1, sizeof *loan) : NULL;
  if (foreign->release && !loan) return WS_FAIL_HOST_MEMORY();
  ws_buffer_t* buffer;
  ws_memory_t memory = {.address = start};
  const int64_t offset = (int64_t)(address - start);
  ws_status_t status =
      ws_buffer_wrap(device, memory, offset + overlay->high, loan ? end_loan : NULL, loan, &buffer);
  if (status) {
    free(loan);
    return status;
  }
  status = ws_buffer_reach(buffer, WS_ACCESS_ESCAPE, &memory);
  if (!status && foreign->stream)
    status = ws_buffer_take_over(buffer, ws_foreign_queue(foreign->stream));
  if (!status) status = place(overlay, buffer, offset, foreign->is_read_only, out_array);
  if (!status && loan) *loan = (loan_t){foreign->release, foreign->context};
  ws_buffer_release(buffer);
  return status;
}

ws_status_t ws_array_borrow(uint64_t address, const ws_array_desc_t* desc, const int64_t* strides,
                            ws_array_t** out_array) {
  WS_REQUIRE(out_array);
  ws_device_t* device;
  overlay_t overlay;
  WS_TRY(read_addressed(desc, strides, &overlay, &device));
  return wrap(device, &overlay,
              &(ws_foreign_desc_t){.data = (ws_memory_t){.address = address}.handle}, out_array);
}

ws_status_t ws_array_from_foreign(const ws_array_desc_t* desc, const ws_foreign_desc_t* foreign,
                                  ws_array_t** out_array) {
  WS_REQUIRE(foreign && out_array);
  ws_foreign_desc_t given;
  ws_device_t* device;
  overlay_t overlay;
  WS_TRY(ws_desc_read(foreign, sizeof given, &given));
  WS_TRY(read_addressed(desc, given.strides, &overlay, &device));
  if (overlay.high) return wrap(device, &overlay, &given, out_array);
  WS_TRY(ws_array_allocate(device, &overlay.layout, WS_ROW_MAJOR, out_array));
  if (given.release) given.release(given.context);
  return WS_OK;
}

ws_status_t ws_array_hand_over(ws_array_t* array, intptr_t stream) {
  WS_REQUIRE(array);
  ws_buffer_t* buffer = array->operand.buffer;
  WS_TRY(check_addresses(buffer->device));
  ws_memory_t memory;
  return ws_buffer_hand_over(buffer, stream, &memory);
}

ws_status_t ws_array_take_over(ws_array_t* array, intptr_t stream) {
  WS_REQUIRE(array);
  WS_TRY(check_addresses(array->operand.buffer->device));
  return stream ? ws_buffer_take_over(array->operand.buffer, ws_foreign_queue(stream)) : WS_OK;
}
