// Calling a graph with a user's arrays and numbers.
#ifndef WS_ARRAY_BASICS_CALL_H
#define WS_ARRAY_BASICS_CALL_H

#include "array/basics/array.h"
#include "layout/number.h"
#include "ops/elementwise/elementwise.h"

// What a graph's key says of one argument. It has no padding.
typedef struct ws_argument_key_t {
  const ws_dtype_t* dtype;
  int32_t is_weak, is_number;
} ws_argument_key_t;

// Fails unless the value is an array or a number.
WS_MUST_CHECK ws_status_t ws_argument_key(const ws_value_t* value, ws_argument_key_t* out_key);

static inline ws_operand_type_t ws_argument_type(const ws_argument_key_t* key) {
  return (ws_operand_type_t){key->dtype, key->is_weak};
}

// Adds the node for an argument. A number is converted on the host, to `number_dtype`.
static inline ws_node_id_t ws_graph_argument(ws_graph_t* graph, const ws_argument_key_t* key,
                                             const ws_dtype_t* number_dtype) {
  return key->is_number ? ws_graph_scalar(graph, number_dtype) : ws_graph_input(graph, key->dtype);
}

// Sets `*device` to the array's, and fails if it was another one. `name` is for messages.
WS_MUST_CHECK static inline ws_status_t ws_call_share_device(const char* name,
                                                             const ws_array_t* array,
                                                             ws_device_t** device) {
  ws_device_t* own = array->operand.buffer->device;
  if (*device && *device != own)
    return WS_FAIL(WS_ERROR_VALUE, "%s got arrays on %s and on %s; move one with to_device", name,
                   (*device)->id, own->id);
  *device = own;
  return WS_OK;
}

// The error for operands that do not broadcast.
ws_status_t ws_call_refuse_shapes(const char* name, int count, const ws_operand_t* const* operands);

// The graph's first nodes are those of the `count` values, in order. Checks devices and shapes, and
// puts a new array into each of `outputs` that is NULL. `name` is for messages.
WS_MUST_CHECK ws_status_t ws_graph_call_with(ws_graph_t* graph, const char* name, size_t count,
                                             const ws_value_t* values, ws_array_t** outputs);

#endif
