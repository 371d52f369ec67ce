// An expression over elements. An operator is a graph of one operation, and a user's snippet is
// one opaque node. A graph knows dtypes, but no shapes and no values.
#ifndef WS_GRAPH_GRAPH_H
#define WS_GRAPH_GRAPH_H

#include "base/integer.h"
#include "base/map.h"
#include "graph/op_table.h"
#include "graph/snippet.h"
#include "layout/loop.h"

enum { WS_MAX_SCALAR_BYTES = WS_MAX_OPERANDS * WS_MAX_NUMBER_SIZE };

// The value of an input of these types is its element's address, through which a snippet may read,
// or also write. Such an output is not stored. The size only steers the planners.
extern const ws_dtype_t ws_read_address, ws_write_address;
// The same in a device's origin, where an address stands for a position: it is that times this
// size.
extern const ws_dtype_t ws_position;

static inline bool ws_is_address(const ws_dtype_t* dtype) {
  return dtype == &ws_read_address || dtype == &ws_write_address || dtype == &ws_position;
}

typedef enum ws_node_kind_t {
  WS_NODE_INPUT,   // an element of input `number`
  WS_NODE_SCALAR,  // the value at byte `number` of the call's scalars
  WS_NODE_ZERO,
  WS_NODE_INDEX,  // as int64: the element's row-major position, or what its argument stands for
  WS_NODE_CAST,
  WS_NODE_OP,       // operation `number`, computed in `domain`
  WS_NODE_SNIPPET,  // runs `snippet`; has no value of its own
  WS_NODE_RESULT,   // parameter `number` of the snippet that is its argument, after the call
  WS_NODE_LOAD,     // the aligned element at the address that is its first argument
  WS_NODE_DRAW,     // of distribution `number`: see kernels/math/draw.h
  WS_NODE_FOLD,     // its argument, reduced along a row: see ws_graph_fold
} ws_node_kind_t;

// A node's position in its graph. Arguments come before the nodes that use them.
typedef int ws_node_id_t;

typedef struct ws_node_t {
  ws_node_kind_t kind;
  const ws_dtype_t* dtype;
  const ws_dtype_t* domain;
  const ws_snippet_t* snippet;  // must outlive the graph
  const char* expression;       // of an operation, as in its row
  int number;
  bool follows_fold;
  int first_argument, argument_count;  // in the graph's `arguments`
} ws_node_t;

typedef struct ws_graph_t {
  // Building never reports failure: the first one stays here, and later steps do nothing.
  ws_status_t status;
  ws_node_t* nodes;
  ws_node_id_t* arguments;
  int node_count, argument_count;
  int input_count, output_count;
  ws_node_id_t outputs[WS_MAX_OPERANDS];
  int scalar_bytes;
  bool uses_index, has_addresses, has_float64, has_records;
  bool has_chained_folds;  // one follows from another
  int snippet_count;
  bool has_integers, snippet_divides;  // with both, a processor may trap
  bool is_solitary;  // its snippet defines names or macros, and so can share a kernel with no other
  bool has_effects;  // or prints
  uint64_t
      setting;  // snippets share a kernel only if this is the same: a hash of what precedes them
  int weight;   // about how many simple instructions an element takes
  int function_weight;  // the part of that for functions such as exp
  uint64_t serial;      // never that of another graph

  // Where a user's object owns it: that object's count of references, and how to drop one.
  ws_refcount_t* owner;
  void (*release_owner)(ws_refcount_t* owner);
  // These are src/schedule/'s.
  _Atomic uint64_t proven;  // a bit for each device on which its snippet is known to compile
  atomic_bool is_wanted;    // a kernel that holds it has been made

  ws_map_t kernels;  // what planners have compiled for it
} ws_graph_t;

WS_MUST_CHECK ws_status_t ws_graph_create(ws_graph_t** out_graph);
// `free_kernel` is for the values in its map of kernels.
void ws_graph_free(ws_graph_t* graph, ws_map_release_t free_kernel);

// Inputs and scalars are numbered in the order in which they are added.
ws_node_id_t ws_graph_input(ws_graph_t* graph, const ws_dtype_t* dtype);
ws_node_id_t ws_graph_scalar(ws_graph_t* graph, const ws_dtype_t* dtype);
ws_node_id_t ws_graph_zero(ws_graph_t* graph, const ws_dtype_t* dtype);
ws_node_id_t ws_graph_index(ws_graph_t* graph);
// Takes a node of type ws_position.
ws_node_id_t ws_graph_position(ws_graph_t* graph, ws_node_id_t address);
// `base` is the input of type ws_read_address that `address` follows from.
ws_node_id_t ws_graph_load(ws_graph_t* graph, ws_node_id_t address, ws_node_id_t base,
                           const ws_dtype_t* dtype);
// Takes the element's position, the generator's key and position, and the two parameters.
ws_node_id_t ws_graph_draw(ws_graph_t* graph, int distribution, const ws_node_id_t* arguments);
// Only a kernel for rows takes such a node, and says what `how` means.
ws_node_id_t ws_graph_fold(ws_graph_t* graph, ws_node_id_t item, int how, const ws_dtype_t* result);
// NumPy's astype.
ws_node_id_t ws_graph_cast(ws_graph_t* graph, ws_node_id_t node, const ws_dtype_t* dtype);
// Promotes the arguments as arrays of their dtypes would be.
ws_node_id_t ws_graph_apply(ws_graph_t* graph, ws_op_t op, const ws_node_id_t* arguments);
// The same where the types have been resolved.
ws_node_id_t ws_graph_apply_as(ws_graph_t* graph, ws_op_t op, const ws_op_types_t* types,
                               const ws_node_id_t* arguments);
// An operation of two arguments in their own type, by a cheaper expression that the caller knows to
// be right.
ws_node_id_t ws_graph_apply_by(ws_graph_t* graph, ws_op_t op, const ws_dtype_t* dtype,
                               const char* expression, const ws_node_id_t* arguments);
// Takes a node for each of the snippet's parameters, and replaces those of its outputs.
void ws_graph_call(ws_graph_t* graph, const ws_snippet_t* snippet, ws_node_id_t* parameters);
void ws_graph_output(ws_graph_t* graph, ws_node_id_t node);

// Whether a user's text may compute with integers of its own.
bool ws_text_names_integers(const char* text);

enum { WS_MAX_SPLICED_NODES = 256 };
// Adds the work of `part`, with the nodes given in place of its inputs and scalars. If it uses the
// index, one more input is a position.
void ws_graph_splice(ws_graph_t* graph, const ws_graph_t* part, const ws_node_id_t* inputs,
                     const ws_node_id_t* scalars, ws_node_id_t* out_outputs);

static inline ws_node_id_t ws_graph_binary(ws_graph_t* graph, ws_op_t op, ws_node_id_t a,
                                           ws_node_id_t b) {
  return ws_graph_apply(graph, op, (ws_node_id_t[WS_MAX_ARITY]){a, b});
}

// Where the next scalar lies, after `bytes` of them: as a member of a C struct would.
static inline int ws_scalar_offset(int bytes, const ws_dtype_t* dtype) {
  return (bytes + dtype->alignment - 1) & -dtype->alignment;
}

static inline const ws_dtype_t* ws_graph_output_dtype(const ws_graph_t* graph, int output) {
  return graph->nodes[graph->outputs[output]].dtype;
}

#endif
