// Plans the filters that look at a window around each element.
#include <stdlib.h>

#include "base/integer.h"
#include "ops/image/image.h"
#include "ops/image/network.h"

enum { GPU_LANES = 8, CPU_LANES = 16, CPU_STRETCH = 512, SMALL_WINDOW = 49 };
// How much of a window a thread may copy.
enum { STACK_BYTES = 65536, REGISTER_BYTES = 680 };
// The most elements that a thread takes in, over all its results, and the most in one window.
enum { TILE_COMPARED = 144, TILE_SUMMED = 400, TILE_WINDOW = 121, SHORT_LINE = 5 };
// A tile's memory is the least that OpenCL promises. A narrow image would leave its threads idle.
enum { TILE_BYTES = 32768, LONGEST_LINE = 65, NARROWEST = WS_ITEMS_THREADS / 4 };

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

static void add_kind(ws_items_t* items, const char* name, int64_t value) {
  int count = 0;
  while (items->kinds[count].name) count++;
  items->kinds[count].name = name;
  items->kinds[count].value = value;
}

static void define_network(const ws_items_t* items, ws_text_t* source) {
  const ws_grid_t* grid = items->task;
  int last = WS_IMAGE_MAX_RANK - 1;
  while (!grid->window[last]) last--;
  ws_define_network((int)grid->taps, (int)grid->window[last], (int)grid->rank, source);
}

static void plan_rank(int rank, ws_grid_t* grid, ws_items_t* items) {
  static const char* const extents[] = {"WS_W0", "WS_W1", "WS_W2", "WS_W3",
                                        "WS_W4", "WS_W5", "WS_W6", "WS_W7"};
  items->files[2] = "image/rank.cl";
  const bool is_host = items->arrays[0]->buffer->device->backend->is_host;
  const int lanes = items->define && is_host ? CPU_LANES : 1;
  add_kind(items, "WS_GATHERS",
           grid->taps * WS_MAX(items->value->size, 4) <= (is_host ? STACK_BYTES : REGISTER_BYTES));
  grid->counts[rank - 1] = ws_divide_up(grid->result[rank - 1], lanes);
  items->cost = 8 * grid->taps;
  add_kind(items, "WS_LANES", lanes);
  for (int axis = 0; axis < WS_IMAGE_MAX_RANK; axis++)
    add_kind(items, extents[axis], axis < rank ? grid->window[axis] : 1);
}

static void plan_cpu_window(int rank, ws_grid_t* grid, ws_items_t* items) {
  const int x = rank - 1, y = rank - 2;
  const bool is_column =
      grid->window[x] == 1 && !grid->before[x] && grid->result[x] == grid->shape[x];
  const int64_t length = grid->result[x] * (is_column ? grid->result[y] : 1);
  if (is_column) grid->counts[y] = 1;
  grid->counts[x] = ws_divide_up(length, CPU_STRETCH);
  items->files[2] = "image/cpu_window.h";
  items->cost = grid->taps * WS_MIN(length, CPU_STRETCH) / 8;
  add_kind(items, "WS_LANES", CPU_STRETCH);
  add_kind(items, "WS_IS_COLUMN", is_column);
}

static void plan_window(int rank, ws_grid_t* grid, ws_items_t* items) {
  const int lanes = grid->result[rank - 2] < GPU_LANES ? 1 : GPU_LANES;
  const int64_t height = grid->window[rank - 2], width = grid->window[rank - 1];
  const bool is_small = height * width <= SMALL_WINDOW;
  grid->counts[rank - 2] = ws_divide_up(grid->result[rank - 2], lanes);
  items->files[2] = "image/window.cl";
  add_kind(items, "WS_LANES", lanes);
  add_kind(items, "WS_HEIGHT", is_small ? height : 0);
  add_kind(items, "WS_WIDTH", is_small ? width : 0);
}

static bool fills_tiles(const ws_device_t* device, int64_t height, int64_t width) {
  return !device->backend->is_host && height >= GPU_LANES && width >= NARROWEST;
}

static int most_rows(const ws_dtype_t* value) { return value->size == 8 ? 8 : 16; }

// How many rows of results a tile has; 0 where the window is too large for one.
static int tile_rows(const ws_filter_desc_t* desc, const ws_dtype_t* value, int64_t height,
                     int64_t width, bool in_two_passes) {
  const int most = most_rows(value);
  if (in_two_passes) return WS_MAX(height, width) <= LONGEST_LINE ? most : 0;
  const int64_t taps = height * width, room = TILE_BYTES / WS_ITEMS_THREADS / value->size;
  if (taps > (desc->filter == WS_WINDOW_RANK ? WS_NETWORK_MAX_TAPS : TILE_WINDOW) ||
      width > LONGEST_LINE || width == 1)
    return 0;
  // Each row has its own copy of a network, which takes long to compile.
  const int64_t wanted = desc->filter == WS_WINDOW_RANK ? TILE_COMPARED / taps : TILE_SUMMED / taps;
  return (int)WS_MAX(0, WS_MIN(WS_MIN(most, wanted), room - height + 1));
}

// `down` is the filter of the columns, if the window is applied in two passes.
static void plan_tiles(int rank, int rows, const ws_filter_desc_t* down, ws_grid_t* grid,
                       ws_items_t* items) {
  // A tile's rows start a whole number of sectors apart.
  const int64_t span = (WS_ITEMS_THREADS + 1 - grid->window[rank - 1]) / 8 * 8;
  grid->counts[rank - 2] = ws_divide_up(grid->result[rank - 2], rows);
  grid->counts[rank - 1] = ws_divide_up(grid->result[rank - 1], span);
  items->files[2] = "image/tiled.cl";
  items->count = WS_ITEMS_THREADS;
  if (!items->arrays[3]) items->arrays[3] = items->arrays[2];
  add_kind(items, "WS_LANES", rows);
  add_kind(items, "WS_HEIGHT", grid->window[rank - 2]);
  add_kind(items, "WS_WIDTH", grid->window[rank - 1]);
  add_kind(items, "WS_SPAN", span);
  add_kind(items, "WS_IN_TWO_PASSES", down != NULL);
  add_kind(items, "WS_DOWN_FILTER", down ? down->filter : 0);
}

static const ws_dtype_t* value_of(const ws_filter_desc_t* desc, const ws_dtype_t* image,
                                  const ws_operand_t* weights) {
  return desc->filter >= WS_WINDOW_MINIMUM && !desc->adds_weights ? image : weights->layout.dtype;
}

static ws_pass_t pass_of(const ws_filter_desc_t* desc) {
  return (ws_pass_t){desc->boundary, ws_constant(desc->constant), ws_constant(desc->divisor)};
}

// All but the choice of kernel.
static ws_items_t begin(const ws_filter_desc_t* desc, const ws_operand_t* image,
                        const ws_operand_t* weights, const ws_operand_t* out, int rank,
                        ws_grid_t* grid) {
  bool is_wide = ws_image_is_wide(image) || ws_image_is_wide(weights) || ws_image_is_wide(out);
  for (int axis = 0; axis < rank; axis++) {
    grid->counts[axis] = grid->result[axis];
    is_wide |= llabs(grid->before[axis]) >= 1 << 29;
  }
  grid->taps = ws_layout_size(&weights->layout);
  grid->rank = desc->rank;
  grid->pass = grid->down = pass_of(desc);
  const bool has_network = desc->filter == WS_WINDOW_RANK && grid->taps <= WS_NETWORK_MAX_TAPS;
  return (ws_items_t){{"image/grid.h", "image/combine.h"},
                      value_of(desc, image->layout.dtype, weights),
                      {out, image, weights},
                      .writes = 1,
                      .kinds = {{"WS_RANK", rank},
                                {"WS_IS_WIDE", is_wide},
                                {"WS_FILTER", desc->filter},
                                {"WS_IS_FULL", desc->is_full},
                                {"WS_ADDS", desc->adds_weights},
                                {"WS_DIVIDES", desc->divisor != 0},
                                {"WS_WANTED", has_network ? desc->rank : 0}},
                      .define = has_network ? define_network : NULL,
                      .task = grid,
                      .task_size = sizeof *grid,
                      .count = 1};
}

static ws_status_t run(int rank, const ws_grid_t* grid, ws_items_t* items) {
  for (int axis = 0; axis < rank; axis++) items->count *= grid->counts[axis];
  return ws_items_run(items);
}

ws_status_t ws_filter_run(const ws_filter_desc_t* desc, const ws_operand_t* image,
                          const ws_operand_t* weights, const ws_operand_t* out) {
  ws_grid_t grid = {.taps = 0};
  const int rank = lay_out(desc, &image->layout, &weights->layout, &out->layout, &grid);
  ws_items_t items = begin(desc, image, weights, out, rank, &grid);
  const int64_t height = grid.window[rank - 2], width = grid.window[rank - 1];
  const bool is_flat = rank == 2 || (rank == 3 && grid.window[0] == 1 && !grid.before[0] &&
                                     grid.result[0] == grid.shape[0]);
  // A line along the rows is a second pass that has no first.
  const bool is_line = height == 1 && width > SHORT_LINE && desc->filter != WS_WINDOW_RANK;
  const int rows =
      is_flat && fills_tiles(out->buffer->device, grid.result[rank - 2], grid.result[rank - 1])
          ? tile_rows(desc, items.value, height, width, is_line)
          : 0;
  if (rows)
    plan_tiles(rank, rows, is_line ? desc : NULL, &grid, &items);
  else if (desc->filter == WS_WINDOW_RANK)
    plan_rank(rank, &grid, &items);
  else if (out->buffer->device->backend->is_host)
    plan_cpu_window(rank, &grid, &items);
  else
    plan_window(rank, &grid, &items);
  return run(rank, &grid, &items);
}

// Whether a filter is a plain line along that axis, and keeps the image's shape.
static bool is_along(const ws_filter_desc_t* desc, const ws_layout_t* window,
                     const ws_layout_t* image, int along) {
  for (int axis = 0; axis < image->ndim; axis++)
    if (desc->shape[axis] != image->shape[axis] || (window->shape[axis] > 1) != (axis == along) ||
        (axis != along && desc->before[axis]))
      return false;
  return window->shape[along] <= LONGEST_LINE && !desc->adds_weights &&
         (desc->filter < WS_WINDOW_MINIMUM || (desc->filter != WS_WINDOW_RANK && desc->is_full));
}

bool ws_filters_merge(const ws_filter_desc_t* down, const ws_filter_desc_t* across,
                      const ws_operand_t* const weights[2], const ws_operand_t* image) {
  const ws_layout_t* layout = &image->layout;
  const int last = layout->ndim - 1;
  return last > 0 &&
         fills_tiles(image->buffer->device, layout->shape[last - 1], layout->shape[last]) &&
         is_along(down, &weights[0]->layout, layout, last - 1) &&
         is_along(across, &weights[1]->layout, layout, last) && down->dtype == across->dtype &&
         weights[0]->layout.dtype == weights[1]->layout.dtype &&
         value_of(down, layout->dtype, weights[0]) == value_of(across, down->dtype, weights[1]) &&
         (down->divisor != 0) == (across->divisor != 0);
}

ws_status_t ws_filters_run(const ws_filter_desc_t* down, const ws_filter_desc_t* across,
                           const ws_operand_t* const weights[2], const ws_operand_t* image,
                           const ws_operand_t* out) {
  const int x = image->layout.ndim - 1, y = x - 1;
  const int64_t height = image->layout.shape[y], width = image->layout.shape[x];
  const int64_t planes = ws_layout_size(&image->layout) / (height * width);
  ws_grid_t grid = {.shape = {planes, height, width},
                    .result = {planes, height, width},
                    .window = {1, weights[0]->layout.shape[y], weights[1]->layout.shape[x]},
                    .before = {0, down->before[y], across->before[x]}};
  ws_items_t items = begin(across, image, weights[1], out, 3, &grid);
  items.value = value_of(down, image->layout.dtype, weights[0]);
  items.arrays[3] = weights[0];
  grid.down = pass_of(down);
  plan_tiles(3, most_rows(items.value), down, &grid, &items);
  return run(3, &grid, &items);
}
