// What built-in reductions and users' own share: axes, and the array for the results.
#ifndef WS_ARRAY_REDUCE_H
#define WS_ARRAY_REDUCE_H

#include "array/array.h"
#include "ops/reduce.h"
#include "warpsmith/reduce.h"

// Reads a caller's descriptor, which may be NULL.
WS_MUST_CHECK ws_status_t ws_reduce_desc_read(const ws_reduce_desc_t* desc,
                                              ws_reduce_desc_t* out_desc);

// Runs a job that lacks only its axes. Checks `*output`, or puts a new array there if it is NULL.
// `name` is for messages.
WS_MUST_CHECK ws_status_t ws_reduce_job_call(ws_reduce_job_t* job, const char* name,
                                             const ws_reduce_desc_t* desc, bool has_identity,
                                             ws_array_t** output);

#endif
