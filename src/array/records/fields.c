// Views of fields, and assignment to records.
#include "array/records/fields.h"

#include <stdlib.h>
#include <string.h>

#include "layout/fields.h"
#include "layout/number.h"
#include "ops/elementwise/elementwise.h"
#include "ops/elementwise/record_move.h"

static ws_status_t find_field(const ws_array_t* array, const char* name, ws_status_t missing,
                              const ws_field_t** out_field) {
  WS_REQUIRE(name);
  const ws_dtype_t* dtype = ws_array_dtype(array);
  if ((*out_field = ws_field_find(dtype, name))) return WS_OK;
  if (ws_dtype_is_record(dtype))
    return WS_FAIL(missing, "there is no field '%s' in %s", name, dtype->name);
  return WS_FAIL(WS_ERROR_INDEX, "only an array of records has fields such as '%s', not one of %s",
                 name, dtype->name);
}

ws_status_t ws_array_field(ws_array_t* array, const char* name, ws_array_t** out_array) {
  WS_REQUIRE(array && out_array);
  const ws_field_t* field;
  WS_TRY(find_field(array, name, WS_ERROR_VALUE, &field));
  ws_axes_t axes;
  ws_layout_t view;
  WS_TRY(ws_layout_field(&array->operand.layout, field, &axes, &view));
  return ws_array_wrap(array->operand.buffer, &view, array->operand.is_read_only, out_array);
}

static ws_status_t select_fields(const ws_array_t* array, size_t count, const char* const* names,
                                 ws_layout_t* out_layout) {
  ws_field_t* fields = ws_calloc(count + 1, sizeof *fields);
  ws_status_t status = fields ? WS_OK : WS_FAIL_HOST_MEMORY();
  for (size_t i = 0; i < count && !status; i++) {
    const ws_field_t* field;
    if (!(status = find_field(array, names[i], WS_ERROR_NOT_FOUND, &field))) fields[i] = *field;
  }
  *out_layout = array->operand.layout;
  if (!status)
    status = ws_dtype_from_fields(
        &WS_DESC(ws_fields_desc_t, .field_count = count, .fields = fields,
                 .placement = WS_PLACE_AT_OFFSETS, .size = (size_t)out_layout->dtype->size),
        &out_layout->dtype);
  free(fields);
  return status;
}

ws_status_t ws_array_select_fields(ws_array_t* array, size_t count, const char* const* names,
                                   ws_array_t** out_array) {
  WS_REQUIRE(array && names && out_array);
  ws_layout_t view;
  WS_TRY(select_fields(array, count, names, &view));
  return ws_array_wrap(array->operand.buffer, &view, true, out_array);
}

static ws_status_t store_number(const ws_value_t* number, const ws_dtype_t* dtype, char* element) {
  if (!dtype->fields) return ws_number_store(number, dtype, element);
  for (int i = 0; i < dtype->fields->count; i++) {
    const ws_field_t* field = &dtype->fields->items[i];
    char* first = element + field->offset;
    const size_t size = (size_t)field->dtype->size;
    WS_TRY(store_number(number, field->dtype, first));
    for (int k = ws_field_elements(field) - 1; k > 0; k--) memcpy(first + k * size, first, size);
  }
  return WS_OK;
}

static ws_status_t fill_with_number(const ws_operand_t* to, const ws_value_t* number) {
  char* element = ws_calloc(1, (size_t)to->layout.dtype->size);
  ws_status_t status =
      element ? store_number(number, to->layout.dtype, element) : WS_FAIL_HOST_MEMORY();
  if (!status) status = ws_elementwise_fill(to, element);
  free(element);
  return status;
}

static ws_status_t check_record(const ws_value_t* record) {
  if (record->as.bytes.data && record->as.bytes.size == (size_t)record->dtype->size) return WS_OK;
  return WS_FAIL(WS_ERROR_VALUE, "a value of %s has %zu bytes", record->dtype->name,
                 record->as.bytes.data ? record->as.bytes.size : 0);
}

ws_status_t ws_record_upload(ws_device_t* device, const ws_value_t* record,
                             ws_array_t** out_array) {
  WS_TRY(check_record(record));
  return ws_array_from_host(&WS_DESC(ws_array_desc_t, .device = device, .dtype = record->dtype),
                            record->as.bytes.data, NULL, out_array);
}

ws_status_t ws_record_assign(ws_array_t* destination, const ws_value_t* source) {
  const ws_operand_t* to = &destination->operand;
  if (ws_value_is_number(source)) return fill_with_number(to, source);
  if (!ws_value_is_record(source))
    return WS_FAIL(WS_ERROR_TYPE, "records take an array, a record or a number");
  WS_TRY(check_record(source));
  if (source->dtype == to->layout.dtype) return ws_elementwise_fill(to, source->as.bytes.data);
  ws_array_t* one;
  WS_TRY(ws_record_upload(to->buffer->device, source, &one));
  const ws_status_t status = ws_elementwise_copy(to, &one->operand);
  ws_array_release(one);
  return status;
}

ws_status_t ws_array_assign_fields(ws_array_t* array, size_t count, const char* const* names,
                                   ws_value_t source) {
  WS_REQUIRE(array && names);
  WS_TRY(ws_array_check_writable(array));
  ws_operand_t selection = array->operand;
  WS_TRY(select_fields(array, count, names, &selection.layout));
  // Assignment may write padding, so it goes to a copy, from which only the fields move on.
  ws_layout_t shape = selection.layout;
  if (source.kind != WS_VALUE_ARRAY) shape.ndim = 0;
  ws_array_t* values;
  WS_TRY(ws_array_allocate(ws_array_device(array), &shape, WS_KEEP_ORDER, &values));
  ws_status_t status = ws_array_assign(values, source);
  if (!status) status = ws_record_cast(&selection, &values->operand);
  ws_array_release(values);
  return status;
}
