#include "array/npy_header.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/integer.h"
#include "base/token.h"

#define MALFORMED() WS_FAIL(WS_ERROR_VALUE, "has a damaged header")

static bool accept(const char** cursor, const char* text) {
  if (!ws_token_is(ws_token_peek(*cursor), text)) return false;
  ws_token_next(cursor);
  return true;
}

// The content of a string literal; empty if the next token is none.
static ws_token_t read_string(const char** cursor) {
  const ws_token_t token = ws_token_next(cursor);
  const bool is_string = token.length >= 2 && strchr("'\"", *token.start) &&
                         token.start[token.length - 1] == *token.start;
  return is_string ? (ws_token_t){token.start + 1, token.length - 2} : (ws_token_t){"", 0};
}

static ws_status_t parse_dtype(const char** cursor, ws_layout_t* layout, bool* out_is_big_endian) {
  if (accept(cursor, "["))
    return WS_FAIL(
        WS_ERROR_TYPE,
        "holds records, which are not supported; save each field as an array of its own");
  const ws_token_t descr = read_string(cursor);
  if (!descr.length) return MALFORMED();
  const char* letter = descr.start + (strchr("<>|=", *descr.start) != NULL);
  if (*letter == 'O')
    return WS_FAIL(
        WS_ERROR_TYPE,
        "holds pickled Python objects, which cannot go to a device; save an array of numbers");
  char* end;
  const long size = strtol(letter + 1, &end, 10);
  for (int code = 0; code < WS_DTYPE_COUNT; code++) {
    layout->dtype = ws_dtype_from_code((ws_dtype_code_t)code);
    *out_is_big_endian = *descr.start == '>';
    if (ws_dtype_kind(layout->dtype) == *letter && layout->dtype->size == size &&
        end == descr.start + descr.length)
      return WS_OK;
  }
  return WS_FAIL(WS_ERROR_TYPE,
                 "holds the dtype '%.*s', which is not supported; save bool, integer, float or "
                 "complex numbers",
                 (int)WS_MIN(descr.length, 40), descr.start);
}

static ws_status_t parse_shape(const char** cursor, ws_layout_t* layout) {
  if (!accept(cursor, "(")) return MALFORMED();
  for (layout->ndim = 0; !accept(cursor, ")");) {
    const ws_token_t number = ws_token_next(cursor);
    const size_t digits = strspn(number.start, "0123456789");  // Python 2 wrote an L after them
    if (!digits || digits > 18 || digits + (number.start[digits] == 'L') != number.length ||
        layout->ndim == WS_MAX_RANK)
      return MALFORMED();
    ws_layout_add_axis(layout, strtoll(number.start, NULL, 10), 0);
    if (!accept(cursor, ",") && !ws_token_is(ws_token_peek(*cursor), ")")) return MALFORMED();
  }
  return WS_OK;
}

ws_status_t ws_npy_header_parse(const char* text, ws_layout_t* layout, bool* out_is_big_endian) {
  bool has_dtype = false, has_order = false, has_shape = false, is_fortran = false;
  if (!accept(&text, "{")) return MALFORMED();
  while (!accept(&text, "}")) {
    const ws_token_t key = read_string(&text);
    if (!accept(&text, ":")) return MALFORMED();
    if (ws_token_is(key, "descr")) {
      WS_TRY(parse_dtype(&text, layout, out_is_big_endian));
      has_dtype = true;
    } else if (ws_token_is(key, "shape")) {
      WS_TRY(parse_shape(&text, layout));
      has_shape = true;
    } else {
      is_fortran = accept(&text, "True");
      has_order = ws_token_is(key, "fortran_order") && (is_fortran || accept(&text, "False"));
      if (!has_order) return MALFORMED();
    }
    accept(&text, ",");
  }
  if (!has_dtype || !has_order || !has_shape) return MALFORMED();
  if (ws_shape_check(layout->ndim, layout->shape, layout->dtype))
    return WS_FAIL(WS_ERROR_VALUE, "has a damaged header: %s", ws_last_error());
  ws_layout_pack(layout, is_fortran ? WS_COLUMN_MAJOR : WS_ROW_MAJOR);
  return WS_OK;
}

void ws_npy_header_write(const ws_layout_t* layout, ws_text_t* header) {
  enum { PREFIX_SIZE = WS_NPY_MAGIC_SIZE + 4, DATA_ALIGNMENT = 64 };
  const ws_dtype_t* dtype = layout->dtype;
  ws_text_write(header, WS_NPY_MAGIC "\1\0\0\0",
                PREFIX_SIZE);  // version 1.0, and room for the length
  ws_text_printf(header, "{'descr': '%c%c%d', 'fortran_order': False, 'shape': (",
                 dtype->size > 1 ? '<' : '|', ws_dtype_kind(dtype), dtype->size);
  for (int axis = 0; axis < layout->ndim; axis++)
    ws_text_printf(header, "%s%" PRId64, axis ? ", " : "", layout->shape[axis]);
  ws_text_append(header, layout->ndim == 1 ? ",), }" : "), }");
  const int64_t size = ws_round_up((int64_t)header->size + 1, DATA_ALIGNMENT);
  ws_text_printf(header, "%*s", (int)(size - (int64_t)header->size), "\n");
  if (header->failed) return;
  const uint16_t length = (uint16_t)(size - PREFIX_SIZE);
  memcpy(header->data + PREFIX_SIZE - sizeof length, &length, sizeof length);
}
