// Elements on a device: a buffer, and where they lie in it.
#ifndef WS_RUNTIME_OPERAND_H
#define WS_RUNTIME_OPERAND_H

#include "layout/layout.h"
#include "runtime/buffer.h"

typedef struct ws_operand_t {
  ws_buffer_t* buffer;
  ws_layout_t layout;
  bool is_read_only;
} ws_operand_t;

// An array starts with its operand, which is all that the layers above arrays know of it.
static inline const ws_operand_t* ws_array_operand(const ws_array_t* array) {
  return (const ws_operand_t*)array;
}

#endif
