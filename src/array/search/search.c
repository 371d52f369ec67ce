// searchsorted and isin.
#include "warpsmith/search.h"

#include "array/basics/call.h"
#include "array/basics/steps.h"
#include "ops/search/search.h"
#include "warpsmith/indexing.h"
#include "warpsmith/sort.h"

// Finds where the two are compared, and as what. An integer beyond an array's range widens it.
static ws_status_t find_common(const char* name, const ws_value_t values[2],
                               ws_array_desc_t* out_desc) {
  *out_desc = WS_DESC(ws_array_desc_t, .ndim = 0);
  ws_operand_type_t types[2];
  for (int i = 0; i < 2; i++) {
    ws_argument_key_t key;
    WS_TRY(ws_argument_key(&values[i], &key));
    WS_TRY(ws_dtype_check_number(name, key.dtype));
    if (!key.is_number) WS_TRY(ws_call_share_device(name, values[i].as.array, &out_desc->device));
    types[i] = ws_argument_type(&key);
  }
  const ws_dtype_t* dtype = ws_dtype_common(2, types);
  for (int i = 0; i < 2; i++)
    if (types[i].weak && ws_dtype_is_integer(dtype) && !ws_number_fits(&values[i], dtype))
      dtype = ws_dtype_promote(dtype, ws_number_fits(&values[i], WS_INT64) ? WS_INT64 : WS_FLOAT64);
  WS_TRY(ws_device_or_current(out_desc->device, &out_desc->device));
  out_desc->dtype = ws_device_fit(out_desc->device, dtype);
  return WS_OK;
}

static ws_array_t* as_array(ws_steps_t* steps, ws_value_t value, const ws_array_desc_t* common) {
  return value.kind == WS_VALUE_ARRAY ? ws_step_dense(steps, value.as.array, common->dtype)
                                      : WS_STEP(steps, ws_array_full, common, value);
}

static ws_status_t finish_search(ws_steps_t* steps, ws_search_mode_t mode, ws_array_t* sorted,
                                 ws_array_t* values, ws_array_t** out_array) {
  const ws_array_desc_t desc =
      WS_DESC(ws_array_desc_t, .dtype = mode >= WS_SEARCH_MEMBERS ? WS_BOOL : WS_INT64);
  ws_array_t* results = WS_STEP(steps, ws_array_empty_like, values, &desc);
  WS_STEP_DO(steps, ws_search_run(mode, ws_array_operand(sorted), ws_array_operand(values),
                                  ws_array_operand(results)));
  ws_steps_give(steps, results, out_array);
  return ws_steps_end(steps);
}

static ws_status_t check_sorted(const ws_array_t* sorted, const ws_array_t* sorter) {
  const ws_layout_t* layout = &sorted->operand.layout;
  if (layout->ndim != 1)
    return WS_FAIL(WS_ERROR_VALUE, "searchsorted needs a sorted array of one axis, not of shape %s",
                   WS_SHAPE_TEXT(layout));
  if (!sorter) return WS_OK;
  if (!ws_dtype_is_integer(ws_array_dtype(sorter)))
    return WS_FAIL(WS_ERROR_TYPE, "searchsorted: the sorter must hold integers, not %s",
                   ws_array_dtype(sorter)->name);
  if (!ws_shape_equal(layout, &sorter->operand.layout))
    return WS_FAIL(WS_ERROR_VALUE, "searchsorted: the sorter has shape %s, but the array has %s",
                   WS_SHAPE_TEXT(&sorter->operand.layout), WS_SHAPE_TEXT(layout));
  return WS_OK;
}

ws_status_t ws_searchsorted(ws_array_t* sorted, ws_value_t values, const ws_search_desc_t* desc,
                            ws_array_t** out_positions) {
  WS_REQUIRE(sorted && out_positions);
  ws_search_desc_t given = {0};
  ws_array_desc_t common;
  if (desc) WS_TRY(ws_desc_read(desc, sizeof given, &given));
  WS_TRY(check_sorted(sorted, given.sorter));
  WS_TRY(find_common("searchsorted", (ws_value_t[]){ws_value_array(sorted), values}, &common));
  ws_steps_t steps = {0};
  if (given.sorter) sorted = WS_STEP(&steps, ws_take, sorted, given.sorter, NULL, WS_BOUNDS_RAISE);
  sorted = ws_step_dense(&steps, sorted, common.dtype);
  return finish_search(&steps, given.right ? WS_SEARCH_RIGHT : WS_SEARCH_LEFT, sorted,
                       as_array(&steps, values, &common), out_positions);
}

ws_status_t ws_isin(ws_value_t values, ws_value_t members, bool invert, ws_array_t** out_array) {
  WS_REQUIRE(out_array);
  ws_array_desc_t common;
  WS_TRY(find_common("isin", (ws_value_t[]){values, members}, &common));
  ws_steps_t steps = {0};
  ws_array_t* flat = ws_step_flat(&steps, as_array(&steps, members, &common));
  ws_array_t* sorted = WS_STEP(&steps, ws_sort, flat, 0, NULL);
  return finish_search(&steps, invert ? WS_SEARCH_STRANGERS : WS_SEARCH_MEMBERS, sorted,
                       as_array(&steps, values, &common), out_array);
}
