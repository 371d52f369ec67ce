// Fusion: describe a function of arrays and numbers once, then call it as few kernels. A call makes
// the plain calls and issues them, fused: see schedule.h.
//
// A fusion knows dtypes and ranks, but no extents and no arguments' values. One thread describes
// it. Once it is finished, any number may call it.
#ifndef WARPSMITH_FUSE_H
#define WARPSMITH_FUSE_H

#include "warpsmith/ops.h"
#include "warpsmith/reduce.h"

typedef struct ws_fusion_t ws_fusion_t;

// Stands for an array or a number of one fusion.
typedef int32_t ws_term_t;

// The name is used in messages, and may be NULL.
WS_STATUS_API ws_fusion_create(const char* name, ws_fusion_t** out_fusion);
// These add and drop a reference. The last release frees it.
WS_API void ws_fusion_retain(ws_fusion_t* fusion);
WS_API void ws_fusion_release(ws_fusion_t* fusion);

// ---- Describing. A call that fails leaves the function as it was. ----

// These add the next parameter. A number has the type of `example`, whose value is not used.
WS_STATUS_API ws_fusion_array(ws_fusion_t* fusion, const ws_dtype_t* dtype, int ndim,
                              ws_term_t* out_term);
WS_STATUS_API ws_fusion_number(ws_fusion_t* fusion, ws_value_t example, ws_term_t* out_term);
// A number, or an array, which the fusion retains and reads anew in each call.
WS_STATUS_API ws_fusion_constant(ws_fusion_t* fusion, ws_value_t value, ws_term_t* out_term);

// Each of these does what the function that it is named after does to arrays.
WS_STATUS_API ws_fusion_apply(ws_fusion_t* fusion, ws_op_t op, size_t count,
                              const ws_term_t* inputs, ws_term_t* out_term);
WS_STATUS_API ws_fusion_apply_into(ws_fusion_t* fusion, ws_op_t op, size_t count,
                                   const ws_term_t* inputs, ws_term_t destination);
WS_STATUS_API ws_fusion_reduce(ws_fusion_t* fusion, ws_reduce_op_t op, ws_term_t array,
                               const ws_reduce_desc_t* desc, ws_term_t* out_term);
WS_STATUS_API ws_fusion_reduce_into(ws_fusion_t* fusion, ws_reduce_op_t op, ws_term_t array,
                                    const ws_reduce_desc_t* desc, ws_term_t destination);
// Casts and broadcasts. Where the destination is a parameter or a constant, that array is written.
WS_STATUS_API ws_fusion_assign(ws_fusion_t* fusion, ws_term_t destination, ws_term_t value);
// A new array with the values as `dtype`.
WS_STATUS_API ws_fusion_cast(ws_fusion_t* fusion, ws_term_t term, const ws_dtype_t* dtype,
                             ws_term_t* out_term);

// The dtype and the number of axes that a term has.
WS_STATUS_API ws_fusion_describe(const ws_fusion_t* fusion, ws_term_t term,
                                 const ws_dtype_t** out_dtype, int* out_ndim);

// Ends the description, and names the arrays that a call gives. There may be none.
WS_STATUS_API ws_fusion_finish(ws_fusion_t* fusion, size_t count, const ws_term_t* results);

// ---- Calling ----

// The arguments have the parameters' types and ranks, and may overlap. Each result is a new
// row-major array, or the argument or constant that it names. Arguments that are refused leave
// every array as it was.
WS_STATUS_API ws_fusion_call(ws_fusion_t* fusion, size_t count, const ws_value_t* arguments,
                             size_t result_count, ws_array_t** out_results);

// How many steps that call would take. A step is one elementwise kernel, or one reduction.
WS_STATUS_API ws_fusion_count_steps(ws_fusion_t* fusion, size_t count, const ws_value_t* arguments,
                                    size_t* out_steps);

#endif
