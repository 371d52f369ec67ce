// Plans the interpolation of an image.

#include "base/integer.h"
#include "ops/image/image.h"

// The widths of a block's patch and of a warp's, as kernels/image/resample.cl describes them.
enum { SPAN = 32, ACROSS = 16 };

// The result's rows are the axes before the last one that is interpolated, unless that leaves too
// few rows or columns for a patch.
static int find_split(const ws_resample_desc_t* desc, const ws_layout_t* out) {
  if (!desc->transform) return 0;
  int split = out->ndim - 1;
  while (split && desc->whole_axes >> split & 1) split--;
  int64_t height = 1;
  for (int axis = 0; axis < split; axis++) height *= out->shape[axis];
  return WS_MIN(height, ws_layout_size(out) / height) < SPAN / 2 ? 0 : split;
}

ws_status_t ws_resample_run(const ws_resample_desc_t* desc, const ws_operand_t* image,
                            const ws_operand_t* where, const ws_operand_t* out) {
  const int rank = image->layout.ndim;
  const bool is_single = image->layout.dtype == WS_FLOAT32 && out->layout.dtype == WS_FLOAT32;
  ws_grid_t grid = {.taps = ws_layout_size(&out->layout),
                    .pass.outside = ws_constant(desc->constant)};
  const int split = find_split(desc, &out->layout);
  int64_t height = 1, points = 1;
  for (int axis = 0; axis < rank; axis++) {
    if (!(desc->whole_axes >> axis & 1)) points *= desc->order + 1;
    grid.shape[axis] = image->layout.shape[axis];
    if (desc->transform) grid.result[axis] = out->layout.shape[axis];
    if (axis < split) height *= grid.result[axis];
  }
  const bool is_host = out->buffer->device->backend->is_host, is_flat = is_host || !split;
  const int64_t width = grid.taps / height, patch = is_host ? SPAN : WS_ITEMS_THREADS;
  const int64_t span = is_flat ? patch : SPAN;
  const int lanes = is_flat ? 1 : points <= 16 ? 4 : 1;
  grid.counts[0] = height;
  grid.counts[1] = width;
  grid.counts[2] = ws_divide_up(width, span);
  const ws_items_t items = {
      {"image/grid.h", "image/resample.cl"},
      is_single ? WS_FLOAT32 : ws_device_fit(out->buffer->device, WS_FLOAT64),
      {out, image, where},
      .writes = 1,
      .kinds = {{"WS_RANK", rank},
                {"WS_IS_WIDE", ws_image_is_wide(image) || ws_image_is_wide(out)},
                {"WS_ORDER", desc->order},
                {"WS_BOUNDARY", desc->boundary},
                {"WS_TRANSFORMS", desc->transform != NULL},
                {"WS_WHOLE_AXES", desc->whole_axes & ((1U << rank) - 1)},
                {"WS_SPLIT", split},
                {"WS_PATCH", patch},
                {"WS_SPAN", span},
                {"WS_ACROSS", is_flat ? span : ACROSS},
                {"WS_LANES", lanes}},
      .task = &grid,
      .task_size = sizeof grid,
      .count = ws_divide_up(height, patch / span * lanes) * grid.counts[2] * patch,
      .cost = 8 << desc->order};
  return ws_items_run(&items);
}
