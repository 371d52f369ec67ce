// Copies and casts between arrays.
#include "array/basics/call.h"
#include "array/basics/transfer.h"
#include "array/records/fields.h"

ws_status_t ws_array_assign(ws_array_t* destination, ws_value_t source) {
  WS_REQUIRE(destination);
  WS_TRY(ws_array_check_writable(destination));
  if (ws_dtype_is_record(ws_array_dtype(destination)) && source.kind != WS_VALUE_ARRAY)
    return ws_record_assign(destination, &source);
  ws_argument_key_t key;
  WS_TRY(ws_argument_key(&source, &key));
  const ws_operand_t* to = &destination->operand;
  if (key.is_number) {
    char element[WS_MAX_NUMBER_SIZE];
    WS_TRY(ws_number_store(&source, to->layout.dtype, element));
    return ws_elementwise_fill(to, element);
  }
  ws_operand_t from = source.as.array->operand;
  if (from.buffer->device != to->buffer->device)
    return WS_FAIL(WS_ERROR_VALUE,
                   "cannot assign an array on %s to one on %s; move it with to_device",
                   from.buffer->device->id, to->buffer->device->id);
  for (; from.layout.ndim > to->layout.ndim && from.layout.shape[0] == 1; from.layout.ndim--)
    from.layout.shape++, from.layout.strides++;
  if (!ws_shape_broadcasts_to(&from.layout, &to->layout))
    return WS_FAIL(WS_ERROR_VALUE, "could not broadcast an array of shape %s into shape %s",
                   WS_SHAPE_TEXT(&source.as.array->operand.layout), WS_SHAPE_TEXT(&to->layout));
  return ws_elementwise_copy(to, &from);
}

ws_status_t ws_array_convert(ws_array_t* array, const ws_array_desc_t* desc, ws_copy_mode_t copy,
                             ws_array_t** out_array) {
  WS_REQUIRE(array && out_array);
  ws_array_desc_t given;
  WS_TRY(ws_array_desc_read(desc, ws_array_device(array), ws_array_dtype(array), &given));
  given.order = ws_order_following(&array->operand.layout, given.order);
  const bool moves = given.device != ws_array_device(array),
             casts = given.dtype != ws_array_dtype(array);
  if (copy != WS_COPY_ALWAYS && !moves && !casts &&
      (given.order == WS_KEEP_ORDER || ws_array_is_contiguous(array, given.order))) {
    ws_array_retain(array);
    *out_array = array;
    return WS_OK;
  }
  if (copy == WS_COPY_NEVER)
    return WS_FAIL(WS_ERROR_VALUE,
                   "another device, dtype or order needs a copy, and copying was ruled out");

  ws_array_t* result;
  if (moves && casts) {  // casts on whichever side leaves fewer bytes to move
    ws_array_desc_t halfway = given;
    if (given.dtype->size < ws_array_dtype(array)->size ||
        !ws_device_supports(given.device, ws_array_dtype(array)))
      halfway.device = NULL;
    else
      halfway.dtype = NULL;
    WS_TRY(ws_array_convert(array, &halfway, copy, &result));
    const ws_status_t status = ws_array_convert(result, &given, copy, out_array);
    ws_array_release(result);
    return status;
  }
  ws_layout_t like = array->operand.layout;
  like.dtype = given.dtype;
  WS_TRY(ws_array_allocate(given.device, &like, given.order, &result));
  return ws_array_finish(moves ? ws_array_copy_across(result, array)
                               : ws_elementwise_copy(&result->operand, &array->operand),
                         result, out_array);
}
