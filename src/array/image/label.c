// Connected components.
#include "array/basics/steps.h"
#include "ops/image/image.h"
#include "warpsmith/scan.h"

static ws_status_t check(const ws_array_t* image, const bool* links) {
  const int ndim = ws_array_ndim(image);
  if (ndim < 1 || ndim > WS_LABEL_MAX_RANK || ws_array_size(image) > INT32_MAX)
    return WS_FAIL(WS_ERROR_VALUE,
                   "label takes 1 to %d axes and fewer than 2^31 elements, not shape %s",
                   WS_LABEL_MAX_RANK, WS_SHAPE_TEXT(&image->operand.layout));
  int count = 1;
  for (int axis = 0; axis < ndim; axis++) count *= 3;
  for (int i = 0; i < count / 2; i++)
    if (links[i] != links[count - 1 - i])
      return WS_FAIL(WS_ERROR_VALUE, "label needs a structure that is symmetric about its centre");
  return ws_dtype_check_number("label", ws_array_dtype(image));
}

static void run(ws_steps_t* steps, ws_label_pass_t pass, const bool* links, const ws_array_t* in,
                const ws_array_t* numbers, const ws_array_t* out) {
  WS_STEP_DO(steps, ws_label_run(pass, links, ws_array_operand(in), ws_array_operand(numbers),
                                 ws_array_operand(out)));
}

ws_status_t ws_image_label(ws_array_t* image, const bool* links, ws_array_t** out_labels,
                           ws_array_t** out_count) {
  WS_REQUIRE(image && links && out_labels && out_count);
  WS_TRY(check(image, links));
  ws_steps_t steps = {0};
  ws_device_t* device = ws_array_device(image);
  const int ndim = ws_array_ndim(image);
  const int64_t *shape = ws_array_shape(image), size = ws_array_size(image);
  const ws_array_desc_t whole = WS_DESC(ws_array_desc_t, .device = device, .dtype = WS_INT32);
  ws_array_t* labels = ws_step_empty(&steps, device, WS_INT32, ndim, shape);
  ws_value_t count = ws_value_int(0);
  if (size) {
    const ws_array_t* mask = ws_step_dense(&steps, image, WS_BOOL);
    const ws_array_t* parents = ws_step_empty(&steps, device, WS_INT32, ndim, shape);
    ws_array_t* roots = ws_step_empty(&steps, device, WS_BOOL, 1, &size);
    run(&steps, WS_LABEL_PLANT, links, mask, NULL, parents);
    run(&steps, WS_LABEL_JOIN, links, mask, NULL, parents);
    run(&steps, WS_LABEL_MARK_ROOTS, links, parents, NULL, roots);
    const ws_scan_desc_t scan = WS_DESC(ws_scan_desc_t, .dtype = WS_INT32);
    ws_array_t* numbers = WS_STEP(&steps, ws_scan, WS_SCAN_SUM, roots, &scan);
    run(&steps, WS_LABEL_NUMBER, links, parents, numbers, labels);
    const ws_index_t last = ws_index_at(-1);
    count = ws_value_array(WS_STEP(&steps, ws_array_index, numbers, 1, &last));
  }
  ws_array_t* total = WS_STEP(&steps, ws_array_full, &whole, count);
  ws_steps_give(&steps, labels, out_labels);
  ws_steps_give(&steps, total, out_count);
  return ws_steps_end(&steps);
}
