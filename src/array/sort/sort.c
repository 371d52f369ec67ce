// Sorting arrays. Real keys are sorted directly; complex ones and lists of keys, one key at a time.
#include "warpsmith/sort.h"

#include <inttypes.h>

#include "array/basics/call.h"
#include "array/sort/sort.h"
#include "ops/sort/sort.h"

static ws_status_t read_request(const char* name, const ws_array_t* array, int64_t axis,
                                const ws_sort_desc_t* desc, int* out_axis, bool* out_descends) {
  ws_sort_desc_t given = {0};
  if (desc) WS_TRY(ws_desc_read(desc, sizeof given, &given));
  *out_descends = given.descending;
  WS_TRY(ws_dtype_check_number(name, ws_array_dtype(array)));
  return ws_axis_normalize(axis, ws_array_ndim(array), out_axis);
}

// The array with `axis` exchanged for its last.
static ws_operand_t rows_of(const ws_array_t* array, int axis, ws_axes_t* axes) {
  const ws_layout_t* layout = &array->operand.layout;
  const ws_operand_t rows = {array->operand.buffer, ws_layout_copy(layout, axes), false};
  const int last = layout->ndim - 1;
  axes->shape[axis] = layout->shape[last], axes->shape[last] = layout->shape[axis];
  axes->strides[axis] = layout->strides[last], axes->strides[last] = layout->strides[axis];
  return rows;
}

static ws_status_t allocate_as(const ws_operand_t* like, const ws_dtype_t* dtype,
                               ws_array_t** out_array) {
  ws_layout_t layout = like->layout;
  layout.dtype = dtype;
  return ws_array_allocate(like->buffer->device, &layout, WS_ROW_MAJOR, out_array);
}

// Replaces `*array`, which may be NULL, by the rows in the given order.
static ws_status_t permute(const ws_operand_t* rows, const ws_array_t* order, ws_array_t** array) {
  ws_array_t* moved;
  WS_TRY(allocate_as(rows, rows->layout.dtype, &moved));
  const ws_status_t status = ws_permute_run(&moved->operand, rows, &order->operand, false);
  ws_array_release(*array);
  *array = moved;
  return status;
}

// Sorts `*order` by a real key that matters more than those before it. It is NULL at first.
static ws_status_t refine_by_real(const ws_operand_t* key, bool descends, ws_array_t** order) {
  ws_array_t *moved = NULL, *step = NULL;
  ws_status_t status = *order ? permute(key, *order, &moved) : WS_OK;
  if (!status) status = allocate_as(key, WS_INT64, &step);
  if (!status)
    status = ws_sort_run(
        &(ws_sort_job_t){moved ? &moved->operand : key, NULL, &step->operand, descends});
  ws_array_release(moved);
  if (!*order) return ws_array_finish(status, step, order);
  if (!status) status = permute(&(*order)->operand, step, order);
  ws_array_release(step);
  return status;
}

// From the parts of a complex number: 0 without a NaN, up to 3 with two.
static void build_nan_class(ws_graph_t* graph, const void* key) {
  ws_node_id_t is_nan[2];
  for (int i = 0; i < 2; i++) {
    const ws_node_id_t part = ws_graph_input(graph, *(const ws_dtype_t* const*)key);
    is_nan[i] = ws_graph_cast(graph, ws_graph_apply(graph, WS_OP_ISNAN, &part), WS_UINT8);
  }
  is_nan[1] = ws_graph_apply(graph, WS_OP_ADD, is_nan);
  ws_graph_output(graph, ws_graph_apply(graph, WS_OP_ADD, is_nan));
}

static ws_status_t refine(const ws_operand_t* key, bool descends, ws_array_t** order) {
  static ws_map_t graphs;
  if (key->layout.dtype->kind != WS_KIND_COMPLEX) return refine_by_real(key, descends, order);
  const ws_dtype_t* part = ws_dtype_real(key->layout.dtype);
  ws_operand_t real = *key, imag = *key;
  real.layout.dtype = imag.layout.dtype = part;
  imag.layout.offset += part->size;
  WS_TRY(refine_by_real(&imag, descends, order));
  WS_TRY(refine_by_real(&real, descends, order));
  ws_graph_t* graph;
  ws_array_t* classes;
  WS_TRY(ws_graph_intern(&graphs, &part, sizeof part, build_nan_class, &graph));
  WS_TRY(allocate_as(key, WS_UINT8, &classes));
  ws_status_t status =
      ws_elementwise_run(graph, (const ws_operand_t*[]){&real, &imag, &classes->operand}, NULL);
  if (!status) status = refine_by_real(&classes->operand, descends, order);
  ws_array_release(classes);
  return status;
}

static ws_status_t sort_complex(const ws_sort_job_t* job) {
  ws_array_t *order = NULL, *sorted = NULL;
  ws_status_t status = refine(job->input, job->is_descending, &order);
  if (!status && job->keys) status = permute(job->input, order, &sorted);
  if (!status && job->keys) status = ws_elementwise_copy(job->keys, &sorted->operand);
  if (!status && job->indices) status = ws_elementwise_copy(job->indices, &order->operand);
  ws_array_release(sorted);
  ws_array_release(order);
  return status;
}

// Either output may be NULL.
static ws_status_t sort_into(const ws_array_t* array, int axis, bool descends, ws_array_t* keys,
                             ws_array_t* indices) {
  ws_axes_t axes[3];
  const ws_operand_t input = rows_of(array, axis, &axes[0]),
                     key_rows = rows_of(keys ? keys : array, axis, &axes[1]),
                     index_rows = rows_of(indices ? indices : array, axis, &axes[2]);
  const ws_sort_job_t job = {&input, keys ? &key_rows : NULL, indices ? &index_rows : NULL,
                             descends};
  return input.layout.dtype->kind == WS_KIND_COMPLEX ? sort_complex(&job) : ws_sort_run(&job);
}

static ws_status_t sort_both(const ws_array_t* array, bool descends, const ws_dtype_t* index_dtype,
                             ws_array_t** out_sorted, ws_array_t** out_indices) {
  ws_array_t *sorted = NULL, *indices = NULL;
  ws_status_t status = allocate_as(&array->operand, ws_array_dtype(array), &sorted);
  if (!status) status = allocate_as(&array->operand, index_dtype, &indices);
  if (!status) status = sort_into(array, 0, descends, sorted, indices);
  return ws_array_finish(ws_array_finish(status, indices, out_indices), sorted, out_sorted);
}

ws_status_t ws_sort_with_indices(const ws_array_t* array, ws_array_t** out_indices,
                                 ws_array_t** out_sorted) {
  return sort_both(array, false, WS_INT64, out_sorted, out_indices);
}

ws_status_t ws_sort(const ws_array_t* array, int64_t axis, const ws_sort_desc_t* desc,
                    ws_array_t** out_array) {
  WS_REQUIRE(array && out_array);
  int along;
  bool descends;
  ws_array_t* sorted;
  WS_TRY(read_request("sort", array, axis, desc, &along, &descends));
  WS_TRY(allocate_as(&array->operand, ws_array_dtype(array), &sorted));
  return ws_array_finish(sort_into(array, along, descends, sorted, NULL), sorted, out_array);
}

ws_status_t ws_sort_in_place(ws_array_t* array, int64_t axis, const ws_sort_desc_t* desc) {
  WS_REQUIRE(array);
  int along;
  bool descends;
  WS_TRY(read_request("sort", array, axis, desc, &along, &descends));
  WS_TRY(ws_array_check_writable(array));
  return sort_into(array, along, descends, array, NULL);
}

ws_status_t ws_argsort(const ws_array_t* array, int64_t axis, const ws_sort_desc_t* desc,
                       ws_array_t** out_indices) {
  WS_REQUIRE(array && out_indices);
  int along;
  bool descends;
  ws_array_t* indices;
  WS_TRY(read_request("argsort", array, axis, desc, &along, &descends));
  WS_TRY(allocate_as(&array->operand, WS_INT64, &indices));
  return ws_array_finish(sort_into(array, along, descends, NULL, indices), indices, out_indices);
}

static ws_status_t check_payloads(const ws_array_t* keys, size_t count,
                                  ws_array_t* const* payloads) {
  if (ws_array_ndim(keys) != 1)
    return WS_FAIL(WS_ERROR_VALUE,
                   "sort_by_key needs keys of one axis, but they have shape %s; flatten them, or "
                   "use argsort",
                   WS_SHAPE_TEXT(&keys->operand.layout));
  ws_device_t* device = ws_array_device(keys);
  for (size_t i = 0; i < count; i++) {
    WS_REQUIRE(payloads[i]);
    WS_TRY(ws_call_share_device("sort_by_key", payloads[i], &device));
    if (!ws_array_ndim(payloads[i]) || ws_array_shape(payloads[i])[0] != ws_array_size(keys))
      return WS_FAIL(WS_ERROR_VALUE,
                     "sort_by_key: payload %zu has shape %s, but its first axis must have the "
                     "length of the keys, %" PRId64,
                     i, WS_SHAPE_TEXT(&payloads[i]->operand.layout), ws_array_size(keys));
  }
  return WS_OK;
}

ws_status_t ws_sort_by_key(const ws_array_t* keys, size_t count, ws_array_t* const* payloads,
                           const ws_sort_desc_t* desc, ws_array_t** out_keys,
                           ws_array_t** out_payloads) {
  WS_REQUIRE(keys && out_keys && (!count || (payloads && out_payloads)));
  int along;
  bool descends;
  WS_TRY(check_payloads(keys, count, payloads));
  WS_TRY(read_request("sort_by_key", keys, 0, desc, &along, &descends));
  if (!count) return ws_sort(keys, 0, desc, out_keys);
  ws_array_t *sorted, *order;
  WS_TRY(sort_both(keys, descends, ws_array_size(keys) > UINT32_MAX ? WS_INT64 : WS_UINT32, &sorted,
                   &order));
  ws_status_t status = WS_OK;
  size_t made = 0;
  for (; made < count && !status; made++) {
    ws_array_t* moved = NULL;
    status = permute(&payloads[made]->operand, order, &moved);
    out_payloads[made] = moved;
  }
  for (size_t i = 0; status && i < made; i++) ws_array_release(out_payloads[i]);
  ws_array_release(order);
  return ws_array_finish(status, sorted, out_keys);
}

ws_status_t ws_lexsort(size_t count, ws_array_t* const* keys, int64_t axis,
                       const ws_sort_desc_t* desc, ws_array_t** out_indices) {
  if (!count) return WS_FAIL(WS_ERROR_TYPE, "lexsort needs at least one key");
  WS_REQUIRE(keys && out_indices);
  int along = 0;
  bool descends = false;
  ws_device_t* device = NULL;
  for (size_t i = 0; i < count; i++) {
    WS_REQUIRE(keys[i]);
    WS_TRY(ws_call_share_device("lexsort", keys[i], &device));
    if (!ws_shape_equal(&keys[0]->operand.layout, &keys[i]->operand.layout))
      return WS_FAIL(WS_ERROR_VALUE, "lexsort needs keys of one shape, but got %s and %s",
                     WS_SHAPE_TEXT(&keys[0]->operand.layout),
                     WS_SHAPE_TEXT(&keys[i]->operand.layout));
    WS_TRY(read_request("lexsort", keys[i], axis, desc, &along, &descends));
  }
  ws_axes_t axes;
  ws_array_t *order = NULL, *indices = NULL;
  ws_status_t status = WS_OK;
  for (size_t i = 0; i < count && !status; i++) {
    const ws_operand_t rows = rows_of(keys[i], along, &axes);
    status = refine(&rows, descends, &order);
  }
  if (status || along == ws_array_ndim(order) - 1)
    return ws_array_finish(status, order, out_indices);
  const ws_operand_t turned = rows_of(order, along, &axes);
  status = allocate_as(&turned, WS_INT64, &indices);
  if (!status) status = ws_elementwise_copy(&indices->operand, &turned);
  ws_array_release(order);
  return ws_array_finish(status, indices, out_indices);
}
