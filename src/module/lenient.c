#include "module/lenient.h"

#include <string.h>

#include "layout/number.h"
#include "module/texture.h"
#include "runtime/memory/operand.h"

static bool is_integer(const ws_value_t* value) {
  return value->kind == WS_VALUE_INT || value->kind == WS_VALUE_UINT;
}

static bool is_wide_integer(const ws_dtype_t* dtype) {
  return ws_dtype_is_integer(dtype) && dtype->size == sizeof(ws_memory_t);
}

static bool bind_array(const ws_device_t* device, const ws_parameter_t* parameter,
                       const ws_array_t* array, ws_argument_t* out_argument) {
  const bool holds_address = device->backend->has_addresses && parameter->lanes <= 1 &&
                             parameter->size == sizeof(ws_memory_t) &&
                             (!parameter->dtype || is_wide_integer(parameter->dtype));
  if (!array || !(parameter->pointers || holds_address)) return false;
  const ws_operand_t* operand = ws_array_operand(array);
  if (operand->buffer->device != device) return false;
  const bool only_reads = (parameter->pointers && parameter->is_const) || operand->is_read_only;
  *out_argument =
      (only_reads ? ws_argument_read : ws_argument_write)(operand->buffer, operand->layout.offset);
  return true;
}

// The dtype in which a number's bits fill the parameter, or NULL.
static const ws_dtype_t* bits_dtype(const ws_device_t* device, const ws_parameter_t* parameter,
                                    const ws_value_t* number) {
  const bool is_negative = number->kind == WS_VALUE_INT && number->as.integer < 0;
  if (parameter->pointers)
    return is_integer(number) && !is_negative &&
                   (device->backend->has_addresses || !number->as.natural)
               ? WS_UINT64
               : NULL;
  const ws_dtype_t *given = number->dtype, *wanted = parameter->dtype;
  if (wanted && parameter->lanes == 1) {
    if (ws_dtype_is_half(wanted)) return given == WS_UINT16 ? given : NULL;
    return is_integer(number) && ws_dtype_is_integer(wanted)
               ? ws_dtype_find(is_negative ? WS_KIND_SIGNED : WS_KIND_UNSIGNED, wanted->size)
               : NULL;
  }
  if (given && given->size == parameter->size) return given;
  return number->kind == WS_VALUE_COMPLEX ? ws_dtype_find(WS_KIND_COMPLEX, (int)parameter->size)
                                          : NULL;
}

static bool fills(const ws_device_t* device, const ws_parameter_t* parameter,
                  const ws_value_t* bytes) {
  if (!bytes->as.bytes.data) return false;
  if (!parameter->pointers) return bytes->as.bytes.size == (size_t)parameter->size;
  return device->backend->has_addresses && bytes->as.bytes.size == sizeof(ws_memory_t) &&
         (!bytes->dtype || is_wide_integer(bytes->dtype));
}

// What follows "image" in the type of a parameter that takes the texture.
static const char* image_type(const ws_texture_t* texture) {
  static const char* const plain[] = {"1d_t", "2d_t", "3d_t"};
  const int ndim = texture->raw.format.ndim;
  if (!texture->object) return "1d_buffer_t";
  if (ws_texture_is_array(texture)) return ndim == 2 ? "1d_array_t" : "2d_array_t";
  return plain[ndim - 1];
}

static bool bind_image(const ws_device_t* device, const ws_parameter_t* parameter,
                       const ws_value_t* value, ws_argument_t* out_argument) {
  const ws_texture_t* texture = value->kind == WS_VALUE_TEXTURE ? value->as.texture : NULL;
  const char* kind = strstr(parameter->type, "image");
  if (!texture || texture->device != device || !kind) return false;
  const bool only_reads = ws_string_starts_with(parameter->type, "read_only");
  *out_argument = (only_reads ? ws_argument_read : ws_argument_write)(
      texture->object ? texture->object : texture->buffer_object, 0);
  return strcmp(kind + strlen("image"), image_type(texture)) == 0;
}

bool ws_bind_leniently(const ws_device_t* device, const ws_parameter_t* parameter,
                       const ws_value_t* value, void* storage, ws_argument_t* out_argument) {
  if (parameter->letter == 'm') return bind_image(device, parameter, value, out_argument);
  if (parameter->is_local || parameter->letter == 'p') return false;
  if (value->kind == WS_VALUE_ARRAY || value->kind == WS_VALUE_STRIDED)
    return bind_array(device, parameter, value->as.array, out_argument);
  if (value->kind == WS_VALUE_BYTES) {
    *out_argument = ws_argument_bytes(value->as.bytes.data, value->as.bytes.size);
    return fills(device, parameter, value);
  }
  const ws_dtype_t* dtype = ws_value_is_number(value) ? bits_dtype(device, parameter, value) : NULL;
  if (!dtype || ws_number_store(value, dtype, storage)) return false;
  *out_argument = ws_argument_bytes(storage, (size_t)dtype->size);
  return true;
}
