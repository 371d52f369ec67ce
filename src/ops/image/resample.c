// Plans the interpolation of an image.
#include "ops/image/image.h"

ws_status_t ws_resample_run(const ws_resample_desc_t* desc, const ws_operand_t* image,
                            const ws_operand_t* where, const ws_operand_t* out) {
  const int rank = image->layout.ndim;
  const bool is_single = image->layout.dtype == WS_FLOAT32 && out->layout.dtype == WS_FLOAT32;
  ws_grid_t grid = {.taps = ws_layout_size(&out->layout), .outside = ws_constant(desc->constant)};
  for (int axis = 0; axis < rank; axis++) {
    grid.shape[axis] = image->layout.shape[axis];
    if (desc->transform) grid.counts[axis] = out->layout.shape[axis];
  }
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
                {"WS_WHOLE_AXES", desc->whole_axes & ((1U << rank) - 1)}},
      .task = &grid,
      .task_size = sizeof grid,
      .count = grid.taps,
      .cost = 8 << desc->order};
  return ws_items_run(&items);
}
