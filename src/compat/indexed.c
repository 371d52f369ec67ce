// Calling indexed snippets with a user's arrays and numbers.
#include "graph/indexed.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "array/basics/call.h"
#include "ops/scan/scan.h"

struct ws_indexed_t {
  ws_refcount_t references;
  ws_indexed_source_t source;
  ws_map_t variants;            // by ws_indexed_form_t
  atomic_bool needs_addresses;  // the text did not compile with elements
};

typedef struct variant_t {
  ws_snippet_t snippet;
  ws_graph_t* graph;
} variant_t;

typedef struct call_t {
  ws_indexed_t* indexed;
  const ws_value_t* values;
  const ws_operand_t* arrays[WS_MAX_INDEXED_PARAMETERS];  // NULL for other arguments
  const ws_operand_t* first;
  // Where the indices lie: its strides and offset count elements of plain memory. It has the first
  // array's shape, or one axis.
  ws_layout_t whole;
  ws_axes_t axes;
  bool is_flat;
  // A destination means a reduction, or a scan.
  const ws_array_t* destination;
  ws_scan_job_t* scan;
} call_t;

// A call's operands, in the order of ws_indexed_build.
typedef struct binding_t {
  ws_indexed_form_t form;
  int count;
  ws_operand_t operands[WS_MAX_INDEXED_PARAMETERS + 3];
  int64_t strides[WS_MAX_INDEXED_PARAMETERS + 3][WS_MAX_RANK];
  const ws_operand_t* listed[2 * WS_MAX_INDEXED_PARAMETERS + 3];
  int64_t scalars[WS_MAX_SCALAR_BYTES / 8];
} binding_t;

ws_status_t ws_indexed_create(const ws_indexed_desc_t* desc, ws_indexed_t** out_indexed) {
  ws_indexed_desc_t given;
  WS_TRY(ws_desc_read(desc, sizeof given, &given));
  WS_REQUIRE(out_indexed);
  ws_indexed_t* indexed = ws_calloc(1, sizeof *indexed);
  if (!indexed) return WS_FAIL_HOST_MEMORY();
  indexed->references = 1;
  const ws_status_t status = ws_indexed_source_init(&indexed->source, &given);
  if (status)
    ws_indexed_release(indexed);
  else
    *out_indexed = indexed;
  return status;
}

static void free_variant(void* context) {
  variant_t* variant = context;
  ws_graph_release(variant->graph);
  ws_snippet_free(&variant->snippet);
  free(variant);
}

void ws_indexed_retain(ws_indexed_t* indexed) {
  if (indexed) ws_refcount_retain(&indexed->references);
}

void ws_indexed_release(ws_indexed_t* indexed) {
  if (!indexed || !ws_refcount_release(&indexed->references)) return;
  ws_map_free(&indexed->variants, free_variant);
  ws_indexed_source_free(&indexed->source);
  free(indexed);
}

static void release_owner(ws_refcount_t* references) {
  ws_indexed_release((ws_indexed_t*)references);
}

static ws_status_t find_variant(ws_indexed_t* indexed, const ws_indexed_form_t* form,
                                variant_t** out_variant) {
  if ((*out_variant = ws_map_find(&indexed->variants, form, sizeof *form))) return WS_OK;
  variant_t* variant = *out_variant = ws_calloc(1, sizeof *variant);
  if (!variant) return WS_FAIL_HOST_MEMORY();
  ws_status_t status = ws_graph_create(&variant->graph);
  if (!status) {
    ws_snippet_label(&variant->snippet, indexed->source.desc.name);
    ws_indexed_build(&indexed->source, form, &variant->snippet, variant->graph);
    variant->graph->owner = form->fuses ? &indexed->references : NULL;  // else it is not put off
    variant->graph->release_owner = release_owner;
    status = variant->graph->status;
  }
  if (status) free_variant(variant);
  return status ? status
                : ws_map_add(&indexed->variants, form, sizeof *form, free_variant,
                             (void**)out_variant);
}

static ws_status_t find_arrays(call_t* call, size_t count) {
  const ws_indexed_desc_t* desc = &call->indexed->source.desc;
  if (count != desc->parameter_count)
    return WS_FAIL(WS_ERROR_TYPE, "%s takes %zu arguments, but got %zu", desc->name,
                   desc->parameter_count, count);
  ws_device_t* device = call->destination ? ws_array_device(call->destination) : NULL;
  for (size_t i = 0; i < count; i++) {
    const ws_value_t* value = &call->values[i];
    if (!desc->parameters[i].is_pointer || value->kind == WS_VALUE_NULL) continue;
    if (value->kind != WS_VALUE_ARRAY || !value->as.array)
      return WS_FAIL(WS_ERROR_TYPE,
                     "%s: parameter %s is a pointer, and needs an array on the device", desc->name,
                     desc->parameters[i].name);
    WS_TRY(ws_call_share_device(desc->name, value->as.array, &device));
    call->arrays[i] = &value->as.array->operand;
    if (!call->first) call->first = call->arrays[i];
  }
  return call->first ? WS_OK
                     : WS_FAIL(WS_ERROR_TYPE, "%s needs an array among its arguments", desc->name);
}

static ws_status_t lay_out_indices(call_t* call, const ws_index_range_t* range) {
  const ws_layout_t* first = &call->first->layout;
  const ws_index_range_t all = {0, ws_layout_size(first), 1};
  call->is_flat = range || call->scan;
  if (!call->is_flat) {
    call->whole = ws_layout_copy(first, &call->axes);
    call->whole.dtype = WS_UINT8;
    call->whole.offset = 0;
    ws_layout_pack(&call->whole, WS_KEEP_ORDER);
    return WS_OK;
  }
  if (!range) range = &all;
  const int64_t limit = INT64_C(1) << 48, step = range->step;
  if (!step || WS_MAX(WS_MAX(range->start, range->stop), step) > limit ||
      WS_MIN(WS_MIN(range->start, range->stop), step) < -limit)
    return WS_FAIL(WS_ERROR_VALUE,
                   "cannot count from %" PRId64 " to %" PRId64 " in steps of %" PRId64,
                   range->start, range->stop, step);
  const int64_t count = (range->stop - range->start + step - (step > 0 ? 1 : -1)) / step;
  call->whole = ws_layout_in(&call->axes, WS_UINT8, range->start);
  ws_layout_add_axis(&call->whole, WS_MAX(count, 0), step);
  return WS_OK;
}

static bool holds_indices(const call_t* call, const ws_layout_t* layout) {
  const ws_layout_t* whole = &call->whole;
  const int64_t count = ws_layout_size(whole), size = ws_layout_size(layout);
  if (!call->is_flat) return count <= size;
  const int64_t last = whole->offset + (count - 1) * whole->strides[0];
  return !count || (WS_MIN(whole->offset, last) >= 0 && WS_MAX(whole->offset, last) < size);
}

// Whether x[i] must follow the array's strides, since it is not the i-th element of its memory.
static bool needs_strides(const call_t* call, const ws_layout_t* layout) {
  if (!ws_layout_is_contiguous(layout, WS_KEEP_ORDER)) return true;
  if (call->is_flat || !ws_shape_equal(layout, &call->whole) || !ws_layout_size(layout))
    return false;
  for (int axis = 0; axis < layout->ndim; axis++)
    if (layout->shape[axis] > 1 &&
        layout->strides[axis] != call->whole.strides[axis] * layout->dtype->size)
      return true;
  return false;
}

// An element is loaded first and stored last, which only a change through another name would show.
static bool is_aliased(const call_t* call, size_t index) {
  const ws_indexed_source_t* source = &call->indexed->source;
  const ws_parameter_set_t changing = source->assigned | ~source->by_element;
  for (size_t i = 0; i < source->desc.parameter_count; i++)
    if (i != index && call->arrays[i] && (ws_set_has(changing, i) || ws_set_has(changing, index)) &&
        ws_operands_overlap(call->arrays[i], call->arrays[index]))
      return true;
  return false;
}

static bool goes_by_element(const call_t* call, size_t index, bool avoids_elements) {
  const ws_indexed_source_t* source = &call->indexed->source;
  const ws_layout_t* layout = &call->arrays[index]->layout;
  if (!ws_set_has(source->by_element, index) ||
      layout->dtype->size != source->carriers[index]->size)
    return false;
  if (needs_strides(call, layout))
    return call->is_flat ? layout->ndim == 1 && holds_indices(call, layout)
                         : ws_shape_equal(layout, &call->whole);
  return !avoids_elements && holds_indices(call, layout) && !is_aliased(call, index);
}

// An operand with the whole shape, which moves `unit` bytes for each index.
static ws_operand_t* add_operand(const call_t* call, binding_t* binding, ws_buffer_t* buffer,
                                 const ws_dtype_t* dtype, int64_t offset, int64_t unit) {
  const ws_layout_t* whole = &call->whole;
  int64_t* strides = binding->strides[binding->count];
  for (int axis = 0; axis < whole->ndim; axis++) strides[axis] = whole->strides[axis] * unit;
  ws_operand_t* operand = &binding->operands[binding->count];
  *operand = (ws_operand_t){
      buffer, .layout = {dtype, whole->ndim, whole->shape, strides, offset + whole->offset * unit}};
  binding->listed[binding->count++] = operand;
  return operand;
}

static ws_status_t bind_array(const call_t* call, size_t index, bool avoids_elements,
                              binding_t* binding) {
  const ws_indexed_source_t* source = &call->indexed->source;
  const ws_indexed_parameter_t* parameter = &source->parameters[index];
  const ws_operand_t* array = call->arrays[index];
  const ws_layout_t* layout = &array->layout;
  if (ws_set_has(source->assigned, index))
    WS_TRY(ws_array_check_writable(call->values[index].as.array));
  if (goes_by_element(call, index, avoids_elements)) {
    binding->form.elements |= UINT64_C(1) << index;
    const bool is_strided = needs_strides(call, layout);
    ws_operand_t* operand =
        add_operand(call, binding, array->buffer, source->carriers[index], layout->offset,
                    is_strided && call->is_flat ? layout->strides[0] : layout->dtype->size);
    if (is_strided && !call->is_flat) operand->layout.strides = layout->strides;
    return WS_OK;
  }
  if (!ws_layout_is_contiguous(layout, WS_KEEP_ORDER))
    return WS_FAIL(WS_ERROR_VALUE,
                   "%s: parameter %s needs a contiguous array, but got shape %s with strides %s; "
                   "pass a copy",
                   source->desc.name, parameter->name, WS_SHAPE_TEXT(layout),
                   ws_tuple_text(layout->ndim, layout->strides).text);
  add_operand(call, binding, array->buffer,
              parameter->is_const ? &ws_read_address : &ws_write_address, layout->offset, 0);
  return WS_OK;
}

static ws_status_t store_value(const ws_indexed_desc_t* desc, size_t index, const ws_value_t* value,
                               void* words) {
  const ws_indexed_parameter_t* parameter = &desc->parameters[index];
  const ws_dtype_t* dtype = parameter->dtype;
  if (ws_value_is_number(value) && !ws_dtype_is_record(dtype))
    return ws_number_store(value, dtype, words);
  if (value->kind != WS_VALUE_BYTES || !value->as.bytes.data ||
      value->as.bytes.size != (size_t)dtype->size)
    return WS_FAIL(WS_ERROR_TYPE, "%s: parameter %s is one %s; pass a value of that type",
                   desc->name, parameter->name, parameter->type);
  memcpy(words, value->as.bytes.data, value->as.bytes.size);
  return WS_OK;
}

static ws_status_t bind(const call_t* call, bool avoids_elements, binding_t* binding,
                        variant_t** out_variant) {
  const ws_indexed_source_t* source = &call->indexed->source;
  binding->form = (ws_indexed_form_t){0};
  binding->count = 0;
  bool fuses = source->is_plain && (!source->names_index || call->is_flat ||
                                    ws_layout_is_contiguous(&call->whole, WS_ROW_MAJOR));
  for (size_t i = 0; i < source->desc.parameter_count; i++) {
    if (call->arrays[i])
      WS_TRY(bind_array(call, i, avoids_elements, binding));
    else if (source->parameters[i].is_pointer)
      binding->form.nulls |= UINT64_C(1) << i;
    fuses &= !source->parameters[i].is_pointer || ws_set_has(binding->form.elements, i);
  }
  binding->form.fuses = fuses;
  WS_TRY(find_variant(call->indexed, &binding->form, out_variant));
  if (ws_indexed_counts(source, &binding->form)) {
    // The range's start and step are applied by the text.
    ws_operand_t* moving = add_operand(call, binding, call->first->buffer, &ws_read_address, 0, 1);
    moving->layout.offset = 0;
    if (call->is_flat) moving->layout.strides[0] = 1;
    add_operand(call, binding, call->first->buffer, &ws_read_address, 0, 0);
  }
  int64_t* words = memset(binding->scalars, 0, (size_t)(*out_variant)->graph->scalar_bytes);
  *words++ = ws_layout_size(&call->first->layout);
  *words++ = call->whole.offset;
  *words++ = call->is_flat ? call->whole.strides[0] : 1;
  for (size_t i = 0; i < source->desc.parameter_count; i++) {
    if (source->parameters[i].is_pointer) continue;
    WS_TRY(store_value(&source->desc, i, &call->values[i], words));
    words += (source->parameters[i].dtype->size + 7) / 8;
  }
  return WS_OK;
}

static ws_status_t run_statements(const call_t* call, binding_t* binding, ws_graph_t* graph) {
  const ws_indexed_source_t* source = &call->indexed->source;
  const ws_parameter_set_t unread = binding->form.fuses ? source->overwritten : 0;
  const ws_operand_t* outputs[WS_MAX_INDEXED_PARAMETERS];
  int given = 0, count = 0, output_count = 0;
  for (size_t i = 0; i < source->desc.parameter_count; i++) {
    if (!call->arrays[i]) continue;
    const ws_operand_t* operand = &binding->operands[given++];
    if (ws_set_has(binding->form.elements & source->assigned, i)) outputs[output_count++] = operand;
    if (!ws_set_has(unread, i)) binding->listed[count++] = operand;
  }
  if (!output_count) add_operand(call, binding, call->first->buffer, &ws_read_address, 0, 1);
  while (given < binding->count) binding->listed[count++] = &binding->operands[given++];
  for (int i = 0; i < output_count; i++) binding->listed[count++] = outputs[i];
  return ws_elementwise_run(graph, binding->listed, binding->scalars);
}

static ws_status_t run_items(const call_t* call, const binding_t* binding, ws_graph_t* graph) {
  const ws_dtype_t* carrier = call->indexed->source.result_carrier;
  ws_operand_t output = call->destination->operand;
  output.layout.dtype = carrier;
  const ws_reduce_job_t job = {graph,      binding->listed,   binding->scalars, &call->whole,
                               UINT64_MAX, WS_REDUCER_CUSTOM, .result = carrier};
  if (call->scan) {
    call->scan->items = job;
    return ws_scan_run(call->scan, &output);
  }
  output.layout.ndim = 0;
  return ws_reduce_run(&job, &output);
}

static ws_status_t try_call(const call_t* call, bool avoids_elements) {
  binding_t binding;
  variant_t* variant;
  WS_TRY(bind(call, avoids_elements, &binding, &variant));
  const ws_status_t status = call->destination ? run_items(call, &binding, variant->graph)
                                               : run_statements(call, &binding, variant->graph);
  if (status != WS_ERROR_COMPILE) return status;
  if (avoids_elements || !binding.form.elements)
    return WS_FAIL(status, "%s does not compile:\n%s", call->indexed->source.desc.name,
                   ws_last_error());
  WS_TRY(try_call(call, true));
  call->indexed->needs_addresses = true;
  return WS_OK;
}

static ws_status_t check_destination(const call_t* call) {
  const ws_indexed_desc_t* desc = &call->indexed->source.desc;
  if (!call->destination != !desc->combine)
    return WS_FAIL(WS_ERROR_TYPE, desc->combine ? "%s has a result" : "%s has no result",
                   desc->name);
  if (!call->destination) return WS_OK;
  const ws_layout_t* layout = &call->destination->operand.layout;
  if (layout->dtype != desc->result_dtype)
    return WS_FAIL(WS_ERROR_TYPE, "%s gives %s, but its output is %s", desc->name,
                   desc->result_dtype->name, layout->dtype->name);
  const ws_operand_t* segments = call->scan ? call->scan->segments : NULL;
  if (segments && (segments->layout.dtype != WS_BOOL ||
                   segments->buffer->device != call->first->buffer->device ||
                   !ws_shape_equal(&segments->layout, &call->whole)))
    return WS_FAIL(WS_ERROR_VALUE, "%s: segments must be bools of shape %s on the same device",
                   desc->name, WS_SHAPE_TEXT(&call->whole));
  if (call->scan ? !ws_shape_equal(layout, &call->whole) : ws_layout_size(layout) != 1)
    return WS_FAIL(WS_ERROR_VALUE, "%s: the output has shape %s, but the result has shape %s",
                   desc->name, WS_SHAPE_TEXT(layout),
                   call->scan ? WS_SHAPE_TEXT(&call->whole) : "()");
  return ws_array_check_writable(call->destination);
}

static ws_status_t run(call_t* call, const ws_index_range_t* range, size_t count) {
  WS_REQUIRE(call->indexed && (call->values || !count));
  WS_TRY(find_arrays(call, count));
  WS_TRY(lay_out_indices(call, range));
  WS_TRY(check_destination(call));
  return try_call(call, call->indexed->needs_addresses);
}

ws_status_t ws_indexed_run(ws_indexed_t* indexed, const ws_index_range_t* range, size_t count,
                           const ws_value_t* arguments) {
  return run(&(call_t){indexed, .values = arguments}, range, count);
}

ws_status_t ws_indexed_reduce(ws_indexed_t* indexed, const ws_index_range_t* range, size_t count,
                              const ws_value_t* arguments, ws_array_t* destination) {
  WS_REQUIRE(destination);
  return run(&(call_t){indexed, arguments, .destination = destination}, range, count);
}

ws_status_t ws_indexed_scan(ws_indexed_t* indexed, const ws_index_range_t* range, size_t count,
                            const ws_value_t* arguments, bool exclusive, const ws_array_t* segments,
                            ws_array_t* destination) {
  WS_REQUIRE(destination);
  ws_scan_job_t scan = {.segments = segments ? &segments->operand : NULL,
                        .is_exclusive = exclusive};
  return run(&(call_t){indexed, arguments, .destination = destination, .scan = &scan}, range,
             count);
}
