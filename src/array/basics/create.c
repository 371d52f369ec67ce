// New arrays, and their first values.
#include <inttypes.h>
#include <math.h>

#include "array/basics/call.h"
#include "array/records/fields.h"

// `natural` is the dtype that NumPy would choose.
static ws_status_t read_desc(const ws_array_desc_t* desc, ws_device_t* device,
                             const ws_dtype_t* natural, ws_array_desc_t* out_desc) {
  WS_TRY(ws_desc_read(desc, sizeof *out_desc, out_desc));
  const bool names_dtype = out_desc->dtype != NULL;
  WS_TRY(ws_array_desc_read(desc, device, natural, out_desc));
  if (!names_dtype) out_desc->dtype = ws_device_fit(out_desc->device, out_desc->dtype);
  return WS_OK;
}

static ws_layout_t layout_of(const ws_array_desc_t* desc) {
  return (ws_layout_t){.dtype = desc->dtype, .ndim = desc->ndim, .shape = (int64_t*)desc->shape};
}

static ws_order_t order_of(const ws_array_desc_t* desc) {
  return desc->order == WS_COLUMN_MAJOR ? WS_COLUMN_MAJOR : WS_ROW_MAJOR;
}

static ws_status_t allocate_described(const ws_array_desc_t* desc, ws_array_t** out_array) {
  const ws_layout_t layout = layout_of(desc);
  return ws_array_allocate(desc->device, &layout, order_of(desc), out_array);
}

ws_status_t ws_array_empty(const ws_array_desc_t* desc, ws_array_t** out_array) {
  WS_REQUIRE(out_array);
  ws_array_desc_t given;
  WS_TRY(read_desc(desc, NULL, NULL, &given));
  const ws_layout_t layout = layout_of(&given);
  return ws_array_allocate_apart(given.device, &layout, order_of(&given), out_array);
}

ws_status_t ws_array_empty_like(const ws_array_t* like, const ws_array_desc_t* desc,
                                ws_array_t** out_array) {
  WS_REQUIRE(like && out_array);
  ws_array_desc_t given;
  WS_TRY(ws_array_desc_read(desc, ws_array_device(like), ws_array_dtype(like), &given));
  ws_layout_t layout = like->operand.layout;
  layout.dtype = given.dtype;
  return ws_array_allocate_apart(given.device, &layout,
                                 ws_order_following(&like->operand.layout, given.order), out_array);
}

ws_status_t ws_array_full(const ws_array_desc_t* desc, ws_value_t value, ws_array_t** out_array) {
  WS_REQUIRE(out_array);
  ws_argument_key_t key = {.dtype = value.dtype, .is_number = true};
  if (!ws_value_is_record(&value)) WS_TRY(ws_argument_key(&value, &key));
  const bool needs_unsigned =
      key.is_weak && value.kind == WS_VALUE_UINT && !ws_number_fits(&value, WS_INT64);
  ws_array_desc_t given;
  WS_TRY(read_desc(desc, key.is_number ? NULL : ws_array_device(value.as.array),
                   needs_unsigned ? WS_UINT64 : key.dtype, &given));
  ws_array_t* array;
  WS_TRY(allocate_described(&given, &array));
  return ws_array_finish(ws_array_assign(array, value), array, out_array);
}

ws_status_t ws_array_eye(const ws_array_desc_t* desc, int64_t diagonal, ws_array_t** out_array) {
  WS_REQUIRE(out_array);
  ws_array_desc_t given;
  WS_TRY(read_desc(desc, NULL, NULL, &given));
  if (given.ndim != 2)
    return WS_FAIL(WS_ERROR_VALUE, "eye makes a matrix, not an array of %d dimensions", given.ndim);
  ws_array_t* array;
  WS_TRY(ws_array_full(&given, ws_value_int(0), &array));
  const int64_t *shape = ws_array_shape(array), *strides = ws_array_strides(array);
  ws_status_t status = WS_OK;
  if (diagonal > -shape[0] && diagonal < shape[1]) {
    const int64_t row = WS_MAX(-diagonal, 0), column = WS_MAX(diagonal, 0);
    int64_t length = WS_MIN(shape[0] - row, shape[1] - column), stride = strides[0] + strides[1];
    const ws_operand_t ones = {
        array->operand.buffer,
        {given.dtype, 1, &length, &stride, row * strides[0] + column * strides[1]},
        false};
    const ws_value_t one = ws_value_int(1);
    char element[WS_MAX_NUMBER_SIZE];
    status = ws_number_store(&one, given.dtype, element);
    if (!status) status = ws_elementwise_fill(&ones, element);
  }
  return ws_array_finish(status, array, out_array);
}

typedef struct ramp_key_t {
  const ws_dtype_t *working, *result;
  int64_t floors;  // whether a fraction rounds down, and not towards zero
} ramp_key_t;

// Element i is i * step + start, computed in the working dtype.
static void build_ramp(ws_graph_t* graph, const void* context) {
  const ramp_key_t* key = context;
  const ws_node_id_t start = ws_graph_scalar(graph, key->working),
                     step = ws_graph_scalar(graph, key->working);
  const ws_node_id_t one = ws_graph_scalar(graph, key->working);
  const ws_node_id_t index = ws_graph_cast(graph, ws_graph_index(graph), key->working);
  ws_node_id_t value = ws_graph_apply(graph, WS_OP_MULTIPLY, (ws_node_id_t[]){index, step});
  value = ws_graph_apply(graph, WS_OP_ADD, (ws_node_id_t[]){value, start});
  if (key->floors) value = ws_graph_apply(graph, WS_OP_FLOOR_DIVIDE, (ws_node_id_t[]){value, one});
  ws_graph_output(graph, ws_graph_cast(graph, value, key->result));
}

static ws_status_t make_ramp(ws_array_desc_t desc, int64_t count, ramp_key_t key, ws_value_t start,
                             ws_value_t step, ws_array_t** out_array) {
  static ws_map_t graphs;
  ws_graph_t* graph;
  WS_TRY(ws_graph_intern(&graphs, &key, sizeof key, build_ramp, &graph));
  desc.ndim = 1;
  desc.shape = &count;
  ws_array_t* array;
  WS_TRY(allocate_described(&desc, &array));
  const ws_status_t status =
      ws_graph_call_with(graph, "a range", 3, (ws_value_t[]){start, step, ws_value_int(1)}, &array);
  return ws_array_finish(status, array, out_array);
}

// The number as `dtype` holds it.
static ws_status_t round_to(ws_value_t* number, const ws_dtype_t* dtype) {
  char element[WS_MAX_NUMBER_SIZE];
  WS_TRY(ws_number_store(number, dtype, element));
  *number = ws_value_typed(dtype, element);
  return WS_OK;
}

__extension__ typedef __int128 wide_t;

static bool is_whole(const ws_value_t* number) { return number->kind <= WS_VALUE_UINT; }
static wide_t whole_of(const ws_value_t* number) {
  return number->kind == WS_VALUE_UINT ? (wide_t)number->as.natural : number->as.integer;
}

// Finds a range's length and its second element.
static ws_status_t measure_range(const ws_value_t* start, const ws_value_t* stop,
                                 const ws_value_t* step, int64_t* out_count,
                                 ws_value_t* out_second) {
  if (is_whole(step) ? !whole_of(step) : step->as.real == 0)
    return WS_FAIL(WS_ERROR_VALUE, "the step of a range cannot be zero");
  double count;
  if (is_whole(start) && is_whole(stop) && is_whole(step)) {
    const wide_t stride = whole_of(step), distance = whole_of(stop) - whole_of(start),
                 second = whole_of(start) + stride;
    const wide_t exact =
        distance / stride + (distance % stride != 0 && (distance > 0) == (stride > 0));
    count = (double)exact;
    *out_second = second < 0 ? ws_value_int((int64_t)second) : ws_value_uint((uint64_t)second);
  } else {
    count = ceil((ws_number_real(stop) - ws_number_real(start)) / ws_number_real(step));
    *out_second = ws_value_float(ws_number_real(start) + ws_number_real(step));
  }
  if (!(count < 0x1p53))
    return WS_FAIL(WS_ERROR_VALUE, "the range from %s to %s by %s is too long, or has no length",
                   ws_number_text(start).text, ws_number_text(stop).text,
                   ws_number_text(step).text);
  *out_count = count > 0 ? (int64_t)count : 0;
  return WS_OK;
}

// As NumPy does, this takes the step to be the difference of the first two elements in the dtype.
ws_status_t ws_array_arange(const ws_array_desc_t* desc, ws_value_t start, ws_value_t stop,
                            ws_value_t step, ws_array_t** out_array) {
  WS_REQUIRE(out_array);
  const ws_value_t bounds[] = {start, stop, step, {WS_VALUE_INT, WS_INT64, .as.integer = 0}};
  for (int i = 0; i < 3; i++)
    if (!ws_value_is_number(&bounds[i]) || bounds[i].kind == WS_VALUE_COMPLEX)
      return WS_FAIL(WS_ERROR_TYPE, "arange takes real numbers");
  const ws_dtype_t* natural;
  WS_TRY(ws_result_type(WS_COUNT_OF(bounds), bounds, &natural));
  ws_array_desc_t given;
  WS_TRY(read_desc(desc, NULL, natural, &given));
  int64_t count;
  ws_value_t second;
  WS_TRY(measure_range(&start, &stop, &step, &count, &second));
  if (given.dtype == WS_BOOL && count > 2)
    return WS_FAIL(WS_ERROR_TYPE, "a range of bool has at most 2 elements, not %" PRId64, count);
  if (count < 1) start = ws_value_int(0);
  if (count < 2) second = start;
  WS_TRY(round_to(&start, given.dtype));
  WS_TRY(round_to(&second, given.dtype));

  ramp_key_t key = {WS_UINT64, given.dtype, false};
  if (given.dtype->kind < WS_KIND_FLOAT)
    return make_ramp(given, count, key, ws_value_uint(start.as.natural),
                     ws_value_uint(second.as.natural - start.as.natural), out_array);
  key.working = ws_dtype_promote(ws_dtype_real(given.dtype), WS_FLOAT32);
  return make_ramp(given, count, key, ws_value_float(start.as.real),
                   ws_value_float(second.as.real - start.as.real), out_array);
}

static double imag_of(const ws_value_t* number) {
  return number->kind == WS_VALUE_COMPLEX ? number->as.parts[1] : 0;
}

ws_status_t ws_array_linspace(const ws_array_desc_t* desc, ws_value_t start, ws_value_t stop,
                              int64_t count, bool endpoint, ws_array_t** out_array) {
  WS_REQUIRE(out_array);
  if (!ws_value_is_number(&start) || !ws_value_is_number(&stop))
    return WS_FAIL(WS_ERROR_TYPE, "linspace takes numbers");
  if (count < 0)
    return WS_FAIL(WS_ERROR_VALUE, "the number of samples, %" PRId64 ", must not be negative",
                   count);
  const ws_dtype_t* natural;
  WS_TRY(ws_result_type(3, (ws_value_t[]){start, stop, ws_value_float(0)}, &natural));
  ws_array_desc_t given;
  WS_TRY(read_desc(desc, NULL, natural, &given));
  const bool is_complex = natural->kind == WS_KIND_COMPLEX,
             floors = ws_dtype_is_integer(given.dtype);
  const ws_dtype_t* working = ws_device_fit(given.device, ws_dtype_promote(natural, WS_FLOAT32));
  const double steps = (double)WS_MAX(count - endpoint, 1);
  ws_value_t step = ws_value_complex((ws_number_real(&stop) - ws_number_real(&start)) / steps,
                                     (imag_of(&stop) - imag_of(&start)) / steps);
  if (!is_complex) step.kind = WS_VALUE_FLOAT;
  ws_array_t *array, *last = NULL;
  WS_TRY(make_ramp(given, count, (ramp_key_t){working, given.dtype, floors}, start, step, &array));
  ws_status_t status = WS_OK;
  if (endpoint && count > 1) {  // the last element is exact
    const ws_index_t index = ws_index_at(-1);
    status = ws_array_index(array, 1, &index, &last);
    if (!status)
      status = ws_array_assign(
          last, floors && !is_whole(&stop) ? ws_value_float(floor(ws_number_real(&stop))) : stop);
  }
  ws_array_release(last);
  return ws_array_finish(status, array, out_array);
}
