// Stable sorts of real keys along their last axis.
#ifndef WS_OPS_SORT_SORT_H
#define WS_OPS_SORT_SORT_H

#include "runtime/device/device.h"
#include "runtime/memory/operand.h"

// The operands have one shape and device, and any strides.
typedef struct ws_sort_job_t {
  const ws_operand_t* input;
  const ws_operand_t* keys;  // NULL if they are not wanted; may overlap the input
  // NULL if they are not wanted. int64; or beside `keys`, uint32 where that holds them.
  const ws_operand_t* indices;
  bool is_descending;
} ws_sort_job_t;

WS_MUST_CHECK ws_status_t ws_sort_run(const ws_sort_job_t* job);

// Appends the source that defines ws_key_t and ws_ordered.
void ws_sort_emit_key(const ws_dtype_t* dtype, ws_text_t* source);
// The bits to flip in ws_ordered's result for an ascending order.
uint64_t ws_sort_key_flip(const ws_dtype_t* dtype);

// to[..., i, ...] = from[..., indices[..., i], ...], where the indices' axes are the first of the
// other two. With `undoes`, the indices apply to `to` instead. `indices` is int64 or uint32, and in
// range; it and `to` are row-major.
WS_MUST_CHECK ws_status_t ws_permute_run(const ws_operand_t* to, const ws_operand_t* from,
                                         const ws_operand_t* indices, bool undoes);

#endif
