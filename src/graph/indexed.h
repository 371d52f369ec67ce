// From an indexed snippet to a graph.
//
// An array that is only named as x[i] can be an ordinary operand, which the planners move in packs.
// Any other reaches the snippet as an operand whose value is its address, and so does i: it is the
// distance between one such operand that moves a byte at a time and one that stays.
#ifndef WS_GRAPH_INDEXED_H
#define WS_GRAPH_INDEXED_H

#include "base/string_list.h"
#include "graph/graph.h"
#include "warpsmith/indexed.h"

enum { WS_MAX_INDEXED_PARAMETERS = 40 };

// A bit for each parameter.
typedef uint64_t ws_parameter_set_t;

typedef struct ws_indexed_source_t {
  ws_indexed_desc_t desc;  // points into the members below
  ws_indexed_parameter_t parameters[WS_MAX_INDEXED_PARAMETERS];
  ws_strings_t strings, options;
  // Dtypes that the planners move unchanged, with the bytes of each parameter and of the result.
  const ws_dtype_t *carriers[WS_MAX_INDEXED_PARAMETERS], *result_carrier;
  ws_parameter_set_t by_element;   // pointers that are only named as x[i]
  ws_parameter_set_t assigned;     // those whose x[i] the text appears to change
  ws_parameter_set_t subscripted;  // pointers that are ever named as x[i]
  ws_parameter_set_t overwritten;  // assigned ones whose earlier value cannot matter
  bool names_index;                // other than in those
  // Its statements only compute elements from elements, so a call may wait and share a kernel.
  bool is_plain;
} ws_indexed_source_t;

// Fills in a zeroed source, which must be freed even on failure.
WS_MUST_CHECK ws_status_t ws_indexed_source_init(ws_indexed_source_t* source,
                                                 const ws_indexed_desc_t* desc);
void ws_indexed_source_free(ws_indexed_source_t* source);

// How one call's pointers are passed. The rest go by address.
typedef struct ws_indexed_form_t {
  ws_parameter_set_t elements, nulls;
  uint64_t fuses;  // none goes by address, and i follows from the row-major position
} ws_indexed_form_t;

// Whether the statements may divide integers.
bool ws_indexed_may_trap(const ws_indexed_source_t* source);
// Whether the graph has the two operands for i.
bool ws_indexed_counts(const ws_indexed_source_t* source, const ws_indexed_form_t* form);

// Fills in an empty graph and the zeroed snippet that it calls.
//   Inputs:   each pointer that is not null (nor, if the form fuses, overwritten), then the moving
//   and the staying operand for i. Scalars:  n and the range's start and step as int64, then each
//   value in whole 64-bit words. Outputs:  the item, or else each assigned element; without any, an
//   address that is not stored.
void ws_indexed_build(const ws_indexed_source_t* source, const ws_indexed_form_t* form,
                      ws_snippet_t* snippet, ws_graph_t* graph);

static inline bool ws_set_has(ws_parameter_set_t set, size_t index) { return set >> index & 1; }

#endif
