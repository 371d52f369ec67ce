// Choosing a kernel for an elementwise loop. kernels/elementwise/loop.h explains the terms.
#ifndef WS_OPS_ELEMENTWISE_PLAN_H
#define WS_OPS_ELEMENTWISE_PLAN_H

#include "graph/graph.h"
#include "ops/builtin.h"
#include "runtime/device/device.h"

typedef enum ws_step_t { WS_STEP_DENSE, WS_STEP_FIXED, WS_STEP_STRIDED } ws_step_t;
typedef enum ws_aligned_t {
  WS_ALIGNED_PACKS,
  WS_ALIGNED_ELEMENTS,
  WS_ALIGNED_BYTES,
  WS_ALIGNED_WORDS
} ws_aligned_t;

typedef enum ws_stage_as_t {
  WS_STAGE_ALIGNED_ROWS,
  WS_STAGE_SHIFTED_ROWS,
  WS_STAGE_ONE_RUN
} ws_stage_as_t;

typedef struct ws_operand_kind_t {
  uint8_t step, aligned, is_flat, stage, stage_as;
  uint8_t pitch;  // of dense addresses: the bytes from one to the next
  // In a stencil, or among interleaved outputs: it is operand `like`, so many elements further
  // along each axis.
  int8_t like, shift[3];
} ws_operand_kind_t;

// All that a kernel's text depends on besides the graph. It has no padding, so its bytes, up to
// the last operand in use, are the kernel's key.
typedef struct ws_elementwise_kind_t {
  int32_t tile[2];  // tile[1] is 0 for a linear kernel
  uint16_t device, threads;
  uint8_t rank, is_wide, width, passes, is_ragged, halo, planes, tail;
  ws_operand_kind_t operands[WS_MAX_OPERANDS];
} ws_elementwise_kind_t;

typedef struct ws_elementwise_plan_t {
  const ws_device_t* device;
  const ws_graph_t* graph;
  const ws_layout_t* const* layouts;  // inputs, then outputs
  ws_buffer_t* const* buffers;
  ws_elementwise_kind_t kind;
  int64_t head, blocks;
  ws_source_writer_t write;  // of another kernel that walks the same loop, or NULL
  ws_loop_t loop;
} ws_elementwise_plan_t;

// Fills in the rest of a plan whose first four members are set. The outputs are not empty.
void ws_elementwise_plan(ws_elementwise_plan_t* plan);

// For a planner of such a kernel: two steps of the above, and the source of the loop and operands.
void ws_elementwise_classify(ws_elementwise_plan_t* plan);
bool ws_elementwise_needs_wide_indices(const ws_loop_t* loop);
void ws_elementwise_write_loop(const ws_elementwise_plan_t* plan, ws_text_t* source);

// Turns a classified plan for a GPU into one for kernels/elementwise/stencil.cl, if that suits it.
bool ws_elementwise_plan_stencil(ws_elementwise_plan_t* plan);

// Turns a plan for linear.cl into one for interleaved.cl, if that suits it.
void ws_elementwise_plan_interleaved(ws_elementwise_plan_t* plan);

static inline size_t ws_elementwise_key_size(const ws_elementwise_plan_t* plan) {
  return offsetof(ws_elementwise_kind_t, operands) +
         (size_t)plan->loop.count * sizeof(ws_operand_kind_t);
}

// An axis's extent, counted in tiles if the kernel has them along it.
static inline int64_t ws_elementwise_extent(const ws_elementwise_plan_t* plan, int axis) {
  if (!plan->kind.tile[1] || axis > 1) return plan->loop.shape[axis];
  const int early = axis == 0 && plan->kind.halo ? plan->kind.halo - 1 : 0;
  return ws_divide_up(plan->loop.shape[axis] + early, plan->kind.tile[axis]);
}

// Compiles the plan's kernel if need be, and queues it.
WS_MUST_CHECK ws_status_t ws_elementwise_launch(const ws_elementwise_plan_t* plan,
                                                ws_map_t* kernels, const void* scalars);

#endif
