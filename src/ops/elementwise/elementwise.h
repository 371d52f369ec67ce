// Running graphs over operands, element by element.
#ifndef WS_OPS_ELEMENTWISE_ELEMENTWISE_H
#define WS_OPS_ELEMENTWISE_ELEMENTWISE_H

#include "graph/graph.h"
#include "runtime/memory/operand.h"

// `operands` holds the graph's inputs, then its outputs, all on one device. The outputs have one
// shape, to which the inputs broadcast. Inputs may overlap outputs.
WS_MUST_CHECK ws_status_t ws_elementwise_run(ws_graph_t* graph, const ws_operand_t* const* operands,
                                             const void* scalars);

// The same at once, for outputs that are not empty, and that overlap no input out of step.
WS_MUST_CHECK ws_status_t ws_elementwise_run_directly(ws_graph_t* graph,
                                                      const ws_operand_t* const* operands,
                                                      const void* scalars);

// Casts and broadcasts. The two are on one device, and may overlap.
WS_MUST_CHECK ws_status_t ws_elementwise_copy(const ws_operand_t* to, const ws_operand_t* from);
// `element` has the operand's dtype.
WS_MUST_CHECK ws_status_t ws_elementwise_fill(const ws_operand_t* to, const void* element);

// Adds nodes to an empty graph.
typedef void (*ws_graph_builder_t)(ws_graph_t* graph, const void* key);

// The graph that `graphs` holds under `key`, which is built from the key on first use.
WS_MUST_CHECK ws_status_t ws_graph_intern(ws_map_t* graphs, const void* key, size_t key_size,
                                          ws_graph_builder_t build, ws_graph_t** out_graph);
// Frees a graph of such a map, with its kernels.
void ws_graph_release(void* graph);

#endif
