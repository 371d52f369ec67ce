#include "array/basics/call.h"

ws_status_t ws_argument_key(const ws_value_t* value, ws_argument_key_t* out_key) {
  if (ws_value_is_number(value)) {
    const ws_operand_type_t type = ws_number_type(value);
    *out_key = (ws_argument_key_t){type.dtype, type.weak, true};
    return WS_OK;
  }
  if (value->kind != WS_VALUE_ARRAY)
    return WS_FAIL(WS_ERROR_TYPE, "an operand must be an array or a number");
  if (!value->as.array) return WS_FAIL(WS_ERROR_VALUE, "an operand is a NULL array");
  *out_key = (ws_argument_key_t){value->as.array->operand.layout.dtype, false, false};
  return WS_OK;
}

ws_status_t ws_call_refuse_shapes(const char* name, int count,
                                  const ws_operand_t* const* operands) {
  ws_text_t message = {0};
  ws_text_printf(&message, "%s: operands could not be broadcast together with shapes", name);
  for (int i = 0; i < count; i++)
    ws_text_printf(&message, " %s", WS_SHAPE_TEXT(&operands[i]->layout));
  return WS_FAIL_WITH_TEXT(WS_ERROR_VALUE, &message);
}

typedef struct call_t {
  const char* name;
  ws_device_t* device;
  int count;  // of the arrays met so far
  const ws_operand_t* operands[2 * WS_MAX_OPERANDS];
  ws_layout_t common;  // their shape, broadcast
} call_t;

static ws_status_t meet(call_t* call, const ws_array_t* array) {
  WS_TRY(ws_call_share_device(call->name, array, &call->device));
  call->operands[call->count++] = &array->operand;
  return ws_shape_broadcast(&call->common, &array->operand.layout)
             ? WS_OK
             : ws_call_refuse_shapes(call->name, call->count, call->operands);
}

static ws_status_t check_output(const call_t* call, ws_array_t* const* outputs, int index) {
  const ws_operand_t* output = &outputs[index]->operand;
  WS_TRY(ws_array_check_writable(outputs[index]));
  if (!ws_shape_equal(&output->layout, &call->common))
    return WS_FAIL(WS_ERROR_VALUE, "%s: the output has shape %s, but the result has shape %s",
                   call->name, WS_SHAPE_TEXT(&output->layout), WS_SHAPE_TEXT(&call->common));
  for (int i = 0; i < index; i++)
    if (outputs[i] && ws_operands_overlap(&outputs[i]->operand, output))
      return WS_FAIL(WS_ERROR_VALUE, "%s: outputs %d and %d overlap", call->name, i + 1, index + 1);
  return WS_OK;
}

static ws_status_t allocate_and_run(call_t* call, ws_graph_t* graph, const void* scalars,
                                    ws_array_t** outputs) {
  ws_array_t* made[WS_MAX_OPERANDS];
  const int count = graph->output_count;
  ws_status_t status = WS_OK;
  for (int i = 0; i < count; i++) {
    made[i] = NULL;
    call->common.dtype = ws_graph_output_dtype(graph, i);
    if (!status && !outputs[i])
      status = ws_array_allocate(call->device, &call->common, WS_ROW_MAJOR, &made[i]);
    if (!status)
      call->operands[graph->input_count + i] = &(outputs[i] ? outputs[i] : made[i])->operand;
  }
  if (!status) status = ws_elementwise_run(graph, call->operands, scalars);
  for (int i = 0; i < count; i++)
    if (made[i]) ws_array_finish(status, made[i], &outputs[i]);
  return status;
}

ws_status_t ws_graph_call_with(ws_graph_t* graph, const char* name, size_t count,
                               const ws_value_t* values, ws_array_t** outputs) {
  char scalars[WS_MAX_SCALAR_BYTES];
  ws_axes_t axes;
  call_t call;
  call.name = name;
  call.device = NULL;
  call.count = 0;
  call.common = ws_layout_in(&axes, NULL, 0);
  for (size_t i = 0; i < count; i++) {
    const ws_node_t* node = &graph->nodes[i];
    WS_TRY(node->kind == WS_NODE_INPUT
               ? meet(&call, values[i].as.array)
               : ws_number_store(&values[i], node->dtype, scalars + node->number));
  }
  for (int i = 0; i < graph->output_count; i++)
    if (outputs[i]) WS_TRY(meet(&call, outputs[i]));
  for (int i = 0; i < graph->output_count; i++)
    if (outputs[i]) WS_TRY(check_output(&call, outputs, i));
  WS_TRY(ws_device_or_current(call.device, &call.device));
  return allocate_and_run(&call, graph, scalars, outputs);
}
