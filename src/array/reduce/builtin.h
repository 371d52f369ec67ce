// What built-in reductions and users' own share: axes, and the array for the results.
#ifndef WS_ARRAY_REDUCE_BUILTIN_H
#define WS_ARRAY_REDUCE_BUILTIN_H

#include "array/basics/array.h"
#include "ops/reduce/reduce.h"
#include "warpsmith/reduce.h"

// Reads a caller's descriptor, which may be NULL.
WS_MUST_CHECK ws_status_t ws_reduce_desc_read(const ws_reduce_desc_t* desc,
                                              ws_reduce_desc_t* out_desc);

// What a built-in reduction does with elements of some dtype.
typedef struct ws_reduce_types_t {
  const ws_dtype_t *domain, *result;
  ws_reducer_t reducer;
  bool has_identity;
} ws_reduce_types_t;

// `destination` is the dtype of the array that takes the results. It and the device may be NULL.
WS_MUST_CHECK ws_status_t ws_reduce_resolve(const ws_device_t* device, ws_reduce_op_t op,
                                            const ws_dtype_t* input, const ws_reduce_desc_t* desc,
                                            const ws_dtype_t* destination,
                                            ws_reduce_types_t* out_types);
// Converts the element, and makes it the graph's output.
void ws_reduce_output_item(ws_graph_t* graph, ws_node_id_t element, const ws_dtype_t* domain);

// A bit for each reduced axis.
WS_MUST_CHECK ws_status_t ws_reduce_choose_axes(const char* name, int ndim,
                                                const ws_reduce_desc_t* desc, uint64_t* out_axes);
// Adds the result's axes to `result`.
WS_MUST_CHECK ws_status_t ws_reduce_shape(const char* name, const ws_layout_t* whole, uint64_t axes,
                                          bool keepdims, bool has_identity, ws_layout_t* result);

// Runs a job that lacks only its axes. Checks `*output`, or puts a new array there if it is NULL.
// `name` is for messages.
WS_MUST_CHECK ws_status_t ws_reduce_job_call(ws_reduce_job_t* job, const char* name,
                                             const ws_reduce_desc_t* desc, bool has_identity,
                                             ws_array_t** output);

// A user's reduction with its arguments: a job that lacks only its axes, and what that points to.
typedef struct ws_reduction_binding_t {
  ws_reduce_job_t job;
  const char* name;
  ws_layout_t whole;
  ws_axes_t axes;
  const ws_operand_t* arrays[WS_MAX_SNIPPET_PARAMETERS];
  char scalars[WS_MAX_SCALAR_BYTES];
} ws_reduction_binding_t;

// Checks the count, devices and shapes. `destination` may be NULL.
WS_MUST_CHECK ws_status_t ws_reduction_bind(ws_reduction_t* reduction, size_t count,
                                            const ws_value_t* inputs, const ws_array_t* destination,
                                            ws_reduction_binding_t* out_binding);
// Returns the status of running the job, and adds a name and a hint if it did not compile.
WS_MUST_CHECK ws_status_t ws_reduction_explain(const ws_reduction_binding_t* binding,
                                               ws_status_t status);

#endif
