#include "layout/dtype.h"

#include <string.h>

#include "layout/fields.h"

static const ws_dtype_t dtypes[WS_DTYPE_COUNT] = {
    {WS_DTYPE_BOOL, WS_KIND_BOOL, 1, 1, "bool", "bool", "ws_u8", "bool", false, NULL},
    {WS_DTYPE_INT8, WS_KIND_SIGNED, 1, 1, "int8", "i8", "ws_i8", "ws_i8", false, NULL},
    {WS_DTYPE_INT16, WS_KIND_SIGNED, 2, 2, "int16", "i16", "ws_i16", "ws_i16", false, NULL},
    {WS_DTYPE_INT32, WS_KIND_SIGNED, 4, 4, "int32", "i32", "ws_i32", "ws_i32", false, NULL},
    {WS_DTYPE_INT64, WS_KIND_SIGNED, 8, 8, "int64", "i64", "ws_i64", "ws_i64", false, NULL},
    {WS_DTYPE_UINT8, WS_KIND_UNSIGNED, 1, 1, "uint8", "u8", "ws_u8", "ws_u8", false, NULL},
    {WS_DTYPE_UINT16, WS_KIND_UNSIGNED, 2, 2, "uint16", "u16", "ws_u16", "ws_u16", false, NULL},
    {WS_DTYPE_UINT32, WS_KIND_UNSIGNED, 4, 4, "uint32", "u32", "ws_u32", "ws_u32", false, NULL},
    {WS_DTYPE_UINT64, WS_KIND_UNSIGNED, 8, 8, "uint64", "u64", "ws_u64", "ws_u64", false, NULL},
    {WS_DTYPE_FLOAT16, WS_KIND_FLOAT, 2, 2, "float16", "f16", "ws_u16", "float", false, NULL},
    {WS_DTYPE_FLOAT32, WS_KIND_FLOAT, 4, 4, "float32", "f32", "float", "float", false, NULL},
    {WS_DTYPE_FLOAT64, WS_KIND_FLOAT, 8, 8, "float64", "f64", "double", "double", true, NULL},
    {WS_DTYPE_COMPLEX64, WS_KIND_COMPLEX, 8, 4, "complex64", "c64", "ws_c64", "ws_c64", false,
     NULL},
    {WS_DTYPE_COMPLEX128, WS_KIND_COMPLEX, 16, 8, "complex128", "c128", "ws_c128", "ws_c128", true,
     NULL},
    {WS_DTYPE_BFLOAT16, WS_KIND_FLOAT, 2, 2, "bfloat16", "bf16", "ws_u16", "float", false, NULL},
};

const ws_dtype_t* ws_dtype_from_code(ws_dtype_code_t code) {
  return (size_t)code < WS_DTYPE_COUNT ? &dtypes[code] : NULL;
}

ws_status_t ws_dtype_from_name(const char* name, const ws_dtype_t** out_dtype) {
  WS_REQUIRE(name && out_dtype);
  for (size_t i = 0; i < WS_DTYPE_COUNT; i++) {
    if (strcmp(dtypes[i].name, name) != 0) continue;
    *out_dtype = &dtypes[i];
    return WS_OK;
  }
  const ws_dtype_t* lane;
  int lanes;
  if (ws_vector_name_parse(name, &lane, &lanes)) return ws_dtype_vector(lane, lanes, out_dtype);
  return WS_FAIL(WS_ERROR_TYPE,
                 "there is no dtype '%s'; use bool, int8 to int64, uint8 to uint64, float16, "
                 "bfloat16, float32, float64, complex64, complex128 or a vector such as float4",
                 name);
}

ws_dtype_code_t ws_dtype_code(const ws_dtype_t* dtype) { return dtype->code; }
const char* ws_dtype_name(const ws_dtype_t* dtype) { return dtype->name; }
size_t ws_dtype_size(const ws_dtype_t* dtype) { return (size_t)dtype->size; }
size_t ws_dtype_alignment(const ws_dtype_t* dtype) { return (size_t)dtype->alignment; }
char ws_dtype_kind(const ws_dtype_t* dtype) { return "buifcV"[dtype->kind]; }

ws_status_t ws_dtype_check_number(const char* operation, const ws_dtype_t* dtype) {
  if (!dtype || !ws_dtype_is_record(dtype)) return WS_OK;
  return WS_FAIL(WS_ERROR_TYPE, "%s does not apply to %s; pick a field, such as '%s'", operation,
                 dtype->name, dtype->fields->items[0].name);
}

const ws_dtype_t* ws_dtype_find(ws_kind_t kind, int size) {
  for (size_t i = 0; i < WS_DTYPE_COUNT; i++)
    if (dtypes[i].kind == kind && dtypes[i].size == size) return &dtypes[i];
  return NULL;
}

const ws_dtype_t* ws_dtype_real(const ws_dtype_t* dtype) {
  return dtype->kind == WS_KIND_COMPLEX ? ws_dtype_find(WS_KIND_FLOAT, dtype->size / 2) : dtype;
}

uint64_t ws_dtype_infinity(const ws_dtype_t* dtype) {
  if (dtype->size == 2) return dtype == WS_FLOAT16 ? 0x7c00 : 0x7f80;
  return dtype->size == 4 ? 0x7f800000 : UINT64_C(0x7ff) << 52;
}

const ws_dtype_t* ws_dtype_carrier(const ws_dtype_t* dtype) {
  const ws_dtype_t* carrier = ws_dtype_find(WS_KIND_UNSIGNED, dtype->size);
  return carrier ? carrier : dtype;
}

// The size of the smallest float that NumPy takes to hold the dtype's values.
static int float_size(const ws_dtype_t* dtype) {
  return dtype->kind >= WS_KIND_FLOAT ? ws_dtype_real(dtype)->size : WS_MIN(2 * dtype->size, 8);
}

const ws_dtype_t* ws_dtype_promote(const ws_dtype_t* a, const ws_dtype_t* b) {
  const ws_dtype_t* low = a->kind <= b->kind ? a : b;
  const ws_dtype_t* high = a->kind <= b->kind ? b : a;
  if (ws_dtype_is_record(high)) return high;
  if (low != high && ws_dtype_is_half(low) && ws_dtype_is_half(high)) return WS_FLOAT32;
  if (low->kind == high->kind) return low->size > high->size ? low : high;
  if (low->kind == WS_KIND_BOOL) return high;
  if (high->kind == WS_KIND_SIGNED)
    return low->size == 8 ? WS_FLOAT64
                          : ws_dtype_find(WS_KIND_SIGNED, WS_MAX(high->size, 2 * low->size));
  const int size = WS_MAX(float_size(low), float_size(high));
  if (size == float_size(high)) return high;
  return ws_dtype_find(high->kind, high->kind == WS_KIND_COMPLEX ? 2 * size : size);
}

// Higher kinds go first, since promotion is not associative: int8, uint8 and float16 give float16.
static const ws_dtype_t* promote_all(size_t count, const ws_operand_type_t* types, bool weak) {
  size_t highest = count;
  for (size_t i = 0; i < count; i++)
    if (types[i].weak == weak &&
        (highest == count || types[i].dtype->kind > types[highest].dtype->kind))
      highest = i;
  if (highest == count) return NULL;
  const ws_dtype_t* common = types[highest].dtype;
  for (size_t i = 0; i < count; i++)
    if (types[i].weak == weak) common = ws_dtype_promote(common, types[i].dtype);
  return common;
}

const ws_dtype_t* ws_dtype_common(size_t count, const ws_operand_type_t* types) {
  const ws_dtype_t* strong = promote_all(count, types, false);
  const ws_dtype_t* weak = promote_all(count, types, true);
  if (!strong || !weak) return strong ? strong : weak;
  if (weak->kind <= strong->kind || (ws_dtype_is_integer(weak) && ws_dtype_is_integer(strong)))
    return strong;
  return strong->kind == WS_KIND_FLOAT ? ws_dtype_promote(strong, WS_COMPLEX64) : weak;
}
