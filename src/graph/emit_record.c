// Records to source. Each has two structs: the stored one, with exactly the record's layout, and
// the one that is computed on, whose members have their fields' names and computing types. So a
// packed field or a float16 is an ordinary variable in a snippet, and the compiler drops the moves
// of the fields that are not used.
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "graph/emit.h"
#include "graph/member_name.h"

typedef enum pass_t { UNPACK, PACK, COMPARE } pass_t;

static void emit_gap(int from, int to, ws_text_t* source) {
  if (to > from) ws_text_printf(source, " ws_u8 gap%d[%d];", from, to - from);
}

static void emit_stored_struct(const ws_dtype_t* record, ws_text_t* source) {
  int end = 0;
  ws_text_append(source, "typedef struct {");
  for (int i = 0; i < record->fields->count; i++) {
    const int index = record->fields->by_offset[i];
    const ws_field_t* field = &record->fields->items[index];
    emit_gap(end, (int)field->offset, source);
    end = (int)field->offset + ws_field_bytes(field);
    if (record->fields->is_packed)
      ws_text_printf(source, " ws_u8 m%d[%d][%d];", index, ws_field_elements(field),
                     field->dtype->size);
    else
      ws_text_printf(source, " %s m%d[%d];", field->dtype->storage_type, index,
                     ws_field_elements(field));
  }
  emit_gap(end, record->size, source);
  ws_text_printf(source, " } %s;\n", record->storage_type);
}

static void emit_computed_struct(const ws_dtype_t* record, ws_text_t* source) {
  ws_text_append(source, "typedef struct {");
  for (int i = 0; i < record->fields->count; i++) {
    const ws_field_t* field = &record->fields->items[i];
    ws_text_printf(source, " %s %s", field->dtype->compute_type, ws_member_name(record, i).text);
    for (int axis = 0; axis < field->ndim; axis++)
      ws_text_printf(source, "[%" PRId64 "]", field->shape[axis]);
    ws_text_append(source, ";");
  }
  ws_text_printf(source, " } %s;\n", record->compute_type);
}

// Element ws_i of a field of the computed struct `variable`.
static void emit_element(const char* variable, const ws_dtype_t* record, int index,
                         ws_text_t* source) {
  const ws_field_t* field = &record->fields->items[index];
  ws_text_printf(source, "%s.%s", variable, ws_member_name(record, index).text);
  int64_t step = ws_field_elements(field);
  for (int axis = 0; axis < field->ndim; axis++) {
    step /= field->shape[axis];
    ws_text_printf(source, "[ws_i / %" PRId64 " %% %" PRId64 "]", step, field->shape[axis]);
  }
}

static void emit_comparison(const ws_dtype_t* record, int index, ws_text_t* source) {
  const ws_dtype_t* dtype = record->fields->items[index].dtype;
  const bool is_struct = dtype->kind >= WS_KIND_COMPLEX;
  ws_text_printf(source, "ws_same &= %s%s(", is_struct ? "ws_equal_" : "",
                 is_struct ? dtype->tag : "");
  emit_element("ws_a", record, index, source);
  ws_text_append(source, is_struct ? ", " : " == ");
  emit_element("ws_b", record, index, source);
  ws_text_append(source, ");");
}

static void emit_move(const ws_dtype_t* record, int index, pass_t pass, ws_text_t* source) {
  const ws_dtype_t* dtype = record->fields->items[index].dtype;
  const bool is_packed = record->fields->is_packed;
  char stored[32] = "ws_part.value";
  if (is_packed)
    ws_text_printf(source, "union { %s value; ws_u8 bytes[%d]; } ws_part; ", dtype->storage_type,
                   dtype->size);
  else
    snprintf(stored, sizeof stored, "ws_stored.m%d[ws_i]", index);
  if (pass == PACK) {
    ws_text_printf(source, "%s = %s(", stored, ws_packer(dtype).text);
    emit_element("ws_a", record, index, source);
    ws_text_append(source, "); ");
  }
  if (is_packed) {
    ws_text_printf(source, "WS_UNROLL for (int ws_k = 0; ws_k < %d; ws_k++) ", dtype->size);
    ws_text_printf(source,
                   pass == PACK ? "ws_stored.m%d[ws_i][ws_k] = ws_part.bytes[ws_k]; "
                                : "ws_part.bytes[ws_k] = ws_stored.m%d[ws_i][ws_k]; ",
                   index);
  }
  if (pass == UNPACK) {
    emit_element("ws_a", record, index, source);
    ws_text_printf(source, " = %s(%s);", ws_unpacker(dtype).text, stored);
  }
}

static void emit_pass(const ws_dtype_t* record, pass_t pass, ws_text_t* source) {
  enum { UNROLLED = 16 };  // so that a short member stays in registers
  for (int i = 0; i < record->fields->count; i++) {
    const int count = ws_field_elements(&record->fields->items[i]);
    if (count == 1)
      ws_text_append(source, "  { const int ws_i = 0; (void)ws_i; ");
    else
      ws_text_printf(source, "  %sfor (int ws_i = 0; ws_i < %d; ws_i++) { ",
                     count <= UNROLLED ? "WS_UNROLL " : "", count);
    if (pass == COMPARE)
      emit_comparison(record, i, source);
    else
      emit_move(record, i, pass, source);
    ws_text_append(source, " }\n");
  }
}

// Some OpenCL drivers make the names of maths functions macros, which a snippet then replaces.
static void emit_for_function_names(const ws_dtype_t* record, bool hides, ws_text_t* source) {
  for (int i = 0; i < record->fields->count; i++) {
    const char* name = record->fields->items[i].name;
    if (!ws_is_generic_function(name)) continue;
    ws_text_append(source, "#ifdef __OPENCL_VERSION__\n");
    ws_text_printf(source, "#pragma %s_macro(\"%s\")\n", hides ? "push" : "pop", name);
    if (hides) ws_text_printf(source, "#undef %s\n", name);
    ws_text_append(source, "#endif\n");
  }
}

void ws_emit_record(const ws_dtype_t* record, ws_text_t* source) {
  const char *computed = record->compute_type, *stored = record->storage_type, *tag = record->tag;
  ws_text_append(source, "\n");
  emit_for_function_names(record, true, source);
  emit_stored_struct(record, source);
  emit_computed_struct(record, source);
  ws_text_printf(source, "WS_FUNCTION %s ws_unpack_%s(%s ws_stored) {\n  %s ws_a;\n", computed, tag,
                 stored, computed);
  emit_pass(record, UNPACK, source);
  ws_text_printf(source,
                 "  return ws_a;\n}\nWS_FUNCTION %s ws_pack_%s(%s ws_a) {\n  %s ws_stored = {0};\n",
                 stored, tag, computed, stored);
  emit_pass(record, PACK, source);
  ws_text_printf(source,
                 "  return ws_stored;\n}\nWS_FUNCTION bool ws_equal_%s(%s ws_a, %s ws_b) {\n"
                 "  bool ws_same = true;\n",
                 tag, computed, computed);
  emit_pass(record, COMPARE, source);
  ws_text_append(source, "  return ws_same;\n}\n");
  emit_for_function_names(record, false, source);
}
