// A seam tests whether a position lies before a scalar, as a roll does.
#ifndef WS_OPS_ELEMENTWISE_SEAMS_H
#define WS_OPS_ELEMENTWISE_SEAMS_H

#include "graph/graph.h"

// Both take the seams of the graph's first `input_count` inputs.
bool ws_seams_exist(const ws_graph_t* graph, int input_count);
// Appends kernels/elementwise/cpu_seams.h, with its list.
void ws_seams_write(const ws_graph_t* graph, int input_count, ws_text_t* source);

#endif
