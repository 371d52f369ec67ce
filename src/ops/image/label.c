// Plans the passes that find connected components.
#include "ops/image/image.h"

// The kinds start with two words of flags, for the neighbours that come before an element.
enum { FLAGS_IN_WORD = 62 };

static bool is_linked(const ws_items_t* items, int neighbour) {
  return items->kinds[neighbour / FLAGS_IN_WORD].value >> neighbour % FLAGS_IN_WORD & 1;
}

static int count_earlier(int rank) {
  int count = 1;
  for (int axis = 0; axis < rank; axis++) count *= 3;
  return count / 2;
}

// The left neighbour, which is the last of them, is the kernel's own business.
static void define_links(const ws_items_t* items, ws_text_t* source) {
  const int rank = items->arrays[1]->layout.ndim, earlier = count_earlier(rank);
  ws_text_append(source, "#define WS_LINKS");
  for (int neighbour = 0; neighbour < earlier - 1; neighbour++) {
    if (!is_linked(items, neighbour)) continue;
    ws_text_printf(source, " WS_LINK(%d", neighbour % 3 && is_linked(items, neighbour - 1));
    for (int unit = (2 * earlier + 1) / 3; unit; unit /= 3)
      ws_text_printf(source, ", %d", neighbour / unit % 3 - 1);
    ws_text_append(source, ")");
  }
  ws_text_append(source, "\n");
}

ws_status_t ws_label_run(ws_label_pass_t pass, const bool* links, const ws_operand_t* in,
                         const ws_operand_t* numbers, const ws_operand_t* out) {
  const int rank = in->layout.ndim, earlier = count_earlier(rank);
  const bool uses_grid = pass <= WS_LABEL_JOIN;
  ws_grid_t grid = {.taps = 0};
  int64_t flags[2] = {0};
  for (int axis = 0; axis < rank; axis++)
    grid.counts[axis] = grid.shape[axis] = in->layout.shape[axis];
  for (int i = 0; pass == WS_LABEL_JOIN && i < earlier; i++)
    flags[i / FLAGS_IN_WORD] |= (int64_t)links[i] << i % FLAGS_IN_WORD;
  const ws_items_t items = {{"image/grid.h", "image/label.cl"},
                            WS_INT32,
                            {out, in, numbers ? numbers : in},
                            .writes = pass == WS_LABEL_MARK_ROOTS ? 2 : 1,
                            .kinds = {{"WS_FLAGS_0", flags[0]},
                                      {"WS_FLAGS_1", flags[1]},
                                      {"WS_RANK", uses_grid ? rank : 1},
                                      {"WS_PASS", pass},
                                      {"WS_HAS_RUNS", uses_grid && links[earlier - 1]}},
                            .define = define_links,
                            .task = &grid,
                            .task_size = sizeof grid,
                            .count = ws_layout_size(&in->layout),
                            .cost = 4};
  return ws_items_run(&items);
}
