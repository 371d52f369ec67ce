// Checking a launch's values against the kernel's signature, and converting them.
#include <inttypes.h>
#include <string.h>

#include "layout/fields.h"
#include "layout/number.h"
#include "module/launch.h"
#include "module/lenient.h"
#include "module/texture.h"
#include "runtime/memory/operand.h"

#define REFUSE_TYPE(...) WS_FAIL(WS_ERROR_TYPE, __VA_ARGS__)

// For messages.
static const char* describe_value(const ws_value_t* value) {
  switch (value->kind) {
    case WS_VALUE_ARRAY:
    case WS_VALUE_STRIDED: return "an array";
    case WS_VALUE_BOOL: return "a bool";
    case WS_VALUE_INT:
    case WS_VALUE_UINT:
    case WS_VALUE_HUGE_INT: return "an int";
    case WS_VALUE_FLOAT: return "a float";
    case WS_VALUE_COMPLEX: return "a complex number";
    case WS_VALUE_BYTES:
      return value->as.bytes.data || value->dtype ? "a host array" : "another kind of object";
    case WS_VALUE_LOCAL_MEMORY: return "local memory";
    case WS_VALUE_TEXTURE: return "a texture";
    case WS_VALUE_NULL: return "a null pointer";
    default: return "a value of an unknown kind";
  }
}

static int64_t last_extent(const ws_layout_t* layout) {
  return layout->ndim ? layout->shape[layout->ndim - 1] : 1;
}

static bool fits_number(const ws_parameter_t* parameter, const ws_dtype_t* dtype) {
  if (dtype == parameter->dtype) return true;
  // OpenCL has no pointer to bool, and plain char is neither signed nor unsigned.
  return parameter->dtype->size == 1 &&
         (dtype->kind == WS_KIND_BOOL || (parameter->letter == 'h' && dtype->size == 1));
}

// The compiler tells a struct's size, but its members only if it has the form of a vector.
static ws_status_t check_record(const ws_parameter_t* parameter, const ws_dtype_t* given) {
  const ws_dtype_t* wanted = parameter->dtype;
  if (parameter->lanes == 1 && wanted)
    return REFUSE_TYPE("is for %s, but got %s; pass a field, or view the records as %s",
                       wanted->name, given->name, wanted->name);
  const bool has_size = !parameter->size || parameter->size == given->size;
  if (has_size && (!wanted || ws_dtype_is_made_of(given, wanted))) return WS_OK;
  if (wanted)
    return REFUSE_TYPE("is for vectors of %d %s, but got %s", parameter->lanes, wanted->name,
                       given->name);
  return REFUSE_TYPE("is for structs of %" PRId64
                     " bytes, but got %s; declare the struct with c_declaration",
                     parameter->size, given->name);
}

// __nv_bfloat16 is a struct, and so it may be given as its bits.
static bool holds_bits(const ws_parameter_t* parameter, const ws_dtype_t* given) {
  return parameter->dtype == WS_BFLOAT16 && ws_dtype_is_integer(given);
}

static ws_status_t check_element_type(const ws_parameter_t* parameter, const ws_layout_t* layout) {
  const ws_dtype_t *given = layout->dtype, *wanted = parameter->dtype;
  if (parameter->pointers > 1) {
    if (ws_dtype_is_integer(given) && given->size == sizeof(uint64_t)) return WS_OK;
    return REFUSE_TYPE(
        "points to pointers, but a %s array is flat; declare a plain pointer, and index it as [row "
        "* width + column]",
        given->name);
  }
  if (ws_dtype_is_record(given)) return check_record(parameter, given);
  const int64_t row = last_extent(layout) * given->size;
  const bool fits_struct = !parameter->size || row == parameter->size ||
                           (given == WS_UINT8 && row % parameter->size == 0);
  if (holds_bits(parameter, given) && fits_struct) return WS_OK;
  if (!wanted) {
    if (fits_struct) return WS_OK;
    return REFUSE_TYPE("points to structs of %" PRId64
                       " bytes, but got a %s array of shape %s; make its last axis one struct, or "
                       "pass the bytes as uint8",
                       parameter->size, given->name, WS_SHAPE_TEXT(layout));
  }
  if (parameter->lanes == 1) {
    if (fits_number(parameter, given)) return WS_OK;
    return REFUSE_TYPE(
        "points to %s, but got a %s array; convert it with astype(%s), or change the declaration",
        wanted->name, given->name, wanted->name);
  }
  if (fits_number(parameter, given) && last_extent(layout) == parameter->lanes) return WS_OK;
  if (parameter->lanes == 2 && given->kind == WS_KIND_COMPLEX && ws_dtype_real(given) == wanted)
    return WS_OK;
  return REFUSE_TYPE(
      "points to vectors of %d %s, but got a %s array of shape %s; pass a %s array whose last axis "
      "has length %d",
      parameter->lanes, wanted->name, given->name, WS_SHAPE_TEXT(layout), wanted->name,
      parameter->lanes);
}

static ws_status_t check_alignment(const ws_parameter_t* parameter, const ws_layout_t* layout) {
  const int64_t alignment = WS_MAX(parameter->alignment, layout->dtype->alignment);
  if (!(layout->offset & (alignment - 1))) return WS_OK;
  return WS_FAIL(WS_ERROR_VALUE,
                 "needs an address that is a multiple of %" PRId64
                 ", but this view starts at byte %" PRId64 "; pass a copy of it",
                 alignment, layout->offset);
}

static ws_status_t bind_pointer(const ws_device_t* device, const ws_parameter_t* parameter,
                                const ws_value_t* value, ws_argument_t* out_argument) {
  if (value->kind == WS_VALUE_NULL) {
    static const ws_memory_t null;
    *out_argument = ws_argument_bytes(&null, sizeof null);
    return WS_OK;
  }
  if (value->kind != WS_VALUE_ARRAY && value->kind != WS_VALUE_STRIDED)
    return REFUSE_TYPE(
        "is a pointer, but got %s%s%s; pass an array on the device, such as asarray makes",
        describe_value(value), value->dtype ? " of type " : "",
        value->dtype ? value->dtype->name : "");
  if (!value->as.array) return WS_FAIL(WS_ERROR_VALUE, "got a NULL array");
  const ws_operand_t* operand = ws_array_operand(value->as.array);
  const ws_layout_t* layout = &operand->layout;
  if (operand->buffer->device != device)
    return WS_FAIL(WS_ERROR_VALUE,
                   "got an array on %s, but the kernel is on %s; move it with to_device",
                   operand->buffer->device->id, device->id);
  WS_TRY(check_element_type(parameter, layout));
  if (value->kind == WS_VALUE_ARRAY && !ws_layout_is_contiguous(layout, WS_ROW_MAJOR))
    return WS_FAIL(WS_ERROR_VALUE,
                   "needs a row-major contiguous array, but got shape %s with strides %s; pass "
                   "ascontiguousarray(x), or strided(x) if the kernel handles the strides",
                   WS_SHAPE_TEXT(layout), ws_tuple_text(layout->ndim, layout->strides).text);
  if (operand->is_read_only && !parameter->is_const)
    return WS_FAIL(
        WS_ERROR_VALUE,
        "may write, but got a read-only broadcast view; declare it const, or pass a copy");
  WS_TRY(check_alignment(parameter, layout));
  *out_argument =
      (parameter->is_const ? ws_argument_read : ws_argument_write)(operand->buffer, layout->offset);
  return WS_OK;
}

static ws_status_t bind_local(const ws_device_t* device, const ws_value_t* value,
                              ws_argument_t* out_argument) {
  if (value->kind != WS_VALUE_LOCAL_MEMORY)
    return REFUSE_TYPE("points to local memory, but got %s; pass LocalMemory(nbytes)",
                       describe_value(value));
  if (!value->as.natural || value->as.natural > (uint64_t)device->target->max_shared)
    return WS_FAIL(WS_ERROR_VALUE,
                   "got %" PRIu64
                   " bytes of local memory; it needs at least 1, and the limit is %" PRId64,
                   value->as.natural, device->target->max_shared);
  *out_argument = (ws_argument_t){WS_ARGUMENT_LOCAL, .size = value->as.natural};
  return WS_OK;
}

// An OpenCL vector of three lanes has room for a fourth, which the host's has not.
static bool pad_lanes(const ws_parameter_t* parameter, const ws_value_t* value, void* storage,
                      ws_argument_t* out_argument) {
  const ws_dtype_t* lane = parameter->dtype;
  const size_t size = value->as.bytes.size;
  if (!lane || !strchr(parameter->type, '3') || parameter->size != 4 * (int64_t)lane->size ||
      size != 3 * (size_t)lane->size || !value->dtype || !ws_dtype_is_made_of(value->dtype, lane))
    return false;
  memcpy(memset(storage, 0, (size_t)parameter->size), value->as.bytes.data, size);
  *out_argument = ws_argument_bytes(storage, (size_t)parameter->size);
  return true;
}

static ws_status_t bind_bytes(const ws_parameter_t* parameter, const ws_value_t* value,
                              void* storage, ws_argument_t* out_argument) {
  if (value->kind != WS_VALUE_BYTES || !value->as.bytes.data)
    return REFUSE_TYPE("is a struct or vector of %" PRId64
                       " bytes, but got %s; pass a NumPy array or record, or bytes, of that size",
                       parameter->size, describe_value(value));
  if (pad_lanes(parameter, value, storage, out_argument)) return WS_OK;
  if (value->dtype && ws_dtype_is_record(value->dtype))
    WS_TRY(check_record(parameter, value->dtype));
  else if (value->dtype && parameter->dtype && !holds_bits(parameter, value->dtype) &&
           !fits_number(parameter, ws_dtype_real(value->dtype)))
    return REFUSE_TYPE("is a vector of %s, but got %s values", parameter->dtype->name,
                       value->dtype->name);
  if (parameter->size && value->as.bytes.size != (size_t)parameter->size)
    return REFUSE_TYPE("has %" PRId64 " bytes, but got %zu", parameter->size, value->as.bytes.size);
  *out_argument = ws_argument_bytes(value->as.bytes.data, value->as.bytes.size);
  return WS_OK;
}

static ws_status_t bind_number(const ws_parameter_t* parameter, const ws_value_t* value,
                               void* storage, ws_argument_t* out_argument) {
  const ws_dtype_t* dtype = parameter->dtype;
  if (!ws_value_is_number(value))
    return REFUSE_TYPE("is one %s, but got %s; pass a number, or declare a pointer", dtype->name,
                       describe_value(value));
  if (value->kind >= WS_VALUE_FLOAT && dtype->kind < WS_KIND_FLOAT)
    return REFUSE_TYPE("is %s, but got %s, %s; pass an int, or change the declaration", dtype->name,
                       describe_value(value), ws_number_text(value).text);
  const ws_status_t status = ws_number_store(value, dtype, storage);
  if (status) return WS_FAIL(status, "cannot hold its argument: %s", ws_last_error());
  *out_argument = ws_argument_bytes(storage, (size_t)dtype->size);
  return WS_OK;
}

static ws_status_t bind_texture(const ws_device_t* device, const ws_parameter_t* parameter,
                                const ws_value_t* value, ws_argument_t* out_argument) {
  if (value->kind != WS_VALUE_TEXTURE)
    return REFUSE_TYPE("is an image or a sampler, but got %s; pass a Texture",
                       describe_value(value));
  const ws_texture_t* texture = value->as.texture;
  if (!texture) return WS_FAIL(WS_ERROR_VALUE, "got a NULL texture");
  if (texture->device != device)
    return WS_FAIL(WS_ERROR_VALUE, "got a texture on %s, but the kernel is on %s",
                   texture->device->id, device->id);
  if (parameter->letter == 'p') {
    *out_argument = ws_argument_bytes(&texture->raw.sampler, sizeof texture->raw.sampler);
    return WS_OK;
  }
  ws_buffer_t* object =
      parameter->letter == '?' && texture->buffer_object ? texture->buffer_object : texture->object;
  if (parameter->letter == 'm') {
    const char* kind = strstr(parameter->type, "image");
    const int ndim = texture->raw.format.ndim;
    if (!ws_string_starts_with(parameter->type, "read_only"))
      return REFUSE_TYPE("may write, but a texture is read-only; write to an array");
    if (ws_texture_is_array(texture))
      return REFUSE_TYPE("got an array of images; declare it as image%dd_array_t", ndim - 1);
    if (!kind || kind[strlen("image")] != '0' + ndim || strstr(kind, "array"))
      return REFUSE_TYPE("got a %d-D texture; declare it as image%dd_t", ndim, ndim);
    if (strstr(kind, "buffer")) object = texture->buffer_object;
    if (!object)
      return WS_FAIL(WS_ERROR_VALUE, "cannot have %" PRId64 " texels; declare it as %s",
                     texture->raw.format.size[0],
                     texture->object ? "image1d_t" : "image1d_buffer_t");
  }
  *out_argument = ws_argument_read(object, 0);
  return WS_OK;
}

// A binary tells only a parameter's size, so the value decides its type.
static ws_status_t bind_untyped(const ws_device_t* device, const ws_parameter_t* parameter,
                                const ws_value_t* value, void* storage,
                                ws_argument_t* out_argument) {
  ws_parameter_t assumed = *parameter;
  if (value->kind == WS_VALUE_BYTES) return bind_bytes(parameter, value, storage, out_argument);
  if (!ws_value_is_number(value)) {
    if (parameter->size != sizeof(ws_memory_t))
      return REFUSE_TYPE("is no pointer, but got %s", describe_value(value));
    assumed.size = 0;
    assumed.is_const = value->kind != WS_VALUE_TEXTURE && value->kind != WS_VALUE_NULL &&
                       value->kind != WS_VALUE_LOCAL_MEMORY && value->as.array &&
                       ws_array_operand(value->as.array)->is_read_only;
    return value->kind == WS_VALUE_TEXTURE ? bind_texture(device, parameter, value, out_argument)
                                           : bind_pointer(device, &assumed, value, out_argument);
  }
  const bool is_negative = value->kind == WS_VALUE_INT && value->as.integer < 0;
  const ws_kind_t kind = value->kind == WS_VALUE_COMPLEX ? WS_KIND_COMPLEX
                         : value->kind == WS_VALUE_FLOAT ? WS_KIND_FLOAT
                         : is_negative                   ? WS_KIND_SIGNED
                                                         : WS_KIND_UNSIGNED;
  if (!(assumed.dtype = ws_dtype_find(kind, (int)parameter->size)))
    return REFUSE_TYPE("cannot be %s; pass a NumPy array or record, or bytes, of its size",
                       describe_value(value));
  return bind_number(&assumed, value, storage, out_argument);
}

// On failure, the message is a predicate that lacks its subject.
static ws_status_t bind(const ws_device_t* device, const ws_parameter_t* parameter,
                        const ws_value_t* value, void* storage, ws_argument_t* out_argument) {
  if (parameter->is_local) return bind_local(device, value, out_argument);
  if (parameter->pointers) return bind_pointer(device, parameter, value, out_argument);
  if (parameter->dtype && parameter->lanes == 1) {
    if (value->kind == WS_VALUE_TEXTURE && parameter->dtype == WS_UINT64 &&
        device->backend->language == WS_LANGUAGE_CUDA)
      return bind_texture(device, parameter, value, out_argument);
    if (parameter->dtype != WS_BFLOAT16 || value->kind != WS_VALUE_BYTES)
      return bind_number(parameter, value, storage, out_argument);
  }
  if (parameter->letter == 'm' || parameter->letter == 'p')
    return bind_texture(device, parameter, value, out_argument);
  if (parameter->letter == '?')
    return bind_untyped(device, parameter, value, storage, out_argument);
  return bind_bytes(parameter, value, storage, out_argument);
}

void ws_launch_name_parameter(const ws_signature_t* signature, size_t index, ws_text_t* text) {
  ws_text_printf(text, "parameter %zu (", index + 1);
  ws_parameter_write(&signature->parameters[index], text);
  ws_text_append(text, ")");
}

static ws_status_t blame_parameter(ws_status_t status, const ws_signature_t* signature,
                                   size_t index) {
  ws_text_t message = {0};
  ws_text_printf(&message, "kernel %s: ", signature->name);
  ws_launch_name_parameter(signature, index, &message);
  ws_text_printf(&message, " %s", ws_last_error());
  return WS_FAIL_WITH_TEXT(status, &message);
}

ws_status_t ws_launch_bind(ws_launch_t* launch, size_t count) {
  const ws_signature_t* signature = &launch->kernel->signature;
  const bool has_samplers = launch->is_lenient && count == signature->count;
  if (count != signature->value_count && !has_samplers)
    return REFUSE_TYPE("kernel %s takes %zu argument%s, but got %zu%s", signature->text.data,
                       signature->value_count, signature->value_count == 1 ? "" : "s", count,
                       signature->value_count < signature->count
                           ? "; one texture fills an image and the sampler after it"
                           : "");
  const ws_device_t* device = launch->kernel->module->device;
  int64_t local_bytes = 0;
  bool has_offset = false;
  for (size_t i = 0; i < signature->count; i++) {
    const ws_parameter_t* parameter = &signature->parameters[i];
    ws_argument_t* bound = &launch->arguments[i];
    const ws_value_t* value = &launch->values[has_samplers ? i : parameter->value];
    const bool is_bound = launch->is_lenient &&
                          ws_bind_leniently(device, parameter, value, launch->numbers[i], bound);
    const ws_status_t status =
        is_bound ? WS_OK : bind(device, parameter, value, launch->numbers[i], bound);
    if (status) return blame_parameter(status, signature, i);
    if (bound->kind == WS_ARGUMENT_LOCAL) local_bytes += (int64_t)bound->size;
    has_offset |= ws_argument_is_buffer(bound) && bound->offset;
  }
  launch->local_bytes = local_bytes;
  launch->has_offset = has_offset;
  return WS_OK;
}

ws_value_t ws_value_null(void) { return (ws_value_t){.kind = WS_VALUE_NULL}; }
