// Transfers between arrays and host memory, of any two layouts. The driver moves only contiguous
// bytes: the host rearranges its own side, and a kernel closes the gaps of a view on the device.
#include "array/basics/transfer.h"

#include "array/basics/call.h"
#include "base/hooks.h"
#include "base/os/system.h"
#include "layout/host_copy.h"
#include "layout/overlap.h"
#include "runtime/device/current.h"
#include "runtime/memory/pinned.h"
#include "runtime/profile/trace.h"
#include "runtime/queue/stream.h"
#include "runtime/replay/recording.h"
#include "warpsmith/transfer.h"

// The most that is staged at once, on the host or on the device.
enum { PIECE_BYTES = 16 << 20 };

typedef struct transfer_t {
  bool is_upload;
  char* host;
  ws_buffer_t* pinned;  // if set, it holds `host`, and nothing waits for the copy
  char* staging;        // allocated on first use
  size_t staging_size;
} transfer_t;

static bool has_same_strides(const ws_layout_t* a, const ws_layout_t* b) {
  ws_layout_t moved = *a;
  moved.offset = b->offset;
  return ws_layout_coincides(&moved, b);
}

static ws_status_t move_bytes(const transfer_t* transfer, ws_buffer_t* buffer, int64_t offset,
                              char* data, int64_t size) {
  if (transfer->pinned)
    return ws_submit_pinned_copy(transfer->is_upload ? WS_UPLOAD : WS_DOWNLOAD, buffer, offset,
                                 transfer->pinned, data, size);
  return transfer->is_upload ? ws_submit_upload(buffer, offset, data, size)
                             : ws_submit_download(data, buffer, offset, size);
}

// A cpu array may lie over the very host memory that it is copied from or to.
static bool overlaps_host(const ws_operand_t* operand, const char* data, const ws_layout_t* host) {
  ws_layout_t moved = *host;
  int64_t start;
  if (!operand->buffer->device->backend->is_host ||
      !ws_buffer_locate(operand->buffer, (uintptr_t)data, &start))
    return false;
  moved.offset += start;
  return ws_layout_overlaps(&moved, &operand->layout);
}

// `data` has the contiguous layout `packed`.
static ws_status_t move_packed(const transfer_t* transfer, const ws_operand_t* device,
                               const ws_layout_t* packed, char* data) {
  const int64_t bytes = ws_layout_bytes(packed);
  if (has_same_strides(packed, &device->layout) && !overlaps_host(device, data, packed))
    return move_bytes(transfer, device->buffer, device->layout.offset, data, bytes);
  ws_operand_t scratch = {.layout = *packed};
  WS_TRY(ws_buffer_allocate(device->buffer->device, bytes, &scratch.buffer));
  ws_status_t status = transfer->is_upload ? WS_OK : ws_elementwise_copy(&scratch, device);
  if (!status) status = move_bytes(transfer, scratch.buffer, 0, data, bytes);
  if (!status && transfer->is_upload) status = ws_elementwise_copy(device, &scratch);
  ws_buffer_release(scratch.buffer);
  return status;
}

static ws_status_t move(transfer_t* transfer, const ws_operand_t* device, const ws_layout_t* host);

// Cuts along the device's slowest axis, so that the pieces of a contiguous array are contiguous.
static ws_status_t move_in_pieces(transfer_t* transfer, const ws_operand_t* device,
                                  const ws_layout_t* packed, const ws_layout_t* host) {
  int axis = 0;
  for (int i = 1; i < packed->ndim; i++)
    if (packed->shape[i] > 1 &&
        (packed->shape[axis] == 1 || packed->strides[i] > packed->strides[axis]))
      axis = i;
  ws_axes_t axes;
  ws_operand_t device_piece = {.buffer = device->buffer,
                               .layout = ws_layout_copy(&device->layout, &axes)};
  ws_layout_t host_piece = *host;
  host_piece.shape = axes.shape;
  const int64_t extent = host->shape[axis], step = WS_MAX(PIECE_BYTES / packed->strides[axis], 1);
  for (int64_t start = 0; start < extent; start += step) {
    axes.shape[axis] = WS_MIN(step, extent - start);
    device_piece.layout.offset = device->layout.offset + start * device->layout.strides[axis];
    host_piece.offset = host->offset + start * host->strides[axis];
    WS_TRY(move(transfer, &device_piece, &host_piece));
  }
  return WS_OK;
}

static ws_status_t move(transfer_t* transfer, const ws_operand_t* device, const ws_layout_t* host) {
  ws_axes_t axes;
  ws_layout_t packed = ws_layout_copy(&device->layout, &axes);
  packed.offset = 0;
  ws_layout_pack(&packed, WS_KEEP_ORDER);
  const bool host_is_packed = has_same_strides(host, &packed);
  if (ws_layout_bytes(&packed) > PIECE_BYTES &&
      !(host_is_packed && has_same_strides(&device->layout, &packed)))
    return move_in_pieces(transfer, device, &packed, host);
  if (host_is_packed) return move_packed(transfer, device, &packed, transfer->host + host->offset);

  if (!transfer->staging && !(transfer->staging = ws_pages_allocate(transfer->staging_size)))
    return WS_FAIL_HOST_MEMORY();
  if (transfer->is_upload) ws_host_copy(transfer->staging, &packed, transfer->host, host);
  WS_TRY(move_packed(transfer, device, &packed, transfer->staging));
  if (!transfer->is_upload) ws_host_copy(transfer->host, host, transfer->staging, &packed);
  return WS_OK;
}

static ws_layout_t host_layout(const ws_array_t* array, const int64_t* strides, ws_axes_t* axes) {
  const ws_layout_t* layout = &array->operand.layout;
  ws_layout_t host = ws_layout_in(axes, layout->dtype, 0);
  for (int axis = 0; axis < layout->ndim; axis++)
    ws_layout_add_axis(&host, layout->shape[axis], strides ? strides[axis] : 0);
  if (!strides) ws_layout_pack(&host, WS_ROW_MAJOR);
  return host;
}

// The host's own arrays need no command: one pass rearranges the bytes and moves them.
static ws_status_t move_on_host(transfer_t* transfer, const ws_operand_t* operand,
                                const ws_layout_t* host) {
  ws_memory_t memory;
  WS_TRY(ws_buffer_reach(operand->buffer, transfer->is_upload ? WS_ACCESS_WRITE : WS_ACCESS_READ,
                         &memory));
  ws_timing_t timing;
  const bool is_traced = ws_is_tracing();
  if (is_traced) {
    timing = (ws_timing_t){
        .entry = {.kind = WS_TRACE_COPY,
                  .name = ws_direction_names[transfer->is_upload ? WS_UPLOAD : WS_DOWNLOAD],
                  .device = operand->buffer->device,
                  .bytes = ws_layout_bytes(host)}};
    ws_timing_begin(&timing, NULL);
  }
  if (transfer->is_upload)
    ws_host_copy(memory.handle, &operand->layout, transfer->host, host);
  else
    ws_host_copy(transfer->host, host, memory.handle, &operand->layout);
  if (is_traced) ws_timing_end(&timing, NULL);
  return transfer->is_upload ? WS_OK : ws_stream_settle(ws_stream_current(operand->buffer->device));
}

static ws_status_t transfer_array(const ws_array_t* array, bool is_upload, void* data,
                                  const int64_t* strides);

static ws_status_t transfer_through_copy(const ws_array_t* array, bool is_upload, void* data,
                                         const int64_t* strides) {
  ws_array_t* copy;
  WS_TRY(ws_array_allocate(ws_array_device(array), &array->operand.layout, WS_KEEP_ORDER, &copy));
  ws_status_t status = is_upload ? WS_OK : ws_elementwise_copy(&copy->operand, &array->operand);
  if (!status) status = transfer_array(copy, is_upload, data, strides);
  if (!status && is_upload) status = ws_elementwise_copy(&array->operand, &copy->operand);
  ws_array_release(copy);
  return status;
}

static ws_status_t transfer_array(const ws_array_t* array, bool is_upload, void* data,
                                  const int64_t* strides) {
  const ws_operand_t* operand = &array->operand;
  ws_device_t* device = operand->buffer->device;
  const int64_t bytes = ws_layout_bytes(&operand->layout);
  if (!bytes) return WS_OK;
  WS_REQUIRE(data);
  ws_axes_t axes;
  const ws_layout_t host = host_layout(array, strides, &axes);
  if (!is_upload && ws_layout_repeats(&host))
    return WS_FAIL(WS_ERROR_VALUE, "cannot download into host memory that has a stride of zero");

  if (overlaps_host(operand, data, &host))
    return transfer_through_copy(array, is_upload, data, strides);
  transfer_t transfer = {is_upload, data, .staging_size = (size_t)WS_MIN(bytes, PIECE_BYTES)};
  ws_blocking_begin();
  const ws_status_t status = (device->backend->is_host && !ws_is_recording() ? move_on_host : move)(
      &transfer, operand, &host);
  ws_pages_free(transfer.staging, transfer.staging_size);
  ws_blocking_end();
  return status;
}

static ws_status_t transfer_async(const ws_array_t* array, bool is_upload, void* data,
                                  const int64_t* strides) {
  ws_device_t* device = ws_array_device(array);
  const int64_t bytes = ws_layout_bytes(&array->operand.layout);
  if (!bytes) return WS_OK;
  ws_axes_t axes;
  const ws_layout_t host = host_layout(array, strides, &axes);
  if (!ws_layout_is_contiguous(&host, WS_KEEP_ORDER))
    return WS_FAIL(WS_ERROR_VALUE,
                   "an asynchronous copy needs contiguous host memory, not shape %s with strides "
                   "%s; use set or get",
                   WS_SHAPE_TEXT(&host), ws_tuple_text(host.ndim, host.strides).text);
  const transfer_t transfer = {is_upload, data, .pinned = ws_pinned_find(device, data, bytes)};
  if (!transfer.pinned)
    return WS_FAIL(WS_ERROR_VALUE,
                   "an asynchronous copy needs host memory that is pinned for %s; make it with "
                   "pinned_empty on that device, or use set or get",
                   device->id);
  const ws_status_t status = move_packed(&transfer, &array->operand, &host, data);
  ws_buffer_release(transfer.pinned);
  return status;
}

ws_status_t ws_array_set_async(ws_array_t* array, const void* data, const int64_t* strides) {
  WS_REQUIRE(array);
  WS_TRY(ws_array_check_writable(array));
  return transfer_async(array, true, (void*)data, strides);
}

ws_status_t ws_array_get_async(const ws_array_t* array, void* data, const int64_t* strides) {
  WS_REQUIRE(array);
  return transfer_async(array, false, data, strides);
}

// One of the two is the host's own array.
static ws_status_t move_across(const ws_array_t* array, bool is_upload, const ws_array_t* host) {
  ws_memory_t memory;
  WS_TRY(
      ws_buffer_reach(host->operand.buffer, is_upload ? WS_ACCESS_READ : WS_ACCESS_WRITE, &memory));
  return transfer_array(array, is_upload, (char*)memory.handle + host->operand.layout.offset,
                        ws_array_strides(host));
}

// The two are contiguous and have the same strides.
static ws_status_t relay(const ws_operand_t* to, const ws_operand_t* from) {
  const int64_t bytes = ws_layout_bytes(&to->layout), piece = WS_MIN(bytes, PIECE_BYTES);
  void* staging = ws_pages_allocate((size_t)piece);
  ws_status_t status = staging ? WS_OK : WS_FAIL_HOST_MEMORY();
  for (int64_t done = 0; done < bytes && !status; done += piece) {
    const int64_t size = WS_MIN(piece, bytes - done);
    status = ws_submit_download(staging, from->buffer, from->layout.offset + done, size);
    if (!status) status = ws_submit_upload(to->buffer, to->layout.offset + done, staging, size);
  }
  ws_pages_free(staging, (size_t)piece);
  return status;
}

ws_status_t ws_array_copy_across(ws_array_t* to, const ws_array_t* from) {
  ws_device_t *source = ws_array_device(from), *target = ws_array_device(to);
  if (!ws_array_size(to)) return WS_OK;
  if (ws_is_recording())
    return WS_FAIL(WS_ERROR_VALUE,
                   "a recording holds one device's work, so it cannot copy from %s to %s; move the "
                   "array before recording",
                   source->id, target->id);
  if (source->backend->is_host) return move_across(to, true, from);
  if (target->backend->is_host) return move_across(from, false, to);
  if (has_same_strides(&from->operand.layout, &to->operand.layout))
    return relay(&to->operand, &from->operand);
  ws_operand_t packed = {.layout = to->operand.layout};
  packed.layout.offset = 0;
  WS_TRY(ws_buffer_allocate(source, ws_layout_bytes(&packed.layout), &packed.buffer));
  ws_status_t status = ws_elementwise_copy(&packed, &from->operand);
  if (!status) status = relay(&to->operand, &packed);
  ws_buffer_release(packed.buffer);
  return status;
}

ws_status_t ws_array_set(ws_array_t* array, const void* data, const int64_t* strides) {
  WS_REQUIRE(array);
  WS_TRY(ws_array_check_writable(array));
  return transfer_array(array, true, (void*)data, strides);
}

ws_status_t ws_array_get(const ws_array_t* array, void* data, const int64_t* strides) {
  WS_REQUIRE(array);
  return transfer_array(array, false, data, strides);
}

ws_status_t ws_array_from_host(const ws_array_desc_t* desc, const void* data,
                               const int64_t* strides, ws_array_t** out_array) {
  WS_REQUIRE(out_array);
  ws_array_desc_t given;
  WS_TRY(ws_array_desc_read(desc, NULL, NULL, &given));
  const ws_layout_t host = {given.dtype, given.ndim, (int64_t*)given.shape, (int64_t*)strides, 0};
  ws_array_t* array;
  WS_TRY(ws_array_allocate(given.device, &host,
                           given.order >= WS_KEEP_ORDER && !strides
                               ? WS_ROW_MAJOR
                               : ws_order_following(&host, given.order),
                           &array));
  return ws_array_finish(ws_array_set(array, data, strides), array, out_array);
}

ws_status_t ws_array_item(const ws_array_t* array, ws_value_t* out_value) {
  WS_REQUIRE(array && out_value);
  WS_TRY(ws_dtype_check_number("reading one number", ws_array_dtype(array)));
  if (ws_array_size(array) != 1)
    return WS_FAIL(WS_ERROR_VALUE,
                   "only an array of one element converts to a number, not one of shape %s",
                   WS_SHAPE_TEXT(&array->operand.layout));
  char element[WS_MAX_NUMBER_SIZE];
  WS_TRY(ws_array_get(array, element, NULL));
  *out_value = ws_value_typed(ws_array_dtype(array), element);
  return WS_OK;
}
