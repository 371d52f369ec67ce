// Built-in scans on arrays: from an operation and dtypes to a graph and a reducer.
#include "array/scan/builtin.h"

#include "ops/elementwise/elementwise.h"

typedef struct row_t {
  const char* name;
  ws_reducer_t reducer, of_bools;
  bool is_total;
} row_t;

static const row_t rows[] = {
    [WS_SCAN_SUM] = {"cumulative_sum", WS_REDUCER_SUM, WS_REDUCER_MAXIMUM, true},
    [WS_SCAN_PROD] = {"cumulative_prod", WS_REDUCER_PRODUCT, WS_REDUCER_MINIMUM, true},
    [WS_SCAN_MIN] = {"a running minimum", WS_REDUCER_MINIMUM, WS_REDUCER_MINIMUM, false},
    [WS_SCAN_MAX] = {"a running maximum", WS_REDUCER_MAXIMUM, WS_REDUCER_MAXIMUM, false},
};

// What the elements are converted to, where the caller does not say.
static const ws_dtype_t* find_domain(const row_t* row, const ws_dtype_t* input,
                                     const ws_dtype_t* destination) {
  if (!row->is_total) return input;
  const ws_dtype_t* domain = input;
  if (input->kind < WS_KIND_FLOAT) domain = input->kind == WS_KIND_UNSIGNED ? WS_UINT64 : WS_INT64;
  return destination && destination->kind >= WS_KIND_FLOAT ? ws_dtype_promote(domain, destination)
                                                           : domain;
}

typedef struct item_key_t {
  const ws_dtype_t *input, *domain;
} item_key_t;

static void build_item(ws_graph_t* graph, const void* context) {
  const item_key_t* key = context;
  const ws_node_id_t item = ws_graph_cast(graph, ws_graph_input(graph, key->input), key->domain);
  ws_graph_output(graph,
                  ws_dtype_is_half(key->domain) ? ws_graph_cast(graph, item, WS_FLOAT32) : item);
}

static ws_status_t run(const row_t* row, const ws_operand_t* input, const ws_scan_desc_t* desc,
                       ws_array_t** output) {
  static ws_map_t graphs;
  const item_key_t key = {input->layout.dtype, desc->dtype};
  ws_reduce_job_t items = {.inputs = &input,
                           .whole = &input->layout,
                           .reducer = key.domain == WS_BOOL ? row->of_bools : row->reducer,
                           .result = key.domain};
  WS_TRY(ws_graph_intern(&graphs, &key, sizeof key, build_item, &items.graph));
  return ws_scan_items(&items, row->name, desc, output);
}

// Whether row-major order leaps through the layout's memory.
static bool is_transposed(const ws_layout_t* layout) {
  int64_t last = 0;
  for (int axis = layout->ndim - 1; axis >= 0; axis--) {
    const int64_t stride = layout->shape[axis] > 1 ? ws_abs(layout->strides[axis]) : 0;
    if (stride && stride < last) return true;
    if (!last) last = stride;
  }
  return false;
}

// Copying such an array into the result, and scanning that in place, is far quicker.
static ws_status_t run_flattened(const row_t* row, const ws_array_t* array, ws_scan_desc_t* desc,
                                 ws_array_t** output) {
  ws_array_t *copy, *flat;
  WS_TRY(ws_array_convert((ws_array_t*)array, &WS_DESC(ws_array_desc_t, .dtype = desc->dtype),
                          WS_COPY_ALWAYS, &copy));
  ws_status_t status =
      ws_array_reshape(copy, 1, (int64_t[]){-1}, WS_ROW_MAJOR, WS_COPY_NEVER, &flat);
  if (!status) status = ws_array_finish(run(row, &copy->operand, desc, &flat), flat, output);
  ws_array_release(copy);
  return status;
}

static ws_status_t scan(ws_scan_op_t op, const ws_array_t* array, const ws_scan_desc_t* desc,
                        ws_array_t** output) {
  if ((size_t)op >= WS_COUNT_OF(rows)) return WS_FAIL(WS_ERROR_VALUE, "%d is no scan", (int)op);
  const row_t* row = &rows[op];
  const ws_dtype_t* destination = *output ? ws_array_dtype(*output) : NULL;
  ws_scan_desc_t given;
  WS_TRY(ws_scan_desc_read(desc, &given));
  WS_TRY(ws_dtype_check_number(row->name, ws_array_dtype(array)));
  WS_TRY(ws_dtype_check_number(row->name, given.dtype));
  WS_TRY(ws_dtype_check_number(row->name, destination));
  if (given.include_initial && !row->is_total)
    return WS_FAIL(WS_ERROR_TYPE, "%s takes no include_initial", row->name);
  if (!given.dtype) given.dtype = find_domain(row, ws_array_dtype(array), destination);
  if (!given.axis && !*output && !given.include_initial && is_transposed(&array->operand.layout))
    return run_flattened(row, array, &given, output);
  return run(row, &array->operand, &given, output);
}

ws_status_t ws_scan(ws_scan_op_t op, const ws_array_t* array, const ws_scan_desc_t* desc,
                    ws_array_t** out_array) {
  WS_REQUIRE(array && out_array);
  ws_array_t* result = NULL;
  WS_TRY(scan(op, array, desc, &result));
  *out_array = result;
  return WS_OK;
}

ws_status_t ws_scan_into(ws_scan_op_t op, const ws_array_t* array, const ws_scan_desc_t* desc,
                         ws_array_t* destination) {
  WS_REQUIRE(array && destination);
  return scan(op, array, desc, &destination);
}
