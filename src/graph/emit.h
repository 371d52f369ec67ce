// Graph to source. A program is the prelude, ws_emit_graph, an algorithm's files, and last
// ws_emit_snippets, so that a user's macros cannot reach the library's code.
#ifndef WS_GRAPH_EMIT_H
#define WS_GRAPH_EMIT_H

#include "graph/graph.h"

// Appends the helpers that the graph needs, and:
//   ws_values_t   one element of each operand as it is stored: a0, a1, ...; inputs, then outputs
//   ws_scalars_t  the call's scalars, padded to a multiple of 8 bytes that is not 0
//   void ws_compute(ws_values_t*, const ws_scalars_t*, ws_i64 index)
void ws_emit_graph(const ws_graph_t* graph, ws_text_t* source);

void ws_emit_snippets(const ws_graph_t* graph, ws_text_t* source);

// For a kernel that orders the work itself: all of the first but ws_compute, and the statement that
// defines t<id> from `values`, `scalars` and the node's arguments.
void ws_emit_declarations(const ws_graph_t* graph, ws_text_t* source);
void ws_emit_node(const ws_graph_t* graph, ws_node_id_t id, ws_text_t* source);

static inline int ws_emitted_scalar_bytes(const ws_graph_t* graph) {
  return WS_MAX((graph->scalar_bytes + 7) & -8, 8);
}

// ---- For the two above ----

// Appends the graph's records, and the files of kernels/math that it needs. A complex value, or $t
// in an expression, needs its kind's basic file: integer.h, real.h or complex.h. In an expression,
// or in a comment of a file that is needed, $[name] asks for name.h as well, and ${name} for name.h
// instantiated for the type of a complex number's parts.
void ws_emit_math(const ws_graph_t* graph, ws_text_t* source);

// Appends a record's two structs, and ws_unpack_, ws_pack_ and ws_equal_ with its tag. Those of its
// fields must have come before.
void ws_emit_record(const ws_dtype_t* record, ws_text_t* source);

typedef struct ws_converter_t {
  char text[40];
} ws_converter_t;

// What stands before an element in parentheses to take it from its stored form, and to it.
ws_converter_t ws_unpacker(const ws_dtype_t* dtype);
ws_converter_t ws_packer(const ws_dtype_t* dtype);

enum { WS_COMPLEX_FILES = 3 };

// Sets an entry to $[name] for each file of complex functions that the graph's snippets call.
void ws_snippets_find_complex_needs(const ws_graph_t* graph, const char** out_needs);

// Whether snippets have a type-generic maths function of that name.
bool ws_is_generic_function(const char* name);

static inline const char* ws_wrapping_type(const ws_dtype_t* dtype) {
  return dtype->size == 8 ? "ws_u64" : "ws_u32";
}

// The head of the function that a snippet's node calls.
void ws_emit_snippet_head(const ws_graph_t* graph, ws_node_id_t id, ws_text_t* source);

#endif
