// bincount and histograms.
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "array/basics/call.h"
#include "array/basics/steps.h"
#include "ops/search/search.h"
#include "warpsmith/reduce.h"
#include "warpsmith/search.h"

enum { DEFAULT_BINS = 10 };

static ws_status_t check_real(const char* name, const char* role, const ws_array_t* array,
                              ws_device_t* device) {
  if (ws_array_dtype(array)->kind >= WS_KIND_COMPLEX)
    return WS_FAIL(WS_ERROR_TYPE, "%s needs real %s, not %s", name, role,
                   ws_array_dtype(array)->name);
  return ws_call_share_device(name, array, &device);
}

static ws_status_t check_weights(const char* name, const ws_array_t* array,
                                 const ws_array_t* weights) {
  if (!weights) return WS_OK;
  if (!ws_shape_equal(&array->operand.layout, &weights->operand.layout))
    return WS_FAIL(WS_ERROR_VALUE, "%s: the weights have shape %s, but the array has shape %s",
                   name, WS_SHAPE_TEXT(&weights->operand.layout),
                   WS_SHAPE_TEXT(&array->operand.layout));
  return check_real(name, "weights", weights, ws_array_device(array));
}

// Leaves `extremes` alone if the array is empty.
static void read_extremes(ws_steps_t* steps, const ws_array_t* array, ws_value_t extremes[2]) {
  if (!ws_array_size(array)) return;
  ws_array_t* least = WS_STEP(steps, ws_reduce, WS_REDUCE_MIN, array, NULL);
  ws_array_t* greatest = WS_STEP(steps, ws_reduce, WS_REDUCE_MAX, array, NULL);
  WS_STEP_DO(steps, ws_array_item(least, &extremes[0]));
  WS_STEP_DO(steps, ws_array_item(greatest, &extremes[1]));
}

static const ws_dtype_t* widest_float(const ws_array_t* array) {
  return ws_device_fit(ws_array_device(array), WS_FLOAT64);
}

// `job` has the axes, the first of which is `array`'s.
static ws_array_t* tally_points(ws_steps_t* steps, const ws_array_t* array, ws_array_t* weights,
                                ws_tally_job_t job) {
  if (weights)
    job.weights = ws_array_operand(ws_step_dense(
        steps, weights, ws_array_dtype(weights) == WS_FLOAT32 ? WS_FLOAT32 : widest_float(array)));
  if (steps->status) return NULL;
  const int64_t shape[] = {ws_tally_rows(&job), job.bins};
  const bool has_rows = shape[0] > 1;
  ws_array_t* sums =
      ws_step_empty(steps, ws_array_device(array), weights ? widest_float(array) : WS_INT64,
                    1 + has_rows, shape + !has_rows);
  WS_STEP_DO(steps, ws_tally_run(&job, ws_array_operand(sums)));
  const ws_reduce_desc_t down = WS_DESC(ws_reduce_desc_t, .axis_count = 1, .axes = (int64_t[]){0});
  return has_rows ? WS_STEP(steps, ws_reduce, WS_REDUCE_SUM, sums, &down) : sums;
}

static ws_array_t* tally(ws_steps_t* steps, ws_array_t* array, ws_array_t* weights,
                         const ws_array_t* edges, bool is_even, int64_t bins) {
  const ws_array_t* values = ws_step_dense(steps, array, ws_array_dtype(array));
  const ws_tally_axis_t axis = {ws_array_operand(values), ws_array_operand(edges), bins};
  return tally_points(steps, array, weights, (ws_tally_job_t){1, {axis}, NULL, is_even, bins});
}

static ws_status_t count_bins(const ws_value_t extremes[2], int64_t* bins) {
  if (ws_number_real(&extremes[0]) < 0)
    return WS_FAIL(WS_ERROR_VALUE, "bincount needs elements that are not negative, but one is %s",
                   ws_number_text(&extremes[0]).text);
  if (ws_number_real(&extremes[1]) > 0x1p59)
    return WS_FAIL(WS_ERROR_VALUE,
                   "bincount cannot make a bin for every number up to %s; use unique",
                   ws_number_text(&extremes[1]).text);
  *bins = WS_MAX(*bins, extremes[1].as.integer + 1);
  return WS_OK;
}

ws_status_t ws_bincount(ws_array_t* array, ws_array_t* weights, int64_t min_length,
                        ws_array_t** out_array) {
  WS_REQUIRE(array && out_array);
  if (ws_array_dtype(array)->kind > WS_KIND_SIGNED)
    return WS_FAIL(WS_ERROR_TYPE, "bincount needs integers, not %s; cast them, or use histogram",
                   ws_array_dtype(array)->name);
  if (ws_array_ndim(array) != 1)
    return WS_FAIL(WS_ERROR_VALUE, "bincount needs an array of one axis, not of shape %s",
                   WS_SHAPE_TEXT(&array->operand.layout));
  if (min_length < 0)
    return WS_FAIL(WS_ERROR_VALUE, "bincount: minlength must not be negative, but is %" PRId64,
                   min_length);
  WS_TRY(check_weights("bincount", array, weights));
  ws_steps_t steps = {0};
  ws_value_t extremes[] = {ws_value_int(0), ws_value_int(-1)};
  int64_t bins = min_length;
  read_extremes(&steps, array, extremes);
  WS_STEP_DO(&steps, count_bins(extremes, &bins));
  ws_steps_give(&steps, tally(&steps, array, weights, NULL, false, bins), out_array);
  return ws_steps_end(&steps);
}

static double rounded(double value, const ws_dtype_t* dtype) {
  if (dtype == WS_FLOAT64) return value;
  char element[WS_MAX_NUMBER_SIZE];
  const ws_value_t wide = ws_value_float(value);
  if (ws_number_store(&wide, dtype, element)) return NAN;
  return ws_value_typed(dtype, element).as.real;
}

// NumPy's edges to the bit: each operation rounds to `working`, and the result to desc's dtype. For
// int64, they are the edges that sort integers into the same bins.
static ws_status_t space_edges(const ws_array_desc_t* desc, const ws_dtype_t* working, double first,
                               double last, ws_array_t** out_edges) {
  if (!isfinite(first) || !isfinite(last) || first > last)
    return WS_FAIL(WS_ERROR_VALUE,
                   "histogram: the range [%g, %g] is not finite and ascending; give one that is",
                   first, last);
  if (first == last) first = rounded(first - 0.5, working), last = rounded(last + 0.5, working);
  const int64_t bins = desc->shape[0] - 1;
  const double step =
      rounded(rounded(last - first, working) / rounded((double)bins, working), working);
  char* edges = ws_calloc((size_t)bins + 1, (size_t)desc->dtype->size);
  if (!edges) return WS_FAIL_HOST_MEMORY();
  ws_status_t status = WS_OK;
  double before = -INFINITY;
  for (int64_t i = 0; i <= bins && !status; i++) {
    const double distance = rounded(rounded((double)i, working) * step, working);
    const double exact = i < bins ? rounded(distance + first, working) : last;
    if (desc->dtype == WS_INT64) {
      const int64_t whole =
          (int64_t)fmin(fmax(i < bins ? ceil(exact) : floor(exact), -0x1p63), 0x1p63 - 1024);
      memcpy(edges + i * sizeof whole, &whole, sizeof whole);
      continue;
    }
    const ws_value_t edge = ws_value_float(rounded(exact, desc->dtype));
    status = edge.as.real > before && isfinite(edge.as.real)
                 ? ws_number_store(&edge, desc->dtype, edges + i * desc->dtype->size)
                 : WS_FAIL(WS_ERROR_VALUE,
                           "histogram: %s cannot divide [%g, %g] into %" PRId64
                           " bins; use fewer, or a wider dtype",
                           desc->dtype->name, first, last, bins);
    before = edge.as.real;
  }
  if (!status) status = ws_array_from_host(desc, edges, NULL, out_edges);
  free(edges);
  return status;
}

// Whether integers are compared with integer edges, since float32 could not tell them apart.
static bool needs_whole_edges(const ws_array_t* array) {
  return ws_dtype_is_integer(ws_array_dtype(array)) && widest_float(array) == WS_FLOAT32;
}

// `out_compared` receives the edges that the elements are compared with.
static ws_array_t* even_edges(ws_steps_t* steps, const ws_array_t* array, int64_t bins,
                              const double* range, ws_array_t** out_compared) {
  const ws_dtype_t* own = ws_array_dtype(array);
  ws_array_desc_t desc = WS_DESC(ws_array_desc_t, .device = ws_array_device(array),
                                 .dtype = own->kind == WS_KIND_FLOAT ? own : widest_float(array),
                                 .ndim = 1, .shape = &(int64_t){bins + 1});
  ws_value_t ends[] = {ws_value_float(range ? range[0] : 0), ws_value_float(range ? range[1] : 1)};
  if (!range) read_extremes(steps, array, ends);
  const ws_dtype_t* working =
      !range && ws_array_size(array) && own == desc.dtype ? own : WS_FLOAT64;
  const double first = ws_number_real(&ends[0]), last = ws_number_real(&ends[1]);
  ws_array_t* edges = WS_STEP(steps, space_edges, &desc, working, first, last);
  desc.dtype = WS_INT64;
  *out_compared =
      needs_whole_edges(array) ? WS_STEP(steps, space_edges, &desc, working, first, last) : edges;
  return edges;
}

// The same for edges that were given. Only the last bin holds its upper edge.
static ws_array_t* whole_edges(ws_steps_t* steps, ws_array_t* edges) {
  const ws_value_t bounded[] = {ws_value_array(ws_step_dense(steps, edges, WS_FLOAT32)),
                                ws_value_float(-0x1p63), ws_value_float(0x1p63 - 0x1p39)};
  edges = WS_STEP(steps, ws_op_apply, WS_OP_CLIP, 3, bounded);
  ws_array_t* whole = ws_step_dense(steps, ws_step_unary(steps, WS_OP_CEIL, edges), WS_INT64);
  ws_array_t* last = ws_step_unary(steps, WS_OP_FLOOR, ws_step_slice(steps, edges, -1, WS_OMITTED));
  ws_array_t* place = ws_step_slice(steps, whole, -1, WS_OMITTED);
  WS_STEP_DO(steps, ws_array_assign(place, ws_value_array(last)));
  return whole;
}

static void check_ascending(ws_steps_t* steps, ws_array_t* edges) {
  ws_array_t *earlier = ws_step_slice(steps, edges, 0, -1),
             *later = ws_step_slice(steps, edges, 1, WS_OMITTED);
  ws_array_t* rises = ws_step_binary(steps, WS_OP_LESS_EQUAL, earlier, later);
  ws_array_t* always = WS_STEP(steps, ws_reduce, WS_REDUCE_ALL, rises, NULL);
  ws_value_t answer = ws_value_bool(true);
  WS_STEP_DO(steps, ws_array_item(always, &answer));
  if (!answer.as.integer)
    steps->status = WS_FAIL(WS_ERROR_VALUE,
                            "histogram: the bins' edges must increase monotonically; sort them");
}

static ws_array_t* as_density(ws_steps_t* steps, ws_array_t* sums, ws_array_t* edges) {
  ws_array_t *earlier = ws_step_slice(steps, edges, 0, -1),
             *later = ws_step_slice(steps, edges, 1, WS_OMITTED);
  ws_array_t* widths = ws_step_dense(steps, ws_step_binary(steps, WS_OP_SUBTRACT, later, earlier),
                                     widest_float(edges));
  ws_array_t* total = WS_STEP(steps, ws_reduce, WS_REDUCE_SUM, sums, NULL);
  return ws_step_binary(steps, WS_OP_DIVIDE, ws_step_binary(steps, WS_OP_DIVIDE, sums, widths),
                        total);
}

static ws_status_t check_histogram(const ws_array_t* array, const ws_histogram_desc_t* desc) {
  WS_TRY(check_real("histogram", "elements", array, NULL));
  WS_TRY(check_weights("histogram", array, desc->weights));
  if (!desc->edges && (desc->bins < 0 || desc->bins > INT64_C(1) << 59))
    return WS_FAIL(WS_ERROR_VALUE, "histogram cannot make %" PRId64 " bins", desc->bins);
  if (!desc->edges) return WS_OK;
  if (ws_array_ndim(desc->edges) != 1 || !ws_array_size(desc->edges))
    return WS_FAIL(WS_ERROR_VALUE, "histogram needs edges along one axis, but they have shape %s",
                   WS_SHAPE_TEXT(&desc->edges->operand.layout));
  return check_real("histogram", "edges", desc->edges, ws_array_device(array));
}

// The dtype in which the device compares elements with edges, given the one that holds both.
static const ws_dtype_t* comparing_dtype(const ws_device_t* device, const ws_dtype_t* common) {
  return ws_device_fit(device, ws_dtype_widen_half(common));
}

ws_status_t ws_histogram(ws_array_t* array, const ws_histogram_desc_t* desc,
                         ws_array_t** out_counts, ws_array_t** out_edges) {
  WS_REQUIRE(array && out_counts);
  ws_histogram_desc_t given = {0};
  if (desc) WS_TRY(ws_desc_read(desc, sizeof given, &given));
  WS_TRY(check_histogram(array, &given));
  ws_steps_t steps = {0};
  ws_array_t *edges = given.edges, *compared = edges;
  if (!edges) {
    edges =
        even_edges(&steps, array, given.bins ? given.bins : DEFAULT_BINS, given.range, &compared);
  } else {
    check_ascending(&steps, edges);
    if (needs_whole_edges(array) && ws_array_dtype(edges)->kind == WS_KIND_FLOAT)
      compared = whole_edges(&steps, edges);
  }
  if (steps.status) return ws_steps_end(&steps);
  const ws_dtype_t* common = ws_dtype_promote(ws_array_dtype(array), ws_array_dtype(compared));
  if (needs_whole_edges(array) && common == WS_FLOAT64) common = WS_INT64;
  compared = ws_step_dense(&steps, compared, comparing_dtype(ws_array_device(array), common));
  ws_array_t* sums = tally(&steps, array, given.weights, compared,
                           !given.edges && !needs_whole_edges(array), ws_array_size(edges) - 1);
  if (given.density)
    sums = as_density(&steps, sums, edges);
  else if (given.weights)
    sums = ws_step_dense(&steps, sums, ws_array_dtype(given.weights));
  ws_steps_give(&steps, sums, out_counts);
  ws_steps_give(&steps, edges, out_edges);
  return ws_steps_end(&steps);
}

static ws_status_t check_axis(const ws_array_t* first, const ws_array_t* values,
                              const ws_array_t* edges, int64_t* bins) {
  WS_REQUIRE(values && edges);
  WS_TRY(check_real("histogramdd", "coordinates", values, ws_array_device(first)));
  WS_TRY(check_real("histogramdd", "edges", edges, ws_array_device(first)));
  if (ws_array_ndim(values) != 1 || ws_array_size(values) != ws_array_size(first))
    return WS_FAIL(WS_ERROR_VALUE,
                   "coordinates must be vectors of one length, not of shapes %s and %s",
                   WS_SHAPE_TEXT(&first->operand.layout), WS_SHAPE_TEXT(&values->operand.layout));
  if (ws_array_ndim(edges) != 1 || !ws_array_size(edges))
    return WS_FAIL(WS_ERROR_VALUE, "edges must be a vector, not of shape %s",
                   WS_SHAPE_TEXT(&edges->operand.layout));
  if (__builtin_mul_overflow(*bins, ws_array_size(edges) - 1, bins) || *bins > INT64_C(1) << 59)
    return WS_FAIL(WS_ERROR_VALUE, "histogramdd cannot make so many bins; use fewer");
  return WS_OK;
}

// The kernel takes any stride, so the columns of a matrix are not copied.
static ws_array_t* as_coordinates(ws_steps_t* steps, ws_array_t* values, const ws_dtype_t* dtype) {
  const ws_layout_t* layout = &values->operand.layout;
  const bool is_aligned = (layout->offset | layout->strides[0]) % dtype->size == 0;
  return layout->dtype == dtype && is_aligned ? values : ws_step_dense(steps, values, dtype);
}

ws_status_t ws_histogramdd(size_t count, ws_array_t* const* coordinates, ws_array_t* const* edges,
                           const ws_histogramdd_desc_t* desc, ws_array_t** out_sums) {
  if (count < 1 || count > WS_TALLY_AXES)
    return WS_FAIL(WS_ERROR_VALUE, "histogramdd takes 1 to %d coordinates, not %zu", WS_TALLY_AXES,
                   count);
  WS_REQUIRE(coordinates && edges && out_sums);
  ws_histogramdd_desc_t given = {0};
  if (desc) WS_TRY(ws_desc_read(desc, sizeof given, &given));
  ws_tally_job_t job = {(int)count, .bins = 1};
  const ws_dtype_t *dtype = WS_BOOL, *common = WS_BOOL;
  for (size_t i = 0; i < count; i++) {
    WS_TRY(check_axis(coordinates[0], coordinates[i], edges[i], &job.bins));
    dtype = ws_dtype_promote(dtype, ws_array_dtype(coordinates[i]));
    common = ws_dtype_promote(common, ws_array_dtype(edges[i]));
  }
  WS_TRY(check_weights("histogramdd", coordinates[0], given.weights));
  const ws_device_t* device = ws_array_device(coordinates[0]);
  common = comparing_dtype(device, ws_dtype_promote(dtype, common));
  job.is_even = given.is_even && common->kind == WS_KIND_FLOAT;
  ws_steps_t steps = {0}, inputs[2] = {0};
  int64_t shape[WS_TALLY_AXES];
  for (size_t i = 0; i < count; i++) {
    shape[i] = ws_array_size(edges[i]) - 1;
    job.axes[i] = (ws_tally_axis_t){
        ws_array_operand(
            count > 1 ? as_coordinates(&inputs[0], coordinates[i], ws_device_fit(device, dtype))
                      : ws_step_dense(&inputs[0], coordinates[i], dtype)),
        ws_array_operand(ws_step_dense(&inputs[1], edges[i], common)), shape[i]};
  }
  steps.status = inputs[0].status ? inputs[0].status : inputs[1].status;
  ws_array_t* sums = tally_points(&steps, coordinates[0], given.weights, job);
  sums =
      WS_STEP(&steps, ws_array_reshape, sums, (int)count, shape, WS_ROW_MAJOR, WS_COPY_IF_NEEDED);
  ws_steps_give(&steps, sums, out_sums);
  for (int i = 0; i < 2; i++)
    if (ws_steps_end(&inputs[i])) steps.status = inputs[i].status;
  return ws_steps_end(&steps);
}
