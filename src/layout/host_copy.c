#include "layout/host_copy.h"

#include <string.h>

#include "base/integer.h"
#include "base/workers.h"
#include "layout/loop.h"

enum { TO, FROM };
enum { PIECE_BYTES = 256 << 10, TILE = 32 };

// The loop is cut into rectangles of its first two axes.
typedef struct copy_t {
  ws_loop_t loop;
  char* to;
  const char* from;
  size_t element;
  int64_t piece[2], pieces[WS_MAX_RANK];
} copy_t;

static inline void copy_elements(char* to, int64_t to_stride, const char* from, int64_t from_stride,
                                 int64_t count, size_t element) {
  for (int64_t i = 0; i < count; i++) memcpy(to + i * to_stride, from + i * from_stride, element);
}

static void copy_row(char* to, int64_t to_stride, const char* from, int64_t from_stride,
                     int64_t count, size_t element) {
  if (to_stride == (int64_t)element && from_stride == to_stride) {
    memcpy(to, from, (size_t)count * element);
    return;
  }
  switch (element) {  // a constant size makes each memcpy one move
    case 1: copy_elements(to, to_stride, from, from_stride, count, 1); break;
    case 2: copy_elements(to, to_stride, from, from_stride, count, 2); break;
    case 4: copy_elements(to, to_stride, from, from_stride, count, 4); break;
    case 8: copy_elements(to, to_stride, from, from_stride, count, 8); break;
    default: copy_elements(to, to_stride, from, from_stride, count, element);
  }
}

static void copy_pieces(void* context, int64_t first, int64_t last) {
  const copy_t* copy = context;
  const ws_loop_t* loop = &copy->loop;
  const int64_t *to_strides = loop->strides[TO], *from_strides = loop->strides[FROM];
  for (int64_t piece = first; piece < last; piece++) {
    int64_t to = loop->offsets[TO], from = loop->offsets[FROM], rest = piece, extent[2] = {1, 1};
    for (int axis = 0; axis < loop->rank; axis++) {
      const int64_t start = rest % copy->pieces[axis] * (axis < 2 ? copy->piece[axis] : 1);
      rest /= copy->pieces[axis];
      to += start * to_strides[axis];
      from += start * from_strides[axis];
      if (axis < 2) extent[axis] = WS_MIN(copy->piece[axis], loop->shape[axis] - start);
    }
    for (int64_t row = 0; row < extent[1]; row++)
      copy_row(copy->to + to + row * to_strides[1], to_strides[0],
               copy->from + from + row * from_strides[1], from_strides[0], extent[0],
               copy->element);
  }
}

void ws_host_copy(void* to, const ws_layout_t* to_layout, const void* from,
                  const ws_layout_t* from_layout) {
  if (!ws_layout_size(to_layout)) return;
  copy_t copy;
  ws_loop_t* loop = &copy.loop;
  ws_loop_init(loop, 2, (const ws_layout_t*[]){to_layout, from_layout}, TO, WS_LOOP_MEMORY_ORDER);
  copy.to = to;
  copy.from = from;
  copy.element = (size_t)to_layout->dtype->size;
  if (loop->rank == 1) loop->strides[TO][1] = loop->strides[FROM][1] = 0;

  const int crossing = ws_loop_fastest_axis(loop, FROM);
  if (crossing) ws_loop_swap_axes(loop, 1, crossing);
  const int64_t area =
      crossing ? (int64_t)TILE * TILE : ws_divide_up(PIECE_BYTES, (int64_t)copy.element);
  copy.piece[0] = WS_MIN(loop->shape[0], crossing ? area / WS_MIN(loop->shape[1], TILE) : area);
  copy.piece[1] = area / copy.piece[0];
  int64_t count = 1;
  for (int axis = 0; axis < loop->rank; axis++)
    count *= copy.pieces[axis] = ws_divide_up(loop->shape[axis], axis < 2 ? copy.piece[axis] : 1);

  if (ws_layout_bytes(to_layout) > 4 * (int64_t)PIECE_BYTES)
    ws_workers_run(count, copy_pieces, &copy);
  else
    copy_pieces(&copy, 0, count);
}
