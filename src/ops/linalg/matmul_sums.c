// Products that are reductions: they read each element once, which reductions do at full speed.
#include "ops/elementwise/elementwise.h"
#include "ops/linalg/matmul.h"
#include "ops/reduce/reduce.h"

typedef struct term_key_t {
  const ws_dtype_t *a, *b, *dtype;  // `b` is NULL where the terms are the elements of a
  int64_t conjugates;
} term_key_t;

static ws_node_id_t convert(ws_graph_t* graph, ws_node_id_t input, const ws_dtype_t* dtype) {
  const ws_node_id_t node = ws_graph_cast(graph, input, dtype);
  return ws_dtype_is_half(dtype) ? ws_graph_cast(graph, node, WS_FLOAT32) : node;
}

static void build_term(ws_graph_t* graph, const void* context) {
  const term_key_t* key = context;
  ws_node_id_t factors[2] = {ws_graph_input(graph, key->a)};
  if (!key->b) {
    ws_graph_output(graph, factors[0]);
    return;
  }
  factors[1] = ws_graph_input(graph, key->b);
  for (int i = 0; i < 2; i++) factors[i] = convert(graph, factors[i], key->dtype);
  if (key->conjugates) factors[0] = ws_graph_apply(graph, WS_OP_CONJ, factors);
  ws_graph_output(graph, ws_graph_apply(graph, WS_OP_MULTIPLY, factors));
}

static ws_status_t add_up(const term_key_t* key, const ws_operand_t* const* inputs,
                          const ws_layout_t* whole, int axis, const ws_operand_t* c) {
  static ws_map_t graphs;
  ws_reduce_job_t job = {.inputs = inputs,
                         .whole = whole,
                         .axes = UINT64_C(1) << axis,
                         .reducer = key->dtype == WS_BOOL ? WS_REDUCER_MAXIMUM : WS_REDUCER_SUM,
                         .result = key->dtype};
  WS_TRY(ws_graph_intern(&graphs, key, sizeof *key, build_term, &job.graph));
  return ws_reduce_run(&job, c);
}

ws_status_t ws_inner_product_run(const ws_operand_t* a, const ws_operand_t* b,
                                 const ws_operand_t* c, const ws_dtype_t* dtype, bool conjugates) {
  ws_axes_t axes;
  ws_layout_t whole = ws_layout_copy(&c->layout, &axes);
  ws_layout_add_axis(&whole, a->layout.shape[a->layout.ndim - 1], 0);
  const term_key_t key = {a->layout.dtype, b->layout.dtype, dtype,
                          conjugates && dtype->kind == WS_KIND_COMPLEX};
  return add_up(&key, (const ws_operand_t*[]){a, b}, &whole, whole.ndim - 1, c);
}

ws_status_t ws_add_up_parts(const ws_operand_t* parts, const ws_operand_t* c) {
  const term_key_t key = {.a = parts->layout.dtype, .dtype = c->layout.dtype};
  return add_up(&key, &parts, &parts->layout, 0, c);
}
