// The special functions that users' snippets call.
#ifndef WS_GRAPH_EMIT_SPECIAL_H
#define WS_GRAPH_EMIT_SPECIAL_H

#include "graph/graph.h"

// Appends $[name] for each file of kernels/math that they need.
void ws_special_find_needs(const ws_graph_t* graph, ws_text_t* needs);

// Their overloads go to `source`, and the macros that send calls to those to `macros`.
void ws_emit_special_calls(const ws_graph_t* graph, ws_text_t* source, ws_text_t* macros);

#endif
