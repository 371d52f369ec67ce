// Elements on a device: a buffer, and where they lie in it.
#ifndef WS_RUNTIME_MEMORY_OPERAND_H
#define WS_RUNTIME_MEMORY_OPERAND_H

#include "layout/overlap.h"
#include "runtime/device/device.h"
#include "runtime/memory/buffer.h"

typedef struct ws_operand_t {
  ws_buffer_t* buffer;
  ws_layout_t layout;
  bool is_read_only;
} ws_operand_t;

// An array starts with its operand, which is all that the layers above arrays know of it.
static inline const ws_operand_t* ws_array_operand(const ws_array_t* array) {
  return (const ws_operand_t*)array;
}

// The operand's layout, with its offset counted from the start of `base`. False if the two cannot
// share memory.
static inline bool ws_operand_within(const ws_operand_t* operand, const ws_buffer_t* base,
                                     ws_layout_t* out_layout) {
  const ws_buffer_t* own = operand->buffer;
  int64_t start = 0;
  if (own != base &&
      !((own->is_shared || base->is_shared) && ws_buffer_locate_other(base, own, &start)))
    return false;
  *out_layout = operand->layout;
  out_layout->offset += start;
  return true;
}

static inline bool ws_operands_overlap(const ws_operand_t* a, const ws_operand_t* b) {
  ws_layout_t moved;
  return ws_operand_within(a, b->buffer, &moved) && ws_layout_overlaps(&moved, &b->layout);
}

// Whether `input`, broadcast to the shape of `output`, has the same bytes at every index.
static inline bool ws_operands_coincide(const ws_operand_t* input, const ws_operand_t* output) {
  ws_layout_t moved;
  return ws_operand_within(input, output->buffer, &moved) &&
         ws_layout_coincides(&moved, &output->layout);
}

#endif
