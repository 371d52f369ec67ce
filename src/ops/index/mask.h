// Working with the elements at which a mask is true, in row-major order.
#ifndef WS_OPS_INDEX_MASK_H
#define WS_OPS_INDEX_MASK_H

#include "runtime/memory/operand.h"

// A mask that has been counted, a tile at a time.
typedef struct ws_census_t {
  int64_t count;  // of true elements
  int64_t size, offset;
  ws_buffer_t* mask;  // holds `size` bools from `offset` on
  ws_buffer_t* ends;  // for each tile, the count up to its end
} ws_census_t;

// `truths` are numbers of any dtype. The census shares no memory with `written`, which may be NULL.
// This waits for the device.
WS_MUST_CHECK ws_status_t ws_census_take(const ws_operand_t* truths, const ws_operand_t* written,
                                         ws_census_t* out_census);
void ws_census_release(ws_census_t* census);

// Writes the true elements' indices in an array of `ndim` axes, and of the mask's size. `indices`
// holds aligned int64; its axis 0 counts elements, and its axis 1 counts those axes.
WS_MUST_CHECK ws_status_t ws_census_locate(const ws_census_t* census, int ndim,
                                           const int64_t* shape, const ws_operand_t* indices);

// Whether ws_census_move can take the operand's elements, each of which must be one aligned word.
bool ws_census_can_move(const ws_operand_t* operand);
// Copies between `table`, which has the mask's shape, and `list`, which has one axis, of the count.
WS_MUST_CHECK ws_status_t ws_census_move(const ws_census_t* census, const ws_operand_t* table,
                                         const ws_operand_t* list, bool is_to_table);

// Copies the elements of `from`, which has the dtype of `to`, where the bools of `mask` are true,
// without waiting. Both broadcast to `to`, and may overlap it.
WS_MUST_CHECK ws_status_t ws_mask_copy(const ws_operand_t* to, const ws_operand_t* from,
                                       const ws_operand_t* mask);

#endif
