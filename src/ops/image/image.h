// Planners for images. Operands are contiguous, aligned and not empty, and have been checked.
#ifndef WS_OPS_IMAGE_IMAGE_H
#define WS_OPS_IMAGE_IMAGE_H

#include "ops/items/items.h"
#include "warpsmith/image.h"

// What a filter needs beside its window.
typedef struct ws_pass_t {
  int64_t boundary;
  ws_constant_t outside, divisor;
} ws_pass_t;

// As ws_task_t in kernels/image/grid.h.
typedef struct ws_grid_t {
  int64_t shape[WS_IMAGE_MAX_RANK], result[WS_IMAGE_MAX_RANK], counts[WS_IMAGE_MAX_RANK];
  int64_t window[WS_IMAGE_MAX_RANK], before[WS_IMAGE_MAX_RANK], taps, rank;
  ws_pass_t pass, down;  // `down` is for the columns, in kernels/image/tiled.cl
} ws_grid_t;

// Whether positions need 64 bits. Twice an extent must fit, with a window beyond it.
static inline bool ws_image_is_wide(const ws_operand_t* operand) {
  return ws_layout_size(&operand->layout) >= 1 << 29;
}

// `desc->before` is not NULL.
WS_MUST_CHECK ws_status_t ws_filter_run(const ws_filter_desc_t* desc, const ws_operand_t* image,
                                        const ws_operand_t* weights, const ws_operand_t* out);

// Whether one kernel can apply a filter down the columns, and then another along the rows. Their
// `before`, `shape` and `dtype` are not NULL.
bool ws_filters_merge(const ws_filter_desc_t* down, const ws_filter_desc_t* across,
                      const ws_operand_t* const weights[2], const ws_operand_t* image);
WS_MUST_CHECK ws_status_t ws_filters_run(const ws_filter_desc_t* down,
                                         const ws_filter_desc_t* across,
                                         const ws_operand_t* const weights[2],
                                         const ws_operand_t* image, const ws_operand_t* out);

// `where` is the coordinates or the transform.
WS_MUST_CHECK ws_status_t ws_resample_run(const ws_resample_desc_t* desc, const ws_operand_t* image,
                                          const ws_operand_t* where, const ws_operand_t* out);

enum { WS_LABEL_MAX_RANK = 5 };

typedef enum ws_label_pass_t {
  WS_LABEL_PLANT,       // from the image to int32 parents
  WS_LABEL_JOIN,        // the same, updating them
  WS_LABEL_MARK_ROOTS,  // from the parents, which it points at their roots, to bools
  WS_LABEL_NUMBER,      // from the parents, and the running count of roots, to the labels
} ws_label_pass_t;

// `numbers` is NULL but in the last pass.
WS_MUST_CHECK ws_status_t ws_label_run(ws_label_pass_t pass, const bool* links,
                                       const ws_operand_t* in, const ws_operand_t* numbers,
                                       const ws_operand_t* out);

#endif
