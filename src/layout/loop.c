#include "layout/loop.h"

#include "base/integer.h"

static void swap(int64_t* items, int a, int b) {
  const int64_t kept = items[a];
  items[a] = items[b];
  items[b] = kept;
}

void ws_loop_swap_axes(ws_loop_t* loop, int a, int b) {
  swap(loop->shape, a, b);
  for (int i = 0; i < loop->count; i++) swap(loop->strides[i], a, b);
}

static void follow_memory(ws_loop_t* loop, int leader) {
  const int64_t* strides = loop->strides[leader];
  for (int axis = 0; axis < loop->rank; axis++) {
    const bool backwards = strides[axis] < 0;
    for (int i = 0; backwards && i < loop->count; i++) {
      loop->offsets[i] += (loop->shape[axis] - 1) * loop->strides[i][axis];
      loop->strides[i][axis] = -loop->strides[i][axis];
    }
    for (int at = axis; at > 0 && strides[at - 1] > strides[at]; at--)
      ws_loop_swap_axes(loop, at - 1, at);
  }
}

static void merge_axes(ws_loop_t* loop) {
  int last = 0;
  for (int axis = 1; axis < loop->rank; axis++) {
    bool continues = true;
    for (int i = 0; i < loop->count; i++)
      continues &= loop->strides[i][axis] == loop->strides[i][last] * loop->shape[last];
    if (continues)
      loop->shape[last] *= loop->shape[axis];
    else
      ws_loop_swap_axes(loop, ++last, axis);
  }
  loop->rank = last + 1;
}

void ws_loop_init(ws_loop_t* loop, int count, const ws_layout_t* const* layouts, int leader,
                  ws_loop_order_t order) {
  const ws_layout_t* whole = layouts[leader];
  loop->rank = 0;
  loop->count = count;
  loop->size = ws_layout_size(whole);
  for (int i = 0; i < count; i++) loop->offsets[i] = layouts[i]->offset;
  for (int axis = whole->ndim - 1; axis >= 0; axis--) {
    if (whole->shape[axis] == 1) continue;
    for (int i = 0; i < count; i++)
      loop->strides[i][loop->rank] = ws_layout_broadcast_stride(layouts[i], whole->ndim, axis);
    loop->shape[loop->rank++] = whole->shape[axis];
  }
  if (loop->rank == 0) {
    for (int i = 0; i < count; i++) loop->strides[i][0] = layouts[i]->dtype->size;
    loop->shape[loop->rank++] = 1;
  }
  if (order == WS_LOOP_MEMORY_ORDER) follow_memory(loop, leader);
  merge_axes(loop);
}

bool ws_loop_is_flat(const ws_loop_t* loop, int operand) {
  const int64_t* strides = loop->strides[operand];
  for (int axis = 1; axis < loop->rank; axis++)
    if (strides[axis] != strides[axis - 1] * loop->shape[axis - 1]) return false;
  return true;
}

int ws_loop_fastest_axis(const ws_loop_t* loop, int operand) {
  const int64_t* strides = loop->strides[operand];
  int fastest = 0;
  for (int axis = 1; axis < loop->rank; axis++)
    if (strides[axis] && ws_abs(strides[axis]) < ws_abs(strides[fastest])) fastest = axis;
  return fastest;
}

int64_t ws_loop_longest_stride(const ws_loop_t* loop) {
  int64_t longest = 0;
  for (int i = 0; i < loop->count; i++)
    for (int axis = 0; axis < loop->rank; axis++)
      longest = WS_MAX(longest, ws_abs(loop->strides[i][axis]));
  return longest;
}
