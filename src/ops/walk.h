// What the kernels of scans and indexing share: finding elements by their position in a loop. The
// device's side is kernels/walk/.
#ifndef WS_OPS_WALK_H
#define WS_OPS_WALK_H

#include "graph/define.h"
#include "layout/loop.h"
#include "ops/builtin.h"
#include "runtime/queue/submit.h"

typedef struct ws_walk_operand_t {
  uint8_t code;      // of its dtype; the rest of the key must tell records apart
  uint8_t is_dense;  // along the fast axis
  uint8_t is_aligned;
} ws_walk_operand_t;

// What a kernel's source knows of its loop. It has no padding, and ends the kernel's key.
typedef struct ws_walk_kind_t {
  uint16_t device;
  uint8_t rank, count, fast_axis, is_wide;
  ws_walk_operand_t operands[WS_MAX_OPERANDS];
} ws_walk_kind_t;

// `dtypes` has each operand's. The kernel's positions stay near or below `most`.
void ws_walk_classify(const ws_device_t* device, const ws_loop_t* loop,
                      const ws_dtype_t* const* dtypes, int fast_axis, int64_t most,
                      ws_walk_kind_t* out_kind);

// The low bits that an operand's addresses may have as it moves along the axes from `first` on.
int64_t ws_walk_address_bits(const ws_loop_t* loop, int operand, int first);

// The type in which elements of `size` bytes move: the widest, up to 16 bytes, that divides both.
// The one of 16 bytes is for a walk only.
const ws_dtype_t* ws_walk_word(int64_t size, int64_t address_bits);

// Appends kernels/walk/walk.h, and a reader for each operand.
void ws_walk_emit(const ws_walk_kind_t* kind, const ws_dtype_t* const* dtypes, ws_text_t* source);

// A kernel's parameters are its buffers, a ws_walk_t, and a struct of its own.
typedef struct ws_walk_launch_t {
  ws_device_t* device;
  ws_map_t* kernels;
  const void* key;  // runs to the end of what `kind` uses
  const ws_walk_kind_t* kind;
  ws_source_writer_t write;
  const void* context;
  const ws_loop_t* loop;
  int64_t blocks, threads;
  size_t buffer_count;
  ws_argument_t* arguments;  // the buffers, with room for two more
  const void* own;
  size_t own_size;
} ws_walk_launch_t;

WS_MUST_CHECK ws_status_t ws_walk_launch(const ws_walk_launch_t* launch);

#endif
