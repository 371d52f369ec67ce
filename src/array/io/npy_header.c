#include "array/io/npy_header.h"

#include <string.h>

#include "array/io/npy_dtype.h"
#include "base/integer.h"

typedef enum header_key_t { DESCR, FORTRAN_ORDER, SHAPE, KEY_COUNT } header_key_t;

static ws_status_t parse_key(ws_literal_t* literal, header_key_t* out_key) {
  static const char* const names[KEY_COUNT] = {"descr", "fortran_order", "shape"};
  ws_text_t name = {0};
  const ws_status_t status = ws_literal_read_string(literal, &name);
  int key = 0;
  while (key < KEY_COUNT && strcmp(names[key], ws_text_string(&name)) != 0) key++;
  ws_text_free(&name);
  WS_TRY(status);
  *out_key = (header_key_t)key;
  return key < KEY_COUNT && ws_literal_accept(literal, ":") ? WS_OK : WS_NPY_MALFORMED();
}

ws_status_t ws_npy_header_parse(const char* text, int version, ws_layout_t* layout,
                                ws_text_t* swaps) {
  ws_literal_t literal = {text, version >= WS_NPY_UTF8_VERSION};
  bool has[KEY_COUNT] = {false}, is_fortran = false;
  if (!ws_literal_accept(&literal, "{")) return WS_NPY_MALFORMED();
  while (!ws_literal_accept(&literal, "}")) {
    header_key_t key;
    WS_TRY(parse_key(&literal, &key));
    if (has[key]) return WS_NPY_MALFORMED();
    has[key] = true;
    if (key == DESCR) {
      WS_TRY(ws_npy_dtype_parse(&literal, &layout->dtype, swaps));
    } else if (key == SHAPE) {
      WS_TRY(ws_literal_read_shape(&literal, WS_MAX_RANK, &layout->ndim, layout->shape));
    } else {
      is_fortran = ws_literal_accept(&literal, "True");
      if (!is_fortran && !ws_literal_accept(&literal, "False")) return WS_NPY_MALFORMED();
    }
    if (!ws_literal_end_item(&literal, "}")) return WS_NPY_MALFORMED();
  }
  if (!has[DESCR] || !has[FORTRAN_ORDER] || !has[SHAPE]) return WS_NPY_MALFORMED();
  if (ws_shape_check(layout->ndim, layout->shape, layout->dtype))
    return WS_FAIL(WS_ERROR_VALUE, "has a damaged header: %s", ws_last_error());
  ws_layout_pack(layout, is_fortran ? WS_COLUMN_MAJOR : WS_ROW_MAJOR);
  return WS_OK;
}

static void write_around(const ws_text_t* dict, ws_text_t* header) {
  enum { DATA_ALIGNMENT = 64 };
  char version = dict->size + DATA_ALIGNMENT > UINT16_MAX ? 2 : 1;
  for (size_t i = 0; i < dict->size; i++)
    if (dict->data[i] & 0x80) version = WS_NPY_UTF8_VERSION;
  const size_t length_size = version == 1 ? 2 : 4, prefix = WS_NPY_MAGIC_SIZE + 2 + length_size;
  const uint32_t length =
      (uint32_t)(ws_round_up((int64_t)(prefix + dict->size + 1), DATA_ALIGNMENT) - (int64_t)prefix);
  ws_text_append(header, WS_NPY_MAGIC);
  ws_text_write(header, (char[]){version, 0}, 2);
  ws_text_write(header, &length, length_size);
  ws_text_printf(header, "%-*s\n", (int)length - 1, dict->data);
}

ws_status_t ws_npy_header_write(const ws_layout_t* layout, ws_text_t* header) {
  ws_text_t dict = {0};
  ws_text_append(&dict, "{'descr': ");
  ws_status_t status = ws_npy_dtype_write(layout->dtype, &dict);
  ws_text_append(&dict, ", 'fortran_order': False, 'shape': ");
  ws_literal_write_shape(layout->ndim, layout->shape, &dict);
  ws_text_append(&dict, ", }");
  if (!status) status = ws_text_status(&dict);
  if (!status) write_around(&dict, header);
  ws_text_free(&dict);
  return status ? status : ws_text_status(header);
}
