// Plans the filters that look at a window around each element.
#include <stdlib.h>

#include "base/integer.h"
#include "ops/image/image.h"

enum { GPU_LANES = 8, CPU_LANES = 16, SMALL_WINDOW = 49, SMALL_NETWORK = 64 };

// Merges neighbouring axes along which nothing is filtered, and gives at least two axes.
static int lay_out(const ws_filter_desc_t* desc, const ws_layout_t* image,
                   const ws_layout_t* window, const ws_layout_t* out, ws_grid_t* grid) {
  int rank = 0;
  bool was_plain = false;
  for (int axis = image->ndim < 2 ? image->ndim - 2 : 0; axis < image->ndim; axis++) {
    const int64_t extent = axis < 0 ? 1 : image->shape[axis];
    const bool is_plain =
        axis < 0 || (window->shape[axis] == 1 && !desc->before[axis] && out->shape[axis] == extent);
    if (is_plain && was_plain && (rank > 1 || axis < image->ndim - 1)) {
      grid->result[rank - 1] = grid->shape[rank - 1] *= extent;
      continue;
    }
    grid->shape[rank] = extent;
    grid->result[rank] = is_plain ? extent : out->shape[axis];
    grid->window[rank] = is_plain ? 1 : window->shape[axis];
    grid->before[rank++] = is_plain ? 0 : desc->before[axis];
    was_plain = is_plain;
  }
  return rank;
}

// Batcher's odd-even merge sort.
static void define_network(const ws_items_t* items, ws_text_t* source) {
  const int count = (int)((const ws_grid_t*)items->task)->taps;
  ws_text_append(source, "#define WS_NETWORK");
  for (int run = 1; run < count; run *= 2)
    for (int gap = run; gap; gap /= 2)
      for (int start = gap % run; start + gap < count; start += 2 * gap)
        for (int a = start; a < start + gap && a + gap < count; a++)
          if (a / (2 * run) == (a + gap) / (2 * run))
            ws_text_printf(source, " WS_ORDER(%d, %d)", a, a + gap);
  ws_text_append(source, "\n");
}

static void add_kind(ws_items_t* items, const char* name, int64_t value) {
  int count = 0;
  while (items->kinds[count].name) count++;
  items->kinds[count].name = name;
  items->kinds[count].value = value;
}

static void plan_rank(const ws_grid_t* grid, ws_items_t* items) {
  static const char* const extents[] = {"WS_W0", "WS_W1", "WS_W2", "WS_W3",
                                        "WS_W4", "WS_W5", "WS_W6", "WS_W7"};
  const bool is_small = grid->taps <= SMALL_NETWORK;
  items->files[1] = "image/rank.cl";
  items->define = is_small ? define_network : NULL;
  items->cost = 8 * grid->taps;
  add_kind(items, "WS_TAPS", is_small ? grid->taps : 0);
  add_kind(items, "WS_WANTED", is_small ? grid->rank : 0);
  for (int axis = 0; axis < WS_IMAGE_MAX_RANK; axis++)
    add_kind(items, extents[axis], grid->window[axis]);
}

static void plan_window(const ws_filter_desc_t* desc, int rank, ws_grid_t* grid,
                        ws_items_t* items) {
  const bool is_host = items->arrays[0]->buffer->device->backend->is_host;
  const int along = is_host ? rank - 1 : rank - 2, most = is_host ? CPU_LANES : GPU_LANES;
  const int lanes = grid->result[along] < most ? 1 : most;
  const int64_t height = grid->window[rank - 2], width = grid->window[rank - 1];
  const bool is_small = !is_host && height * width <= SMALL_WINDOW;
  grid->counts[along] = ws_divide_up(grid->result[along], lanes);
  items->files[1] = "image/window.cl";
  items->cost = grid->taps * lanes / 4;
  add_kind(items, "WS_FILTER", desc->filter);
  add_kind(items, "WS_LANES", lanes);
  add_kind(items, "WS_HEIGHT", is_small ? height : 0);
  add_kind(items, "WS_WIDTH", is_small ? width : 0);
  add_kind(items, "WS_ADDS", desc->adds_weights);
  add_kind(items, "WS_DIVIDES", desc->divisor != 0);
}

ws_status_t ws_filter_run(const ws_filter_desc_t* desc, const ws_operand_t* image,
                          const ws_operand_t* weights, const ws_operand_t* out) {
  ws_grid_t grid = {.boundary = desc->boundary,
                    .taps = ws_layout_size(&weights->layout),
                    .rank = desc->rank,
                    .outside = ws_constant(desc->constant),
                    .divisor = ws_constant(desc->divisor)};
  const int rank = lay_out(desc, &image->layout, &weights->layout, &out->layout, &grid);
  const bool only_compares = desc->filter >= WS_WINDOW_MINIMUM && !desc->adds_weights;
  bool is_wide = ws_image_is_wide(image) || ws_image_is_wide(weights) || ws_image_is_wide(out);
  for (int axis = 0; axis < rank; axis++) {
    grid.counts[axis] = grid.result[axis];
    is_wide |= llabs(grid.before[axis]) >= 1 << 29;
  }
  ws_items_t items = {
      {"image/grid.h"},
      (only_compares ? image : weights)->layout.dtype,
      {out, image, weights},
      .writes = 1,
      .kinds = {{"WS_RANK", rank}, {"WS_IS_WIDE", is_wide}, {"WS_IS_FULL", desc->is_full}},
      .task = &grid,
      .task_size = sizeof grid,
      .count = 1};
  if (desc->filter == WS_WINDOW_RANK)
    plan_rank(&grid, &items);
  else
    plan_window(desc, rank, &grid, &items);
  for (int axis = 0; axis < rank; axis++) items.count *= grid.counts[axis];
  return ws_items_run(&items);
}
