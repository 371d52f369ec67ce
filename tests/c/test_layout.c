// The arithmetic of layouts, against brute force.
#include "check.h"
#include "layout/host_copy.h"
#include "layout/overlap.h"
#include "layout/view.h"

enum { SPACE = 4096 };

static int64_t offset_of(const ws_layout_t* layout, int64_t position) {
  int64_t offset = layout->offset;
  for (int axis = layout->ndim - 1; axis >= 0; position /= layout->shape[axis--])
    offset += position % layout->shape[axis] * layout->strides[axis];
  return offset;
}

static ws_layout_t random_layout(ws_axes_t* axes) {
  ws_layout_t layout =
      ws_layout_in(axes, ws_dtype_find(WS_KIND_SIGNED, 1 << pick(3)), SPACE / 2 + pick(40));
  for (int64_t rank = pick(4); rank > 0; rank--)
    ws_layout_add_axis(&layout, 1 + pick(4), (pick(25) - 12) * (1 + pick(4)));
  return layout;
}

static void test_overlap_is_exact(void) {
  int answers[2] = {0};
  for (int round = 0; round < 20000; round++) {
    ws_axes_t axes[2];
    const ws_layout_t a = random_layout(&axes[0]), b = random_layout(&axes[1]);
    char marks[SPACE] = {0};
    bool shared = false;
    for (int64_t i = 0; i < ws_layout_size(&a); i++)
      memset(marks + offset_of(&a, i), 1, (size_t)a.dtype->size);
    for (int64_t i = 0; i < ws_layout_size(&b); i++)
      shared |= memchr(marks + offset_of(&b, i), 1, (size_t)b.dtype->size) != NULL;
    CHECK(ws_layout_overlaps(&a, &b) == shared);
    answers[shared]++;
  }
  CHECK(answers[0] > 1000 && answers[1] > 1000);
}

static void test_restriding_keeps_the_order_of_elements(void) {
  int views = 0;
  for (int round = 0; round < 20000; round++) {
    ws_axes_t axes[2];
    const ws_layout_t source = random_layout(&axes[0]);
    const int64_t first = 1 + pick(4);
    if (ws_layout_size(&source) % first) continue;
    ws_layout_t view = ws_layout_in(&axes[1], source.dtype, source.offset);
    OK(ws_layout_new_shape(&source, 2, (int64_t[]){first, -1}, WS_ROW_MAJOR, &view));
    if (!ws_layout_restride(&source, WS_ROW_MAJOR, &view)) continue;
    for (int64_t i = 0; i < ws_layout_size(&source); i++)
      CHECK(offset_of(&view, i) == offset_of(&source, i));
    views++;
  }
  CHECK(views > 1000);
}

static void test_host_copy_gathers(void) {
  char from[SPACE], to[SPACE];
  for (int i = 0; i < SPACE; i++) from[i] = (char)pick(128);
  for (int round = 0; round < 5000; round++) {
    ws_axes_t axes[2];
    const ws_layout_t source = random_layout(&axes[0]);
    ws_layout_t target = ws_layout_copy(&source, &axes[1]);
    ws_layout_pack(&target, (ws_order_t)pick(3));
    ws_host_copy(to, &target, from, &source);
    for (int64_t i = 0; i < ws_layout_size(&source); i++)
      CHECK(memcmp(to + offset_of(&target, i), from + offset_of(&source, i),
                   (size_t)source.dtype->size) == 0);
  }
}

int main(void) {
  test_overlap_is_exact();
  test_restriding_keeps_the_order_of_elements();
  test_host_copy_gathers();
  return 0;
}
