// Loading and saving .npy files.
#include "warpsmith/npy.h"

#include <inttypes.h>
#include <string.h>

#include "array/array.h"
#include "array/npy_header.h"
#include "base/file.h"
#include "base/hooks.h"
#include "base/system.h"

enum { MAX_HEADER = 1 << 20 };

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
static ws_status_t read_header(ws_file_t* file, ws_text_t* header, uint64_t* out_offset) {
  char start[WS_NPY_MAGIC_SIZE + 2] = {0};
  size_t size;
  WS_TRY(ws_file_read(file, start, sizeof start, &size));
  if (memcmp(start, "PK", 2) == 0)
    return REFUSE_FILE(file, "is %s; save one of its arrays as a .npy file", "a .npz archive");
  if (size < sizeof start || memcmp(start, WS_NPY_MAGIC, WS_NPY_MAGIC_SIZE) != 0)
    return REFUSE_FILE(file, "is not a .npy file: it %s",
                       size ? "does not start as one" : "is empty");
  const int version = (unsigned char)start[WS_NPY_MAGIC_SIZE];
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

static void swap_bytes(char* data, size_t size, size_t width) {
  for (char* number = data; number < data + size; number += width) {
    for (size_t i = 0; i < width / 2; i++) {
      const char kept = number[i];
      number[i] = number[width - 1 - i];
      number[width - 1 - i] = kept;
    }
  }
}

static ws_status_t load_data(ws_file_t* file, uint64_t offset, const ws_layout_t* layout,
                             bool is_big_endian, ws_device_t* device, ws_array_t** out_array) {
  const size_t size = (size_t)ws_layout_bytes(layout);
  ws_file_info_t info;  // a damaged shape must not make us allocate what the file does not hold
  if (ws_file_info(file->path, &info) && info.is_regular && info.size - offset < size)
    return fail_cut_short(file, "data", info.size - offset, size);
  char* data = ws_pages_allocate(size + 1);
  ws_status_t status = data ? read_exactly(file, "data", data, size) : WS_FAIL_HOST_MEMORY();
  if (!status && is_big_endian) swap_bytes(data, size, (size_t)ws_dtype_real(layout->dtype)->size);
  if (!status)
    status = ws_array_from_host(&WS_DESC(ws_array_desc_t, .device = device, .dtype = layout->dtype,
                                         .ndim = layout->ndim, .shape = layout->shape),
                                data, layout->strides, out_array);
  ws_pages_free(data, size + 1);
  return status;
}

static ws_status_t load(const char* path, ws_device_t* device, ws_array_t** out_array) {
  ws_file_t file;
  WS_TRY(ws_file_open(path, &file));
  ws_text_t header = {0};
  ws_axes_t axes;
  ws_layout_t layout = ws_layout_in(&axes, NULL, 0);
  uint64_t offset = 0;
  bool is_big_endian = false;
  ws_status_t status = read_header(&file, &header, &offset);
  if (!status && (status = ws_npy_header_parse(header.data, &layout, &is_big_endian)))
    ws_error_set("'%s' %s", path, ws_last_error());
  if (!status) status = load_data(&file, offset, &layout, is_big_endian, device, out_array);
  ws_text_free(&header);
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

static ws_status_t write_file(const char* path, const ws_text_t* header, const void* data,
                              size_t size) {
  ws_file_t file;
  WS_TRY(ws_file_create(path, WS_FILE_DURABLE, &file));
  ws_status_t status = ws_file_write(&file, header->data, header->size);
  if (!status) status = ws_file_write(&file, data, size);
  if (!status) status = ws_file_commit(&file, WS_FILE_DURABLE);
  ws_file_close(&file);
  return status;
}

ws_status_t ws_npy_save(const char* path, ws_array_t* array) {
  WS_REQUIRE(path && array);
  ws_text_t header = {0};
  ws_npy_header_write(&array->operand.layout, &header);
  const size_t size = (size_t)ws_layout_bytes(&array->operand.layout);
  ws_blocking_begin();
  void* data = ws_pages_allocate(size + 1);
  ws_status_t status = data ? ws_text_status(&header) : WS_FAIL_HOST_MEMORY();
  if (!status) status = ws_array_get(array, data, NULL);
  if (!status) status = write_file(path, &header, data, size);
  ws_pages_free(data, size + 1);
  ws_blocking_end();
  ws_text_free(&header);
  return status;
}
