// Transfers between arrays and host memory, of any two layouts. The driver moves only contiguous
// bytes: the host rearranges its own side, and a kernel closes the gaps of a view on the device.
#include "array/call.h"
#include "base/hooks.h"
#include "base/system.h"
#include "layout/host_copy.h"
#include "layout/overlap.h"
#include "runtime/submit.h"

// The most that is staged at once, on the host or on the device.
enum { PIECE_BYTES = 16 << 20 };

typedef struct transfer_t {
  bool is_upload;
  char* host;
  char* staging;  // allocated on first use
  size_t staging_size;
} transfer_t;

static bool has_same_strides(const ws_layout_t* a, const ws_layout_t* b) {
  ws_layout_t moved = *a;
  moved.offset = b->offset;
  return ws_layout_coincides(&moved, b);
}

// `data` has the strides of `device`, packed.
static ws_status_t move_packed(bool is_upload, const ws_operand_t* device,
                               const ws_layout_t* packed, char* data) {
  const int64_t bytes = ws_layout_bytes(packed);
  if (has_same_strides(packed, &device->layout))
    return is_upload ? ws_submit_upload(device->buffer, device->layout.offset, data, bytes)
                     : ws_submit_download(data, device->buffer, device->layout.offset, bytes);
  ws_operand_t scratch = {.layout = *packed};
  WS_TRY(ws_buffer_allocate(device->buffer->device, bytes, &scratch.buffer));
  ws_status_t status = is_upload ? ws_submit_upload(scratch.buffer, 0, data, bytes)
                                 : ws_elementwise_copy(&scratch, device);
  if (!status)
    status = is_upload ? ws_elementwise_copy(device, &scratch)
                       : ws_submit_download(data, scratch.buffer, 0, bytes);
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
  if (host_is_packed)
    return move_packed(transfer->is_upload, device, &packed, transfer->host + host->offset);

  if (!transfer->staging && !(transfer->staging = ws_pages_allocate(transfer->staging_size)))
    return WS_FAIL_HOST_MEMORY();
  if (transfer->is_upload) ws_host_copy(transfer->staging, &packed, transfer->host, host);
  WS_TRY(move_packed(transfer->is_upload, device, &packed, transfer->staging));
  if (!transfer->is_upload) ws_host_copy(transfer->host, host, transfer->staging, &packed);
  return WS_OK;
}

static ws_status_t transfer_array(const ws_array_t* array, bool is_upload, void* data,
                                  const int64_t* strides) {
  const ws_operand_t* device = &array->operand;
  const int64_t bytes = ws_layout_bytes(&device->layout);
  if (!bytes) return WS_OK;
  WS_REQUIRE(data);
  ws_axes_t axes;
  ws_layout_t host = ws_layout_in(&axes, device->layout.dtype, 0);
  for (int axis = 0; axis < device->layout.ndim; axis++)
    ws_layout_add_axis(&host, device->layout.shape[axis], strides ? strides[axis] : 0);
  if (!strides) ws_layout_pack(&host, WS_ROW_MAJOR);
  if (!is_upload && ws_layout_repeats(&host))
    return WS_FAIL(WS_ERROR_VALUE, "cannot download into host memory that has a stride of zero");

  transfer_t transfer = {is_upload, data, NULL, (size_t)WS_MIN(bytes, PIECE_BYTES)};
  ws_status_t status = WS_OK;
  ws_blocking_begin();
  if (!device->buffer->device->backend->is_host)
    status = move(&transfer, device, &host);
  else if (is_upload)
    ws_host_copy(device->buffer->memory.handle, &device->layout, data, &host);
  else
    ws_host_copy(data, &host, device->buffer->memory.handle, &device->layout);
  ws_pages_free(transfer.staging, transfer.staging_size);
  ws_blocking_end();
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
                           given.order == WS_KEEP_ORDER && !strides ? WS_ROW_MAJOR : given.order,
                           &array));
  return ws_array_finish(ws_array_set(array, data, strides), array, out_array);
}

ws_status_t ws_array_item(const ws_array_t* array, ws_value_t* out_value) {
  WS_REQUIRE(array && out_value);
  if (ws_array_size(array) != 1)
    return WS_FAIL(WS_ERROR_VALUE,
                   "only an array of one element converts to a number, not one of shape %s",
                   WS_SHAPE_TEXT(&array->operand.layout));
  char element[WS_MAX_NUMBER_SIZE];
  WS_TRY(ws_array_get(array, element, NULL));
  *out_value = ws_value_typed(ws_array_dtype(array), element);
  return WS_OK;
}
