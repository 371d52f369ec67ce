// The maths files that a program holds only if its operations use them.
#ifndef WS_CODEGEN_EMIT_MATH_H
#define WS_CODEGEN_EMIT_MATH_H

#include "codegen/graph.h"

// Follows the helpers that every user of a dtype gets.
void ws_emit_math(const ws_graph_t* graph, ws_text_t* source);

#endif
