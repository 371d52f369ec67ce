// Loading and saving .npy files.
#include "warpsmith/npy.h"

#include <inttypes.h>
#include <string.h>

#include "array/basics/array.h"
#include "array/io/npy_header.h"
#include "base/hooks.h"
#include "base/os/file.h"
#include "base/os/system.h"

enum { MAX_HEADER = 8 << 20, PIECE_BYTES = 64 << 20 };

#define REFUSE_FILE(file, format, ...) \
  WS_FAIL(WS_ERROR_VALUE, "'%s' " format, (file)->path, __VA_ARGS__)

static ws_status_t fail_cut_short(const ws_file_t* file, const char* part, uint64_t has,
                                  uint64_t needs) {
  return REFUSE_FILE(file, "is cut short: it has %" PRIu64 " of the %" PRIu64 " bytes of its %s",
                     has, needs, part);
}

static ws_status_t read_exactly(ws_file_t* file, const char* part, void* data, size_t size) {
  size_t done;
  WS_TRY(ws_file_read(file, data, size, &done));
  return done == size ? WS_OK : fail_cut_short(file, part, done, size);
}

// Also counts the bytes before the data.
static ws_status_t read_header(ws_file_t* file, ws_text_t* header, int* out_version,
                               uint64_t* out_offset) {
  char start[WS_NPY_MAGIC_SIZE + 2] = {0};
  size_t size;
  WS_TRY(ws_file_read(file, start, sizeof start, &size));
  if (memcmp(start, "PK", 2) == 0)
    return REFUSE_FILE(file, "is %s; save one of its arrays as a .npy file", "a .npz archive");
  if (!size || memcmp(start, WS_NPY_MAGIC, WS_MIN(size, (size_t)WS_NPY_MAGIC_SIZE)) != 0)
    return REFUSE_FILE(file, "is not a .npy file: it %s",
                       size ? "does not start as one" : "is empty");
  if (size < sizeof start) return fail_cut_short(file, "mark and version", size, sizeof start);
  const int version = *out_version = (unsigned char)start[WS_NPY_MAGIC_SIZE];
  if (version < 1 || version > 3)
    return REFUSE_FILE(file, "has format version %d; versions 1 to 3 can be read", version);
  uint32_t length = 0;
  const size_t length_size = version == 1 ? 2 : 4;
  WS_TRY(read_exactly(file, "header's length", &length, length_size));
  if (length > MAX_HEADER)
    return REFUSE_FILE(file, "has a header of %" PRIu32 " bytes; the limit is %d", length,
                       MAX_HEADER);
  char* text = ws_text_extend(header, length);
  *out_offset = sizeof start + length_size + length;
  return text ? read_exactly(file, "header", text, length) : WS_FAIL_HOST_MEMORY();
}

static void reverse(char* number, size_t width) {
  for (size_t i = 0; i < width / 2; i++) {
    const char kept = number[i];
    number[i] = number[width - 1 - i];
    number[width - 1 - i] = kept;
  }
}

// See ws_npy_header_parse for `swaps`.
static void swap_bytes(char* data, size_t size, const ws_text_t* swaps) {
  size_t first = 0;
  while (first < swaps->size && !swaps->data[first]) first++;
  for (size_t element = 0; element < size && first < swaps->size; element += swaps->size)
    for (size_t at = first; at < swaps->size; at += (size_t)WS_MAX(swaps->data[at], 1))
      reverse(data + element + at, (size_t)swaps->data[at]);
}

typedef struct transfer_t {
  ws_file_t* file;
  const ws_text_t* swaps;  // NULL when saving
  uint64_t done, total;    // bytes of data
  char* staging;
} transfer_t;

static ws_status_t move_piece(transfer_t* transfer, ws_array_t* piece, const int64_t* strides) {
  const size_t size = (size_t)ws_layout_bytes(&piece->operand.layout);
  if (!transfer->swaps) {
    WS_TRY(ws_array_get(piece, transfer->staging, strides));
    return ws_file_write(transfer->file, transfer->staging, size);
  }
  size_t count;
  WS_TRY(ws_file_read(transfer->file, transfer->staging, size, &count));
  transfer->done += count;
  if (count < size) return fail_cut_short(transfer->file, "data", transfer->done, transfer->total);
  swap_bytes(transfer->staging, size, transfer->swaps);
  return ws_array_set(piece, transfer->staging, strides);
}

// `stored` is the layout in the file, which is cut along its slowest axis: so the host holds only a
// part of a large array at once.
static ws_status_t move_data(transfer_t transfer, ws_array_t* array, const ws_layout_t* stored) {
  if (!(transfer.total = (uint64_t)ws_layout_bytes(stored))) return WS_OK;
  int axis = -1;
  for (int i = 0; i < stored->ndim; i++)
    if (stored->shape[i] > 1 && (axis < 0 || stored->strides[i] > stored->strides[axis])) axis = i;
  const int64_t extent = axis < 0 ? 1 : stored->shape[axis];
  const int64_t slice = (int64_t)transfer.total / extent,
                step = WS_MIN(WS_MAX(PIECE_BYTES / slice, 1), extent);
  transfer.staging = ws_pages_allocate((size_t)(step * slice));
  ws_status_t status = transfer.staging ? WS_OK : WS_FAIL_HOST_MEMORY();
  for (int64_t start = 0; start < extent && !status; start += step) {
    ws_axes_t axes;
    ws_layout_t part = ws_layout_copy(&array->operand.layout, &axes);
    if (axis >= 0) {
      part.shape[axis] = WS_MIN(step, extent - start);
      part.offset += start * part.strides[axis];
    }
    ws_array_t* piece = NULL;
    status = ws_array_wrap(array->operand.buffer, &part, false, &piece);
    if (!status) status = move_piece(&transfer, piece, stored->strides);
    ws_array_release(piece);
  }
  ws_pages_free(transfer.staging, (size_t)(step * slice));
  return status;
}

static ws_status_t load_data(ws_file_t* file, uint64_t offset, const ws_layout_t* stored,
                             const ws_text_t* swaps, ws_device_t* device, ws_array_t** out_array) {
  const uint64_t size = (uint64_t)ws_layout_bytes(stored);
  ws_file_info_t info;  // a damaged shape must not make us allocate what the file does not hold
  if (ws_file_info(file->path, &info) && info.is_regular && info.size - offset < size)
    return fail_cut_short(file, "data", info.size - offset, size);
  ws_array_t* array;
  WS_TRY(ws_array_allocate(device, stored, WS_ROW_MAJOR, &array));
  return ws_array_finish(move_data((transfer_t){.file = file, .swaps = swaps}, array, stored),
                         array, out_array);
}

static ws_status_t load(const char* path, ws_device_t* device, ws_array_t** out_array) {
  ws_file_t file;
  WS_TRY(ws_file_open(path, &file));
  ws_text_t header = {0}, swaps = {0};
  ws_axes_t axes;
  ws_layout_t layout = ws_layout_in(&axes, NULL, 0);
  uint64_t offset = 0;
  int version = 0;
  ws_status_t status = read_header(&file, &header, &version, &offset);
  if (!status && (status = ws_npy_header_parse(header.data, version, &layout, &swaps)))
    ws_error_set("'%s'%s %s", path, status == WS_ERROR_MEMORY ? ":" : "", ws_last_error());
  if (!status) status = load_data(&file, offset, &layout, &swaps, device, out_array);
  ws_text_free(&header);
  ws_text_free(&swaps);
  ws_file_close(&file);
  return status;
}

ws_status_t ws_npy_load(const char* path, ws_device_t* device, ws_array_t** out_array) {
  WS_REQUIRE(path && out_array);
  WS_TRY(ws_device_or_current(device, &device));
  ws_blocking_begin();
  const ws_status_t status = load(path, device, out_array);
  ws_blocking_end();
  return status;
}

static ws_status_t write_file(const char* path, const ws_text_t* header, ws_array_t* array) {
  ws_axes_t axes;
  ws_layout_t stored = ws_layout_copy(&array->operand.layout, &axes);
  ws_layout_pack(&stored, WS_ROW_MAJOR);
  ws_file_t file;
  WS_TRY(ws_file_create(path, WS_FILE_DURABLE, &file));
  ws_status_t status = ws_file_write(&file, header->data, header->size);
  if (!status) status = move_data((transfer_t){.file = &file}, array, &stored);
  if (!status) status = ws_file_commit(&file, WS_FILE_DURABLE);
  ws_file_close(&file);
  return status;
}

ws_status_t ws_npy_save(const char* path, ws_array_t* array) {
  WS_REQUIRE(path && array);
  ws_text_t header = {0};
  ws_status_t status = ws_npy_header_write(&array->operand.layout, &header);
  ws_blocking_begin();
  if (!status) status = write_file(path, &header, array);
  ws_blocking_end();
  ws_text_free(&header);
  return status;
}
