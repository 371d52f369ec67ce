// Dtypes from the inside, and NumPy's rules for combining them.
#ifndef WS_LAYOUT_DTYPE_H
#define WS_LAYOUT_DTYPE_H

#include "base/error.h"
#include "warpsmith/dtype.h"

// These count numbers only. A record has any size, and its code indexes no table.
enum { WS_DTYPE_COUNT = WS_DTYPE_BFLOAT16 + 1, WS_MAX_NUMBER_SIZE = 16 };

// In the order of NumPy's "same_kind" casts, which never go down.
typedef enum ws_kind_t {
  WS_KIND_BOOL,
  WS_KIND_UNSIGNED,
  WS_KIND_SIGNED,
  WS_KIND_FLOAT,
  WS_KIND_COMPLEX,
  WS_KIND_RECORD,  // casts to nothing else
  WS_KIND_COUNT,
} ws_kind_t;

typedef struct ws_fields_t ws_fields_t;

struct ws_dtype_t {
  ws_dtype_code_t code;
  ws_kind_t kind;
  int size, alignment;
  const char* name;
  const char* tag;           // ends the names of its helpers in kernels: "f32"
  const char* storage_type;  // in kernels: an element in memory
  const char* compute_type;  // in kernels: an element in arithmetic
  bool has_float64;
  const ws_fields_t* fields;  // NULL for a number; see layout/fields.h
};

// What promotion knows of an operand. A weak one has the default dtype of its kind.
typedef struct ws_operand_type_t {
  const ws_dtype_t* dtype;
  bool weak;
} ws_operand_type_t;

static inline bool ws_dtype_is_integer(const ws_dtype_t* dtype) {
  return dtype->kind == WS_KIND_SIGNED || dtype->kind == WS_KIND_UNSIGNED;
}

// float16 and bfloat16, which compute as float32.
static inline bool ws_dtype_is_half(const ws_dtype_t* dtype) {
  return dtype->kind == WS_KIND_FLOAT && dtype->size == 2;
}

// float32 for those. Any other dtype is its own.
static inline const ws_dtype_t* ws_dtype_widen_half(const ws_dtype_t* dtype) {
  return ws_dtype_is_half(dtype) ? WS_FLOAT32 : dtype;
}

// The bits of a float's positive infinity.
uint64_t ws_dtype_infinity(const ws_dtype_t* dtype);

static inline bool ws_dtype_is_record(const ws_dtype_t* dtype) {
  return dtype->kind == WS_KIND_RECORD;
}

// Refuses a record, in the name of `operation`. NULL passes.
WS_MUST_CHECK ws_status_t ws_dtype_check_number(const char* operation, const ws_dtype_t* dtype);

// NULL if there is none. It never gives bfloat16.
const ws_dtype_t* ws_dtype_find(ws_kind_t kind, int size);
// The type of a complex dtype's parts; any other dtype is its own.
const ws_dtype_t* ws_dtype_real(const ws_dtype_t* dtype);
// float32 for float64, and complex64 for complex128. Any other dtype is its own.
static inline const ws_dtype_t* ws_dtype_narrow(const ws_dtype_t* dtype) {
  return dtype->has_float64 && !dtype->fields ? ws_dtype_find(dtype->kind, dtype->size / 2) : dtype;
}
// A dtype of the same size that can stand for it where bits are only moved.
const ws_dtype_t* ws_dtype_carrier(const ws_dtype_t* dtype);

// With a record, this gives a record, to which the other may not cast.
const ws_dtype_t* ws_dtype_promote(const ws_dtype_t* a, const ws_dtype_t* b);
// NumPy's result_type, of at least one operand.
const ws_dtype_t* ws_dtype_common(size_t count, const ws_operand_type_t* types);

static inline bool ws_dtype_casts_within_kind(const ws_dtype_t* from, const ws_dtype_t* to) {
  return ws_dtype_is_record(to) ? from == to : from->kind <= to->kind;
}

#endif
