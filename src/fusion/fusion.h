// A fused function from the inside: *values* that never change, in the order in which they were
// made. A term is a variable that holds one of them.
#ifndef WS_FUSION_FUSION_H
#define WS_FUSION_FUSION_H

#include "array/basics/call.h"
#include "array/reduce/builtin.h"
#include "warpsmith/fuse.h"

// A *source* is a parameter's position, or the complement of a constant's.
typedef enum ws_fused_kind_t {
  WS_FUSED_ARRAY,   // source `number`
  WS_FUSED_NUMBER,  // source `number`, which kernels only see through the next
  WS_FUSED_SCALAR,  // source `number`, converted on the host
  WS_FUSED_OP,      // operation `number`
  WS_FUSED_CAST,    // which also copies and broadcasts
  WS_FUSED_REDUCE,  // reduction `number`
  WS_FUSED_STORE,   // its argument, cast and written to source `number`
} ws_fused_kind_t;

// It has no padding, so equal values are found by their bytes.
typedef struct ws_fused_value_t {
  const ws_dtype_t* dtype;
  int32_t kind, number;
  int32_t shape;
  int32_t epoch;  // how many stores came before it
  int32_t count, arguments[WS_MAX_ARITY | 1];
} ws_fused_value_t;

typedef enum ws_fused_rule_t {
  WS_SHAPE_NONE,       // no axes
  WS_SHAPE_SOURCE,     // that of source `a`
  WS_SHAPE_BROADCAST,  // of shapes `a` and `b`
  WS_SHAPE_INTO,       // shape `a`, to which `b` must broadcast
  WS_SHAPE_SAME,       // shape `a`, which `b` must equal
  WS_SHAPE_REDUCED,    // of shape `a` by reduction `b`
} ws_fused_rule_t;

// How a call finds a shape. Most values share theirs with many others.
typedef struct ws_fused_shape_t {
  ws_fused_rule_t rule;
  int a, b, ndim;
  uint64_t covers;  // a bit for each of the first 64 shapes that is known to broadcast to it
} ws_fused_shape_t;

typedef struct ws_fused_reduction_t {
  ws_reduce_op_t op;
  ws_reduce_types_t types;
  uint64_t axes;
  bool keepdims;
  double correction;
} ws_fused_reduction_t;

typedef struct ws_fused_parameter_t {
  ws_argument_key_t type;
  int ndim;
} ws_fused_parameter_t;

struct ws_fusion_t {
  ws_refcount_t references;
  ws_text_t name;
  bool is_finished;

  ws_fused_parameter_t* parameters;
  ws_value_t* constants;
  ws_fused_value_t* values;
  ws_fused_shape_t* shapes;
  ws_fused_reduction_t* reductions;
  int parameter_count, constant_count, value_count, shape_count, reduction_count;
  int axis_count;  // of all shapes

  int* terms;      // the value that each holds now
  int* arrays;     // the sources that are arrays
  int* targets;    // the last store to each source that has one
  int* exponents;  // the sources that must not be negative
  int* results;    // values
  int* compared;   // the shapes whose being equal decides what shares a kernel
  int term_count, array_count, target_count, exponent_count, result_count, compared_count;
  int epoch;

  ws_map_t known;  // while describing: the positions of values, constants and reductions
  ws_map_t plans;
};

static inline const ws_value_t* ws_fusion_source(const ws_fusion_t* fusion,
                                                 const ws_value_t* arguments, int source) {
  return source < 0 ? &fusion->constants[~source] : &arguments[source];
}

// ---- values.c ----

// The first shape, which has no axes.
enum { WS_NO_AXES = 0 };

WS_MUST_CHECK ws_status_t ws_fusion_add_shape(ws_fusion_t* fusion, ws_fused_shape_t shape,
                                              int* out_shape);
WS_MUST_CHECK ws_status_t ws_fusion_broadcast(ws_fusion_t* fusion, int a, int b, int* out_shape);

// These find an equal one, or add it.
WS_MUST_CHECK ws_status_t ws_fusion_add_value(ws_fusion_t* fusion, ws_fused_value_t value,
                                              int* out_value);
WS_MUST_CHECK ws_status_t ws_fusion_add_constant(ws_fusion_t* fusion, ws_value_t constant,
                                                 int* out_source);
// The value that reducing `array` gives.
WS_MUST_CHECK ws_status_t ws_fusion_add_reduction(ws_fusion_t* fusion,
                                                  const ws_fused_reduction_t* reduction, int array,
                                                  int* out_value);

// ---- shapes.c ----

// Finds every shape of one call. `extents` has room for the fusion's axis_count.
WS_MUST_CHECK ws_status_t ws_fusion_find_shapes(const ws_fusion_t* fusion,
                                                const ws_value_t* arguments, ws_layout_t* shapes,
                                                int64_t* extents);

#endif
