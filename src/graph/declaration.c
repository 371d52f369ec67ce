// A record's C declaration, for users' kernels. Every gap is spelled out, so that no compiler has a
// choice in the layout.
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "graph/member_name.h"

enum { WIDEST_VECTOR = 16 };

// OpenCL C allows neither bool nor half in a struct, so those are their bits.
static const char* const number_types[WS_DTYPE_COUNT] = {
    [WS_DTYPE_BOOL] = "unsigned char",
    [WS_DTYPE_INT8] = "signed char",
    [WS_DTYPE_INT16] = "short",
    [WS_DTYPE_INT32] = "int",
    [WS_DTYPE_INT64] = "long",
    [WS_DTYPE_UINT8] = "unsigned char",
    [WS_DTYPE_UINT16] = "unsigned short",
    [WS_DTYPE_UINT32] = "unsigned int",
    [WS_DTYPE_UINT64] = "unsigned long",
    [WS_DTYPE_FLOAT16] = "unsigned short",
    [WS_DTYPE_BFLOAT16] = "unsigned short",
    [WS_DTYPE_FLOAT32] = "float",
    [WS_DTYPE_FLOAT64] = "double",
    [WS_DTYPE_COMPLEX64] = "struct { float real, imag; }",
    [WS_DTYPE_COMPLEX128] = "struct { double real, imag; }",
};

// What a field's addresses are a multiple of, if its record's are a multiple of `alignment`.
static int field_alignment(const ws_dtype_t* record, const ws_field_t* field, int alignment) {
  const int bits = record->fields->is_packed ? 1 : alignment | record->size | (int)field->offset;
  return bits & -bits;
}

// The languages' own vector types are aligned to their size, and agree only on these.
static bool is_built_in_vector(const ws_dtype_t* dtype, int alignment) {
  return (dtype->fields->lanes == 2 || dtype->fields->lanes == 4) && dtype->size <= alignment;
}

static void write_member(const char* type, const char* name, const ws_field_t* field,
                         ws_text_t* text) {
  ws_text_printf(text, "  %s %s", type, name);
  for (int axis = 0; axis < field->ndim; axis++)
    ws_text_printf(text, "[%" PRId64 "]", field->shape[axis]);
  ws_text_append(text, ";\n");
}

// CUDA's atomic functions want long long, which OpenCL C reserves.
static void write_wide_member(const char* name, const ws_field_t* field, ws_text_t* text) {
  ws_text_append(text, "#ifdef __OPENCL_VERSION__\n");
  write_member(number_types[field->dtype->code], name, field, text);
  ws_text_append(text, "#else\n");
  write_member(field->dtype == WS_INT64 ? "long long" : "unsigned long long", name, field, text);
  ws_text_append(text, "#endif\n");
}

// On Windows, CUDA's long has 32 bits.
static void write_vector_member(const char* name, const ws_field_t* field, ws_text_t* text) {
  const bool is_long = strstr(field->dtype->name, "long");
  if (is_long) ws_text_append(text, "#if defined(__OPENCL_VERSION__) || defined(__LP64__)\n");
  write_member(field->dtype->name, name, field, text);
  if (!is_long) return;
  char wide[16];
  snprintf(wide, sizeof wide, "%slonglong%d", *field->dtype->name == 'u' ? "u" : "",
           field->dtype->fields->lanes);
  ws_text_append(text, "#else\n");
  write_member(wide, name, field, text);
  ws_text_append(text, "#endif\n");
}

static void write_gap(int from, int to, ws_text_t* text) {
  if (to > from) ws_text_printf(text, "  unsigned char ws_gap_%d[%d];\n", from, to - from);
}

// A nested record's type is named after its place: outer_field.
static void declare(const ws_dtype_t* record, const char* name, int alignment, ws_text_t* text) {
  ws_text_t body = {0}, nested = {0};
  int end = 0;
  for (int i = 0; i < record->fields->count; i++) {
    const int index = record->fields->by_offset[i];
    const ws_field_t* field = &record->fields->items[index];
    const ws_member_name_t member = ws_member_name(record, index);
    const int own_alignment = field_alignment(record, field, alignment);
    write_gap(end, (int)field->offset, &body);
    end = (int)field->offset + ws_field_bytes(field);
    if (field->dtype == WS_INT64 || field->dtype == WS_UINT64) {
      write_wide_member(member.text, field, &body);
    } else if (!field->dtype->fields) {
      write_member(number_types[field->dtype->code], member.text, field, &body);
    } else if (is_built_in_vector(field->dtype, own_alignment)) {
      write_vector_member(member.text, field, &body);
    } else {
      ws_text_truncate(&nested, 0);
      ws_text_printf(&nested, "%s_%s", name, member.text);
      declare(field->dtype, ws_text_string(&nested), own_alignment, text);
      write_member(ws_text_string(&nested), member.text, field, &body);
    }
  }
  write_gap(end, record->size, &body);
  ws_text_printf(text, "typedef struct %s%s {\n%s} %s;\n",
                 record->fields->is_packed ? "__attribute__((packed)) " : "", name,
                 ws_text_string(&body), name);
  text->failed |= body.failed || nested.failed;
  ws_text_free(&body);
  ws_text_free(&nested);
}

ws_status_t ws_dtype_declaration(const ws_dtype_t* dtype, const char* name, char** out_text) {
  WS_REQUIRE(dtype && name && out_text);
  if (!ws_dtype_is_record(dtype))
    return WS_FAIL(WS_ERROR_TYPE, "only a record has a declaration, not %s", dtype->name);
  if (!ws_name_is_free(name))
    return WS_FAIL(WS_ERROR_VALUE, "'%s' cannot name a type; use an identifier that is no keyword",
                   name);
  ws_text_t text = {0};
  declare(dtype, name, WIDEST_VECTOR, &text);
  ws_text_printf(&text, "typedef char ws_size_of_%s[sizeof(%s) == %d ? 1 : -1];\n", name, name,
                 dtype->size);
  const ws_status_t status = ws_text_status(&text);
  if (status)
    ws_text_free(&text);
  else
    *out_text = text.data;
  return status;
}
