// Checking a launch of a user's kernel against its signature and the device's limits.
#include <inttypes.h>
#include <string.h>

#include "layout/fields.h"
#include "layout/number.h"
#include "runtime/module.h"
#include "runtime/operand.h"
#include "runtime/submit.h"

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
  if (!wanted) {
    const int64_t row = last_extent(layout) * given->size;
    if (!parameter->size || row == parameter->size ||
        (given == WS_UINT8 && row % parameter->size == 0))
      return WS_OK;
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

static ws_status_t bind_bytes(const ws_parameter_t* parameter, const ws_value_t* value,
                              ws_argument_t* out_argument) {
  if (parameter->letter == 'm' || parameter->letter == 'p')
    return REFUSE_TYPE("is an image or a sampler, but got %s", describe_value(value));
  if (value->kind != WS_VALUE_BYTES || !value->as.bytes.data)
    return REFUSE_TYPE("is a struct or vector of %" PRId64
                       " bytes, but got %s; pass a NumPy array or record, or bytes, of that size",
                       parameter->size, describe_value(value));
  if (value->dtype && ws_dtype_is_record(value->dtype))
    WS_TRY(check_record(parameter, value->dtype));
  else if (value->dtype && parameter->dtype && !fits_number(parameter, ws_dtype_real(value->dtype)))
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

// On failure, the message is a predicate that lacks its subject.
static ws_status_t bind(const ws_device_t* device, const ws_parameter_t* parameter,
                        const ws_value_t* value, void* storage, ws_argument_t* out_argument) {
  if (parameter->is_local) return bind_local(device, value, out_argument);
  if (parameter->pointers) return bind_pointer(device, parameter, value, out_argument);
  if (parameter->dtype && parameter->lanes == 1)
    return bind_number(parameter, value, storage, out_argument);
  return bind_bytes(parameter, value, out_argument);
}

static ws_status_t blame_parameter(ws_status_t status, const ws_signature_t* signature,
                                   size_t index) {
  ws_text_t message = {0};
  ws_text_printf(&message, "kernel %s: parameter %zu (", signature->name, index + 1);
  ws_parameter_write(&signature->parameters[index], &message);
  ws_text_printf(&message, ") %s", ws_last_error());
  return WS_FAIL_WITH_TEXT(status, &message);
}

#define REFUSE_LAUNCH(format, ...) \
  WS_FAIL(WS_ERROR_VALUE, "kernel %s: " format, kernel->signature.name, __VA_ARGS__)

static ws_status_t check_geometry(const ws_kernel_t* kernel, const ws_launch_desc_t* desc,
                                  ws_geometry_t* geometry) {
  const ws_target_t* target = kernel->module->device->target;
  const ws_function_t* function = &kernel->entry->function;
  int64_t threads = 1;
  for (int axis = 0; axis < 3; axis++) {
    const int64_t grid = geometry->grid[axis] = axis && !desc->grid[axis] ? 1 : desc->grid[axis];
    const int64_t block = geometry->block[axis] =
        axis && !desc->block[axis] ? 1 : desc->block[axis];
    if (grid < 0 || grid > target->max_grid[axis])
      return REFUSE_LAUNCH("the grid has %" PRId64 " blocks along %c; the limit is 0 to %" PRId64,
                           grid, "xyz"[axis], target -> max_grid[axis]);
    if (block < 1 || block > target->max_block[axis])
      return REFUSE_LAUNCH("the block has %" PRId64 " threads along %c; the limit is 1 to %" PRId64,
                           block, "xyz"[axis], target -> max_block[axis]);
    if (function->required_block[0] && block != function->required_block[axis])
      return REFUSE_LAUNCH("its declaration requires the block %s",
                           ws_tuple_text(3, function->required_block).text);
    if (desc->grid[axis] || desc->block[axis]) geometry->last_axis = axis;
    threads *= block;
  }
  if (threads > function->max_threads)
    return REFUSE_LAUNCH("the block has %" PRId64 " threads; the limit for this kernel is %" PRId64,
                         threads, function->max_threads);
  int64_t blocks;
  if (__builtin_mul_overflow(geometry->grid[0] * geometry->grid[1], geometry->grid[2], &blocks))
    return REFUSE_LAUNCH("the grid %s has more than 2^63 blocks",
                         ws_tuple_text(3, geometry->grid).text);
  geometry->shared = desc->shared;
  if (desc->shared && kernel->module->device->backend->language != WS_LANGUAGE_CUDA)
    return REFUSE_LAUNCH("OpenCL C has no dynamic shared memory; pass LocalMemory(%" PRId64
                         ") to a local pointer",
                         desc->shared);
  return WS_OK;
}

static ws_status_t check_shared(const ws_kernel_t* kernel, int64_t dynamic) {
  const int64_t limit = kernel->module->device->target->max_shared,
                declared = kernel->entry->function.static_shared;
  if (dynamic >= 0 && dynamic <= limit - declared) return WS_OK;
  return REFUSE_LAUNCH("%" PRId64 " bytes of shared memory, beside the %" PRId64
                       " that it declares, do not fit; the limit is %" PRId64,
                       dynamic, declared, limit);
}

// Moves the buffers' offsets into arguments of their own.
static ws_status_t launch_with_offsets(ws_kernel_t* kernel, const ws_geometry_t* geometry,
                                       size_t count, ws_argument_t* arguments) {
  int64_t offsets[WS_MAX_ARGUMENTS];
  size_t total = count;
  for (size_t i = 0; i < count; i++) {
    if (arguments[i].kind < WS_ARGUMENT_READ) continue;
    if (total == WS_MAX_ARGUMENTS)
      return REFUSE_LAUNCH("with %zu parameters, it cannot take views; pass copies", count);
    offsets[i] = arguments[i].offset;
    arguments[i].offset = 0;
    arguments[total++] = ws_argument_bytes(&offsets[i], sizeof offsets[i]);
  }
  const ws_entry_t* entry;
  WS_TRY(ws_kernel_offset_entry(kernel, &entry));
  return ws_submit_launch(entry, geometry, total, arguments);
}

ws_status_t ws_kernel_launch(ws_kernel_t* kernel, const ws_launch_desc_t* desc, size_t count,
                             const ws_value_t* arguments) {
  WS_REQUIRE(kernel && (arguments || !count));
  ws_launch_desc_t given;
  WS_TRY(ws_desc_read(desc, sizeof given, &given));
  const ws_signature_t* signature = &kernel->signature;
  if (count != signature->count)
    return REFUSE_TYPE("kernel %s takes %zu argument%s, but got %zu", signature->text.data,
                       signature->count, signature->count == 1 ? "" : "s", count);

  const ws_device_t* device = kernel->module->device;
  ws_argument_t bound[WS_MAX_ARGUMENTS];
  _Alignas(WS_MAX_NUMBER_SIZE) char numbers[WS_MAX_ARGUMENTS][WS_MAX_NUMBER_SIZE];
  int64_t local_bytes = 0;
  bool has_offset = false;
  for (size_t i = 0; i < count; i++) {
    const ws_status_t status =
        bind(device, &signature->parameters[i], &arguments[i], numbers[i], &bound[i]);
    if (status) return blame_parameter(status, signature, i);
    if (bound[i].kind == WS_ARGUMENT_LOCAL) local_bytes += (int64_t)bound[i].size;
    has_offset |= bound[i].kind >= WS_ARGUMENT_READ && bound[i].offset;
  }
  ws_geometry_t geometry = {0};
  WS_TRY(check_geometry(kernel, &given, &geometry));
  WS_TRY(check_shared(kernel, geometry.shared + local_bytes));
  if (!geometry.grid[0]) return WS_OK;
  if (has_offset && !device->backend->has_addresses)
    return launch_with_offsets(kernel, &geometry, count, bound);
  return ws_submit_launch(kernel->entry, &geometry, count, bound);
}
