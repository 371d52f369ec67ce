// The triangles of matrices.
#include "array/basics/call.h"
#include "warpsmith/manipulate.h"

typedef struct triangle_key_t {
  const ws_dtype_t *element, *position;
  int64_t comparison;  // of a column's number with its row's bound, for the element to stay
} triangle_key_t;

static void build_triangle(ws_graph_t* graph, const void* context) {
  const triangle_key_t* key = context;
  const ws_node_id_t element = ws_graph_input(graph, key->element);
  const ws_node_id_t column = ws_graph_input(graph, key->position);
  const ws_node_id_t bound = ws_graph_input(graph, key->position);
  const ws_node_id_t stays =
      ws_graph_apply(graph, (ws_op_t)key->comparison, (ws_node_id_t[]){column, bound});
  const ws_node_id_t zero = ws_graph_zero(graph, key->element);
  ws_graph_output(graph,
                  ws_graph_apply(graph, WS_OP_WHERE, (ws_node_id_t[]){stays, element, zero}));
}

static ws_status_t triangle(const char* name, ws_op_t comparison, ws_array_t* array,
                            int64_t diagonal, ws_array_t** out_array) {
  static ws_map_t graphs;
  WS_REQUIRE(array && out_array);
  WS_TRY(ws_dtype_check_number(name, ws_array_dtype(array)));
  const int ndim = ws_array_ndim(array);
  if (!ndim) return WS_FAIL(WS_ERROR_VALUE, "%s needs an array with at least one axis", name);
  const int64_t rows = ws_array_shape(array)[WS_MAX(ndim - 2, 0)];
  const int64_t columns = ws_array_shape(array)[ndim - 1];
  if (!ws_array_size(array) && ndim > 1)
    return ws_array_allocate(ws_array_device(array), &array->operand.layout, WS_ROW_MAJOR,
                             out_array);
  diagonal = WS_MAX(WS_MIN(diagonal, columns), -rows);
  const triangle_key_t key = {ws_array_dtype(array),
                              rows < INT32_MAX - columns ? WS_INT32 : WS_INT64, comparison};
  ws_graph_t* graph;
  WS_TRY(ws_graph_intern(&graphs, &key, sizeof key, build_triangle, &graph));

  const ws_array_desc_t desc =
      WS_DESC(ws_array_desc_t, .device = ws_array_device(array), .dtype = key.position);
  const ws_value_t one = ws_value_int(1);
  ws_array_t *numbers = NULL, *bounds = NULL, *upright = NULL, *result = NULL;
  ws_status_t status =
      ws_array_arange(&desc, ws_value_int(0), ws_value_int(columns), one, &numbers);
  if (!status)
    status =
        ws_array_arange(&desc, ws_value_int(diagonal), ws_value_int(diagonal + rows), one, &bounds);
  if (!status) status = ws_array_expand_dims(bounds, 1, (int64_t[]){1}, &upright);
  if (!status)
    status = ws_graph_call_with(
        graph, name, 3,
        (ws_value_t[]){ws_value_array(array), ws_value_array(numbers), ws_value_array(upright)},
        &result);
  ws_array_release(numbers);
  ws_array_release(bounds);
  ws_array_release(upright);
  return ws_array_finish(status, result, out_array);
}

ws_status_t ws_array_tril(ws_array_t* array, int64_t diagonal, ws_array_t** out_array) {
  return triangle("tril", WS_OP_LESS_EQUAL, array, diagonal, out_array);
}

ws_status_t ws_array_triu(ws_array_t* array, int64_t diagonal, ws_array_t** out_array) {
  return triangle("triu", WS_OP_GREATER_EQUAL, array, diagonal, out_array);
}
