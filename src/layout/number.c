#include "layout/number.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

ws_value_t ws_value_array(ws_array_t* array) {
  return (ws_value_t){WS_VALUE_ARRAY, .as.array = array};
}
ws_value_t ws_value_bool(bool value) { return (ws_value_t){WS_VALUE_BOOL, .as.integer = value}; }
ws_value_t ws_value_int(int64_t value) { return (ws_value_t){WS_VALUE_INT, .as.integer = value}; }
ws_value_t ws_value_uint(uint64_t value) {
  return (ws_value_t){WS_VALUE_UINT, .as.natural = value};
}
ws_value_t ws_value_float(double value) { return (ws_value_t){WS_VALUE_FLOAT, .as.real = value}; }
ws_value_t ws_value_complex(double real, double imag) {
  return (ws_value_t){WS_VALUE_COMPLEX, .as.parts = {real, imag}};
}
ws_value_t ws_value_strided(ws_array_t* array) {
  return (ws_value_t){WS_VALUE_STRIDED, .as.array = array};
}
ws_value_t ws_value_bytes(const void* data, size_t size) {
  return (ws_value_t){WS_VALUE_BYTES, .as.bytes = {data, size}};
}
ws_value_t ws_value_local_memory(size_t size) {
  return (ws_value_t){WS_VALUE_LOCAL_MEMORY, .as.natural = size};
}

static int fraction_bits(const ws_dtype_t* half) { return half == WS_FLOAT16 ? 10 : 7; }
static int least_exponent(const ws_dtype_t* half) { return half == WS_FLOAT16 ? -14 : -126; }

static double half_to_double(const ws_dtype_t* dtype, uint16_t bits) {
  const int digits = fraction_bits(dtype), one = 1 << digits, size = bits & 0x7fff;
  const int exponent = size >> digits, fraction = size % one, last = least_exponent(dtype) - digits;
  double magnitude = exponent ? ldexp(one + fraction, last + exponent - 1) : ldexp(fraction, last);
  if ((uint64_t)size >= ws_dtype_infinity(dtype)) magnitude = fraction ? NAN : INFINITY;
  return bits >> 15 ? -magnitude : magnitude;
}

static uint16_t double_to_half(const ws_dtype_t* dtype, double value) {
  const int digits = fraction_bits(dtype), least = least_exponent(dtype);
  const int sign = signbit(value) ? 0x8000 : 0, infinity = (int)ws_dtype_infinity(dtype);
  if (isnan(value)) return (uint16_t)(sign | infinity | 1 << (digits - 1));
  const double magnitude = fmin(fabs(value), 0x1p128);
  const int exponent = magnitude < ldexp(1, least) ? least : ilogb(magnitude);
  // The significand's leading one, and a carry out of it, both add to the exponent field.
  const int bits =
      ((exponent - least) << digits) + (int)nearbyint(ldexp(magnitude, digits - exponent));
  return (uint16_t)(sign | WS_MIN(bits, infinity));
}

// An integer's low bits only say whether any is set, so that a later rounding is the only one.
static double rounded_to_odd(const ws_value_t* number) {
  const double real = ws_number_real(number);
  if (number->kind > WS_VALUE_UINT || fabs(real) < 0x1p53) return real;
  ws_value_t odd = *number;
  odd.as.natural = (odd.as.natural | ((odd.as.natural & 2047) + 2047)) & ~UINT64_C(2047);
  return ws_number_real(&odd);
}

typedef union float_bits_t {
  uint16_t half;
  float single;
  double full;
} float_bits_t;

static double load_float(const char* element, const ws_dtype_t* dtype) {
  const int size = dtype->size;
  float_bits_t bits;
  memcpy(&bits, element, (size_t)size);
  if (size == 2) return half_to_double(dtype, bits.half);
  return size == 4 ? bits.single : bits.full;
}

static void store_float(double value, const ws_dtype_t* dtype, char* element) {
  const int size = dtype->size;
  float_bits_t bits = {.full = value};
  if (size == 2) bits.half = double_to_half(dtype, value);
  if (size == 4) bits.single = (float)value;
  memcpy(element, &bits, (size_t)size);
}

// Integers are little-endian, as on every device that the library accepts.
ws_value_t ws_value_typed(const ws_dtype_t* dtype, const void* element) {
  if (!dtype || !element) return ws_value_array(NULL);  // which every function refuses
  if (ws_dtype_is_record(dtype))
    return (ws_value_t){WS_VALUE_BYTES, dtype, .as.bytes = {element, (size_t)dtype->size}};
  const ws_dtype_t* part = ws_dtype_real(dtype);
  const int size = part->size, spare_bits = 64 - 8 * size;
  uint64_t bits = 0;
  memcpy(&bits, element, (size_t)size);
  ws_value_t value = ws_value_uint(bits);
  if (dtype->kind == WS_KIND_BOOL) value = ws_value_bool(bits != 0);
  if (dtype->kind == WS_KIND_SIGNED)
    value = ws_value_int((int64_t)(bits << spare_bits) >> spare_bits);
  if (dtype->kind == WS_KIND_FLOAT) value = ws_value_float(load_float(element, part));
  if (dtype->kind == WS_KIND_COMPLEX)
    value =
        ws_value_complex(load_float(element, part), load_float((const char*)element + size, part));
  value.dtype = dtype;
  return value;
}

ws_operand_type_t ws_number_type(const ws_value_t* number) {
  if (number->dtype) return (ws_operand_type_t){number->dtype, false};
  switch (number->kind) {
    case WS_VALUE_BOOL: return (ws_operand_type_t){WS_BOOL, true};
    case WS_VALUE_FLOAT: return (ws_operand_type_t){WS_FLOAT64, true};
    case WS_VALUE_COMPLEX: return (ws_operand_type_t){WS_COMPLEX128, true};
    default: return (ws_operand_type_t){WS_INT64, true};
  }
}

double ws_number_real(const ws_value_t* number) {
  if (number->kind == WS_VALUE_UINT) return (double)number->as.natural;
  return number->kind <= WS_VALUE_INT ? (double)number->as.integer : number->as.real;
}

bool ws_number_fits(const ws_value_t* number, const ws_dtype_t* dtype) {
  if (number->kind == WS_VALUE_HUGE_INT) return false;
  const bool is_signed = dtype->kind == WS_KIND_SIGNED;
  const uint64_t largest = UINT64_MAX >> (64 - 8 * dtype->size + is_signed);
  if (number->kind == WS_VALUE_UINT || number->as.integer >= 0)
    return number->as.natural <= largest;
  return is_signed && ~number->as.natural <= largest;
}

static ws_status_t store_integer(const ws_value_t* number, const ws_dtype_t* dtype,
                                 void* out_element) {
  ws_value_t whole = *number;
  if (number->kind == WS_VALUE_FLOAT) {
    const double real = trunc(number->as.real);
    if (isnan(real)) return WS_FAIL(WS_ERROR_VALUE, "cannot convert NaN to %s", dtype->name);
    if (real < -0x1p63 || real >= 0x1p64)
      whole.kind = WS_VALUE_HUGE_INT;
    else
      whole = real < 0 ? ws_value_int((int64_t)real) : ws_value_uint((uint64_t)real);
  }
  if (!ws_number_fits(&whole, dtype))
    return WS_FAIL(WS_ERROR_OVERFLOW, "%s is out of bounds for %s", ws_number_text(number).text,
                   dtype->name);
  memcpy(out_element, &whole.as.natural, (size_t)dtype->size);
  return WS_OK;
}

ws_status_t ws_number_store(const ws_value_t* number, const ws_dtype_t* dtype, void* out_element) {
  if (ws_dtype_is_record(dtype))
    return WS_FAIL(WS_ERROR_TYPE, "cannot use the number %s as %s; pick a field of the records",
                   ws_number_text(number).text, dtype->name);
  const bool is_complex = number->kind == WS_VALUE_COMPLEX;
  const double real = ws_number_real(number), imag = is_complex ? number->as.parts[1] : 0;
  char* element = out_element;
  if (dtype->kind == WS_KIND_BOOL) {
    *element = (char)(real != 0 || imag != 0);
  } else if (dtype->kind == WS_KIND_COMPLEX) {
    store_float(real, ws_dtype_real(dtype), element);
    store_float(imag, ws_dtype_real(dtype), element + dtype->size / 2);
  } else if (is_complex) {
    return WS_FAIL(WS_ERROR_TYPE, "cannot convert the complex number %s to %s",
                   ws_number_text(number).text, dtype->name);
  } else if (dtype->kind == WS_KIND_FLOAT) {
    store_float(dtype == WS_BFLOAT16 ? rounded_to_odd(number) : real, dtype, element);
  } else {
    return store_integer(number, dtype, element);
  }
  return WS_OK;
}

ws_number_text_t ws_number_text(const ws_value_t* number) {
  ws_number_text_t out;
  if (number->kind <= WS_VALUE_INT)
    snprintf(out.text, sizeof out.text, "%" PRId64, number->as.integer);
  else if (number->kind == WS_VALUE_UINT)
    snprintf(out.text, sizeof out.text, "%" PRIu64, number->as.natural);
  else if (number->kind == WS_VALUE_COMPLEX)
    snprintf(out.text, sizeof out.text, "%.15g%+.15gj", number->as.parts[0], number->as.parts[1]);
  else
    snprintf(out.text, sizeof out.text, "%.15g", number->as.real);
  return out;
}
