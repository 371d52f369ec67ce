// A seam tests whether a position lies before a scalar, as a roll does.
#ifndef WS_OPS_ELEMENTWISE_SEAMS_H
#define WS_OPS_ELEMENTWISE_SEAMS_H

#include "graph/graph.h"

// A CPU's compiler loads whole vectors through addresses only if it knows their step. This gives
// the step to tell it, or 0.
static inline uint8_t ws_address_pitch(const ws_dtype_t* dtype, int64_t step) {
  return ws_is_address(dtype) && step > 0 && 16 % step == 0 ? (uint8_t)step : 0;
}

// Both take the seams of the graph's first `input_count` inputs.
bool ws_seams_exist(const ws_graph_t* graph, int input_count);
// Appends kernels/elementwise/cpu_seams.h, with its list.
void ws_seams_write(const ws_graph_t* graph, int input_count, ws_text_t* source);

#endif
