#include "array/io/npy_dtype.h"

#include <stdlib.h>
#include <string.h>

#include "layout/fields.h"

// A field as the header gives it. Padding has no name and no dtype.
typedef struct entry_t {
  ws_text_t name;
  const ws_dtype_t* dtype;
  int64_t size;  // of one element
  size_t offset;
  int ndim;
  int64_t shape[WS_MAX_FIELD_RANK];
} entry_t;

typedef struct parser_t {
  ws_literal_t* literal;
  ws_text_t* swaps;  // its size is the offset that has been reached
  int depth, entries;
} parser_t;

static ws_status_t refuse_records(const char* reason) {
  return WS_FAIL(WS_ERROR_TYPE, "holds records that are not supported: %s", reason);
}

// NULL on failure, which `*out_status` then gives.
static char* extend(parser_t* parser, int64_t size, ws_status_t* out_status) {
  if (size > WS_MAX_RECORD_SIZE - (int64_t)parser->swaps->size) {
    *out_status = refuse_records("they are too large");
    return NULL;
  }
  char* bytes = ws_text_extend(parser->swaps, (size_t)size);
  *out_status = bytes ? WS_OK : WS_FAIL_HOST_MEMORY();
  return bytes ? memset(bytes, 0, (size_t)size) : NULL;
}

// NumPy saves a bfloat16 as two opaque bytes.
static char letter_of(const ws_dtype_t* dtype) {
  return (char)(dtype == WS_BFLOAT16 ? 'V' : ws_dtype_kind(dtype));
}

static ws_status_t interpret(parser_t* parser, const char* code, entry_t* entry) {
  if (!*code) return WS_NPY_MALFORMED();
  const char* letter = code + (strchr("<>|=", *code) != NULL);
  if (*letter == 'O')
    return WS_FAIL(
        WS_ERROR_TYPE,
        "holds pickled Python objects, which cannot go to a device; save an array of numbers");
  const size_t digits = *letter ? strspn(letter + 1, "0123456789") : 0;
  entry->size = digits && digits < 10 && !letter[1 + digits] ? strtol(letter + 1, NULL, 10) : -1;
  for (int i = 0; i < WS_DTYPE_COUNT; i++) {
    const ws_dtype_t* dtype = ws_dtype_from_code((ws_dtype_code_t)i);
    if (letter_of(dtype) == *letter && dtype->size == entry->size) entry->dtype = dtype;
  }
  const bool is_padding = parser->depth && !entry->name.size && *letter == 'V' && entry->size >= 0;
  if (is_padding) entry->dtype = NULL;
  if (!entry->dtype && !is_padding)
    return WS_FAIL(WS_ERROR_TYPE,
                   "holds the dtype '%.40s'%s%.60s, which is not supported; save bool, integer, "
                   "float or complex numbers, or records of them",
                   code, entry->name.size ? " in the field " : "", ws_text_string(&entry->name));
  ws_status_t status;
  char* swaps = extend(parser, entry->size, &status);
  if (!swaps || !entry->dtype || *code != '>') return status;
  const int width = ws_dtype_real(entry->dtype)->size;
  for (int at = 0; at < entry->size && width > 1; at += width) swaps[at] = (char)width;
  return WS_OK;
}

static ws_status_t parse_record(parser_t* parser, entry_t* record);

// Reads a string or a list, and appends the swaps of one element.
static ws_status_t parse_element(parser_t* parser, entry_t* entry) {
  if (ws_literal_accept(parser->literal, "[")) return parse_record(parser, entry);
  ws_text_t code = {0};
  ws_status_t status = ws_literal_read_string(parser->literal, &code);
  if (!status) status = interpret(parser, ws_text_string(&code), entry);
  ws_text_free(&code);
  return status;
}

// A name, or a title and a name.
static ws_status_t parse_name(ws_literal_t* literal, ws_text_t* name) {
  if (!ws_literal_accept(literal, "(")) return ws_literal_read_string(literal, name);
  WS_TRY(ws_literal_read_string(literal, name));
  ws_text_truncate(name, 0);
  if (!ws_literal_accept(literal, ",")) return WS_NPY_MALFORMED();
  WS_TRY(ws_literal_read_string(literal, name));
  return ws_literal_accept(literal, ")") ? WS_OK : WS_NPY_MALFORMED();
}

// Repeats the swaps of the entry's first element for the others.
static ws_status_t repeat(parser_t* parser, const entry_t* entry) {
  int64_t bytes = entry->size;
  for (int axis = 0; axis < entry->ndim; axis++) {
    if (!entry->shape[axis]) return refuse_records("a field has no elements");
    if (bytes > WS_MAX_RECORD_SIZE / entry->shape[axis])
      return refuse_records("they are too large");
    bytes *= entry->shape[axis];
  }
  ws_status_t status;
  char* rest = extend(parser, bytes - entry->size, &status);
  for (int64_t i = 0; rest && i < bytes - entry->size; i++) rest[i] = rest[i - entry->size];
  return status;
}

// (name, dtype) or (name, dtype, shape), where the dtype may itself be (dtype, shape).
static ws_status_t parse_entry(parser_t* parser, entry_t* entry) {
  ws_literal_t* literal = parser->literal;
  if (!ws_literal_accept(literal, "(")) return WS_NPY_MALFORMED();
  WS_TRY(parse_name(literal, &entry->name));
  if (!ws_literal_accept(literal, ",")) return WS_NPY_MALFORMED();
  int open = 1;
  while (ws_literal_accept(literal, "(")) open++;
  WS_TRY(parse_element(parser, entry));
  for (; open; open--) {
    if (ws_literal_accept(literal, ",") && ws_literal_has(literal, "(")) {
      int ndim = 0;
      int64_t outer[WS_MAX_FIELD_RANK];
      WS_TRY(ws_literal_read_shape(literal, WS_MAX_FIELD_RANK - entry->ndim, &ndim, outer));
      memmove(entry->shape + ndim, entry->shape, (size_t)entry->ndim * sizeof *outer);
      memcpy(entry->shape, outer, (size_t)ndim * sizeof *outer);
      entry->ndim += ndim;
    }
    if (!ws_literal_accept(literal, ")")) return WS_NPY_MALFORMED();
  }
  return ws_literal_end_item(literal, "]") ? repeat(parser, entry) : WS_NPY_MALFORMED();
}

static ws_status_t make_record(const entry_t* entries, size_t count, entry_t* record) {
  ws_field_t* fields = ws_calloc(count + 1, sizeof *fields);
  if (!fields) return WS_FAIL_HOST_MEMORY();
  ws_fields_desc_t desc = {sizeof desc, 0, fields, WS_PLACE_AT_OFFSETS, (size_t)record->size};
  for (const entry_t* entry = entries; count--; entry++)
    if (entry->dtype)
      fields[desc.field_count++] = (ws_field_t){ws_text_string(&entry->name), entry->dtype,
                                                entry->offset, entry->ndim, entry->shape};
  const ws_status_t status = ws_dtype_from_fields(&desc, &record->dtype);
  free(fields);
  return !status || status == WS_ERROR_MEMORY ? status : refuse_records(ws_last_error());
}

static ws_status_t parse_record(parser_t* parser, entry_t* record) {
  if (++parser->depth > WS_MAX_RECORD_DEPTH) return refuse_records("they nest too deeply");
  const size_t start = parser->swaps->size;
  ws_text_t list = {0};
  ws_status_t status = WS_OK;
  while (!status && !ws_literal_accept(parser->literal, "]")) {
    entry_t entry = {.offset = parser->swaps->size - start};
    // Padding may lie before each field, and end each record.
    status = ++parser->entries > 4 * WS_MAX_RECORD_FIELDS
                 ? refuse_records("they have too many fields")
                 : parse_entry(parser, &entry);
    if (!status) ws_text_write(&list, &entry, sizeof entry);
    if (!status) status = ws_text_status(&list);
    if (status) ws_text_free(&entry.name);
  }
  entry_t* entries = (entry_t*)list.data;
  const size_t count = list.size / sizeof *entries;
  record->size = (int64_t)(parser->swaps->size - start);
  if (!status) status = make_record(entries, count, record);
  for (size_t i = 0; i < count; i++) ws_text_free(&entries[i].name);
  ws_text_free(&list);
  parser->depth--;
  return status;
}

ws_status_t ws_npy_dtype_parse(ws_literal_t* literal, const ws_dtype_t** out_dtype,
                               ws_text_t* swaps) {
  parser_t parser = {.literal = literal, .swaps = swaps};
  entry_t whole = {0};
  WS_TRY(parse_element(&parser, &whole));
  *out_dtype = whole.dtype;
  return WS_OK;
}

ws_status_t ws_npy_dtype_write(const ws_dtype_t* dtype, ws_text_t* header) {
  if (!ws_dtype_is_record(dtype)) {
    ws_text_printf(header, "'%c%c%d'", dtype->size > 1 ? '<' : '|', letter_of(dtype), dtype->size);
    return WS_OK;
  }
  ws_text_append(header, "[");
  int end = 0;
  for (int i = 0; i < dtype->fields->count; i++) {
    const ws_field_t* field = &dtype->fields->items[i];
    if (dtype->fields->by_offset[i] != i)
      return WS_FAIL(WS_ERROR_VALUE,
                     "a .npy file cannot describe %s, whose fields are not in the order of their "
                     "offsets; convert it with astype",
                     dtype->name);
    ws_text_append(header, i ? ", (" : "(");
    if ((int)field->offset > end)
      ws_text_printf(header, "'', '|V%d'), (", (int)field->offset - end);
    end = (int)field->offset + ws_field_bytes(field);
    ws_literal_write_string(field->name, header);
    ws_text_append(header, ", ");
    WS_TRY(ws_npy_dtype_write(field->dtype, header));
    if (field->ndim) {
      ws_text_append(header, ", ");
      ws_literal_write_shape(field->ndim, field->shape, header);
    }
    ws_text_append(header, ")");
  }
  if (dtype->size > end) ws_text_printf(header, ", ('', '|V%d')", dtype->size - end);
  ws_text_append(header, "]");
  return WS_OK;
}
