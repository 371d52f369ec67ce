// Updates that read their own output out of step, such as a stencil in place. The results go to a
// temporary. If they are nearly all of their buffer, the rest joins them there and the buffer takes
// the temporary's storage, which spares copying them back.
#ifndef WS_SCHEDULE_OVERWRITE_H
#define WS_SCHEDULE_OVERWRITE_H

#include "graph/graph.h"
#include "runtime/memory/operand.h"

// `operands` holds the graph's inputs, then its one output, which is not empty.
WS_MUST_CHECK ws_status_t ws_overwrite(ws_graph_t* graph, const ws_operand_t** operands,
                                       const void* scalars);

#endif
