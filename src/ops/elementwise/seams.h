// A seam tests whether a position lies before a scalar, as a roll does.
#ifndef WS_OPS_ELEMENTWISE_SEAMS_H
#define WS_OPS_ELEMENTWISE_SEAMS_H

#include "graph/graph.h"

// Appends kernels/elementwise/cpu_seams.h, with the graph's seams.
void ws_seams_write(const ws_graph_t* graph, ws_text_t* source);

#endif
