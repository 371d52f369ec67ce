// Checks the arguments of the functions on images, and makes their arrays.
#include "ops/image/image.h"

#include "array/basics/call.h"
#include "array/basics/steps.h"

static ws_status_t check_dtype(const char* name, const ws_dtype_t* dtype) {
  if (dtype->kind <= WS_KIND_FLOAT && !ws_dtype_is_half(dtype)) return WS_OK;
  return WS_FAIL(WS_ERROR_TYPE, "%s takes bools, integers, float32 and float64, not %s", name,
                 dtype->name);
}

static ws_status_t check_rank(const char* name, const ws_array_t* image, int least, int most) {
  if (ws_array_ndim(image) >= least && ws_array_ndim(image) <= most) return WS_OK;
  return WS_FAIL(WS_ERROR_VALUE, "%s takes an image of %d to %d axes, not %d", name, least, most,
                 ws_array_ndim(image));
}

// `other` is the call's second array, and `*dtype` the result's, which gets its default here.
static ws_status_t check_call(const char* name, const ws_array_t* image, const ws_array_t* other,
                              const ws_dtype_t** dtype) {
  ws_device_t* device = ws_array_device(image);
  if (!*dtype) *dtype = ws_array_dtype(image);
  WS_TRY(check_dtype(name, ws_array_dtype(image)));
  WS_TRY(check_dtype(name, *dtype));
  return ws_call_share_device(name, other, &device);
}

static bool is_float(const ws_array_t* array) {
  return ws_array_dtype(array) == WS_FLOAT32 || ws_array_dtype(array) == WS_FLOAT64;
}

static ws_array_t* dense(ws_steps_t* steps, ws_array_t* array) {
  return ws_step_dense(steps, array, ws_array_dtype(array));
}

static ws_status_t check_window(const ws_filter_desc_t* desc, int ndim) {
  const ws_layout_t* window = &desc->weights->operand.layout;
  const int64_t taps = ws_layout_size(window);
  if ((unsigned)desc->filter > WS_WINDOW_RANK || (unsigned)desc->boundary > WS_BOUNDARY_CONSTANT)
    return WS_FAIL(WS_ERROR_VALUE, "there is no filter %d with boundary %d", (int)desc->filter,
                   (int)desc->boundary);
  if (window->ndim != ndim || !taps)
    return WS_FAIL(WS_ERROR_VALUE,
                   "a filter's window must have %d axes and not be empty, but has shape %s", ndim,
                   WS_SHAPE_TEXT(window));
  if (!is_float(desc->weights) &&
      (window->dtype != WS_INT64 || desc->filter > WS_WINDOW_ODD || desc->divisor != 0))
    return WS_FAIL(WS_ERROR_TYPE, "this filter's weights must be float32 or float64, not %s",
                   window->dtype->name);
  if (desc->filter == WS_WINDOW_RANK &&
      (desc->rank < 0 || desc->rank >= taps || desc->adds_weights))
    return WS_FAIL(WS_ERROR_VALUE,
                   "a rank filter adds no weights, and needs a rank from 0 to %lld; it got %lld",
                   (long long)taps - 1, (long long)desc->rank);
  bool is_line = taps == 1;
  for (int axis = 0; axis < ndim; axis++) {
    is_line |= window->shape[axis] == taps;
    if (desc->before[axis] < -(INT64_C(1) << 60) || desc->before[axis] > INT64_C(1) << 60)
      return WS_FAIL(WS_ERROR_VALUE, "a window cannot start %lld elements away",
                     (long long)desc->before[axis]);
  }
  if ((desc->filter == WS_WINDOW_EVEN || desc->filter == WS_WINDOW_ODD) && !(is_line && taps % 2))
    return WS_FAIL(WS_ERROR_VALUE,
                   "mirrored weights are an odd number along one axis, not of shape %s",
                   WS_SHAPE_TEXT(window));
  return WS_OK;
}

static ws_status_t check_source(const ws_array_t* image) {
  if (ws_array_size(image)) return WS_OK;
  return WS_FAIL(WS_ERROR_VALUE, "an image of shape %s has no elements to compute a result from",
                 WS_SHAPE_TEXT(&image->operand.layout));
}

// The kernel takes a window's last two axes, so mirrored weights along another must be among them.
static ws_status_t check_pairs(const ws_filter_desc_t* desc, int ndim, const int64_t* shape) {
  if (desc->filter != WS_WINDOW_EVEN && desc->filter != WS_WINDOW_ODD) return WS_OK;
  for (int axis = 0; axis < ndim; axis++)
    if (ws_array_shape(desc->weights)[axis] != ws_array_size(desc->weights) &&
        (desc->before[axis] || desc->shape[axis] != shape[axis]))
      return WS_FAIL(WS_ERROR_VALUE,
                     "mirrored weights cannot shift or resize another axis, as here %d", axis);
  return WS_OK;
}

// A checked description, with its defaults filled in.
typedef struct filter_t {
  ws_filter_desc_t desc;
  int64_t halves[WS_IMAGE_MAX_RANK];
} filter_t;

// `previous` is the filter whose result this one takes, or NULL.
static ws_status_t read_filter(const ws_array_t* image, const filter_t* previous,
                               const ws_filter_desc_t* desc, filter_t* filter) {
  ws_filter_desc_t* given = &filter->desc;
  const int ndim = ws_array_ndim(image);
  const int64_t* shape = previous ? previous->desc.shape : ws_array_shape(image);
  WS_TRY(ws_desc_read(desc, sizeof *given, given));
  WS_REQUIRE(given->weights);
  if (previous && !given->dtype) given->dtype = previous->desc.dtype;
  WS_TRY(check_rank("a filter", image, 0, WS_IMAGE_MAX_RANK));
  WS_TRY(check_call("a filter", image, given->weights, &given->dtype));
  for (int axis = 0; axis < WS_MIN(ndim, ws_array_ndim(given->weights)); axis++)
    filter->halves[axis] = ws_array_shape(given->weights)[axis] / 2;
  if (!given->before) given->before = filter->halves;
  if (!given->shape) given->shape = shape;
  WS_TRY(check_window(given, ndim));
  return check_pairs(given, ndim, shape);
}

static ws_array_t* apply(ws_steps_t* steps, ws_array_t* image, const ws_filter_desc_t* desc) {
  if (steps->status) return NULL;
  ws_array_t* out =
      ws_step_empty(steps, ws_array_device(image), desc->dtype, ws_array_ndim(image), desc->shape);
  if (out && ws_array_size(out)) {
    WS_STEP_DO(steps, check_source(image));
    const ws_array_t *source = dense(steps, image), *weights = dense(steps, desc->weights);
    WS_STEP_DO(steps, ws_filter_run(desc, ws_array_operand(source), ws_array_operand(weights),
                                    ws_array_operand(out)));
  }
  return out;
}

ws_status_t ws_image_filter(ws_array_t* image, const ws_filter_desc_t* desc,
                            ws_array_t** out_array) {
  WS_REQUIRE(image && desc && out_array);
  filter_t filter = {.halves = {0}};
  WS_TRY(read_filter(image, NULL, desc, &filter));
  ws_steps_t steps = {0};
  ws_steps_give(&steps, apply(&steps, image, &filter.desc), out_array);
  return ws_steps_end(&steps);
}

ws_status_t ws_image_filter_pair(ws_array_t* image, const ws_filter_desc_t* first,
                                 const ws_filter_desc_t* second, ws_array_t** out_array) {
  WS_REQUIRE(image && first && second && out_array);
  filter_t filters[2] = {{.halves = {0}}, {.halves = {0}}};
  WS_TRY(read_filter(image, NULL, first, &filters[0]));
  WS_TRY(read_filter(image, &filters[0], second, &filters[1]));
  const ws_filter_desc_t *down = &filters[0].desc, *across = &filters[1].desc;
  const ws_operand_t* weights[] = {ws_array_operand(down->weights),
                                   ws_array_operand(across->weights)};
  ws_steps_t steps = {0};
  ws_array_t* out;
  if (ws_array_size(image) && ws_filters_merge(down, across, weights, ws_array_operand(image))) {
    const ws_array_t* source = dense(&steps, image);
    weights[0] = ws_array_operand(dense(&steps, down->weights));
    weights[1] = ws_array_operand(dense(&steps, across->weights));
    out = ws_step_empty(&steps, ws_array_device(image), across->dtype, ws_array_ndim(image),
                        across->shape);
    WS_STEP_DO(&steps, ws_filters_run(down, across, weights, ws_array_operand(source),
                                      ws_array_operand(out)));
  } else {
    out = apply(&steps, apply(&steps, image, down), across);
  }
  ws_steps_give(&steps, out, out_array);
  return ws_steps_end(&steps);
}

static ws_status_t check_points(const ws_resample_desc_t* desc, const ws_array_t* where, int ndim) {
  const ws_layout_t* layout = &where->operand.layout;
  if (desc->order < 0 || desc->order > 3)
    return WS_FAIL(WS_ERROR_VALUE, "the order of interpolation must be 0 to 3, not %d",
                   desc->order);
  if ((unsigned)desc->boundary > WS_BOUNDARY_OVERLAP)
    return WS_FAIL(WS_ERROR_VALUE, "there is no boundary %d", (int)desc->boundary);
  if (!is_float(where))
    return WS_FAIL(WS_ERROR_TYPE, "points must be float32 or float64, not %s", layout->dtype->name);
  if (!layout->ndim || layout->shape[0] != ndim ||
      (desc->transform && (layout->ndim != 2 || layout->shape[1] != ndim + 2)))
    return WS_FAIL(WS_ERROR_VALUE, "an image of %d axes cannot take %s of shape %s", ndim,
                   desc->transform ? "a transform" : "coordinates", WS_SHAPE_TEXT(layout));
  return WS_OK;
}

ws_status_t ws_image_resample(ws_array_t* image, const ws_resample_desc_t* desc,
                              ws_array_t** out_array) {
  WS_REQUIRE(image && desc && out_array);
  ws_resample_desc_t given = {0};
  WS_TRY(ws_desc_read(desc, sizeof given, &given));
  ws_array_t* where = given.transform ? given.transform : given.coordinates;
  if (!where || (given.transform && given.coordinates))
    return WS_FAIL(WS_ERROR_VALUE, "interpolation needs either coordinates or a transform");
  WS_TRY(check_rank("interpolation", image, 1, WS_IMAGE_MAX_RANK));
  WS_TRY(check_call("interpolation", image, where, &given.dtype));
  WS_TRY(check_points(&given, where, ws_array_ndim(image)));
  if (!given.shape) given.shape = ws_array_shape(image);
  if (given.coordinates) given.shape = ws_array_shape(where) + 1;
  const int ndim = given.transform ? ws_array_ndim(image) : ws_array_ndim(where) - 1;
  ws_steps_t steps = {0};
  ws_array_t* out = ws_step_empty(&steps, ws_array_device(image), given.dtype, ndim, given.shape);
  if (out && ws_array_size(out)) {
    WS_STEP_DO(&steps, check_source(image));
    const ws_array_t *source = dense(&steps, image), *points = dense(&steps, where);
    WS_STEP_DO(&steps, ws_resample_run(&given, ws_array_operand(source), ws_array_operand(points),
                                       ws_array_operand(out)));
  }
  ws_steps_give(&steps, out, out_array);
  return ws_steps_end(&steps);
}
