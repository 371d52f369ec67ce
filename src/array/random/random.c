// Random arrays: a draw's device, dtype and shape.
#include "array/random/parameters.h"
#include "layout/number.h"

typedef struct row_t {
  const char* name;
  size_t parameter_count;
  int64_t defaults[2];
  bool is_discrete;
} row_t;

static const row_t rows[] = {
    [WS_RANDOM_UNIFORM] = {"uniform", 2, {0, 1}, false},
    [WS_RANDOM_NORMAL] = {"normal", 2, {0, 1}, false},
    [WS_RANDOM_EXPONENTIAL] = {"exponential", 1, {1, 0}, false},
    [WS_RANDOM_INTEGERS] = {"integers", 2, {0, 0}, true},
    [WS_RANDOM_POISSON] = {"poisson", 1, {1, 0}, true},
};

// A descriptor with its defaults filled in.
typedef struct draw_t {
  ws_random_desc_t desc;
  const row_t* row;
  ws_value_t parameters[2];
  ws_layout_t result;
  ws_axes_t axes;
} draw_t;

static ws_status_t meet_device(draw_t* draw, ws_device_t* device) {
  if (draw->desc.device && draw->desc.device != device)
    return WS_FAIL(WS_ERROR_VALUE, "%s draws on %s, but got an array on %s; move it with to_device",
                   draw->row->name, draw->desc.device->id, device->id);
  draw->desc.device = device;
  return WS_OK;
}

static ws_status_t read_parameter(draw_t* draw, const ws_value_t* value) {
  const char* name = draw->row->name;
  const bool is_array = value->kind == WS_VALUE_ARRAY;
  if (is_array ? !value->as.array : !ws_value_is_number(value))
    return WS_FAIL(WS_ERROR_TYPE, "a parameter of %s must be an array or a number", name);
  const ws_dtype_t* dtype =
      is_array ? ws_array_dtype(value->as.array) : ws_number_type(value).dtype;
  const bool needs_integers = draw->desc.distribution == WS_RANDOM_INTEGERS;
  if (dtype->kind > (needs_integers ? WS_KIND_SIGNED : WS_KIND_FLOAT))
    return WS_FAIL(WS_ERROR_TYPE, "the parameters of %s must be %s, not %s", name,
                   needs_integers ? "integers" : "real", dtype->name);
  if (!is_array) return WS_OK;
  const ws_layout_t* layout = &value->as.array->operand.layout;
  const ws_shape_text_t before = ws_tuple_text(draw->result.ndim, draw->result.shape);
  if (draw->desc.shape ? !ws_shape_broadcasts_to(layout, &draw->result)
                       : !ws_shape_broadcast(&draw->result, layout))
    return WS_FAIL(WS_ERROR_VALUE, "%s: a parameter of shape %s does not broadcast %s shape %s",
                   name, WS_SHAPE_TEXT(layout), draw->desc.shape ? "to" : "with", before.text);
  return meet_device(draw, ws_array_device(value->as.array));
}

static ws_status_t read_parameters(draw_t* draw) {
  ws_random_desc_t* desc = &draw->desc;
  const size_t count = desc->parameter_count;
  const bool is_integers = desc->distribution == WS_RANDOM_INTEGERS;
  if (count > draw->row->parameter_count || (is_integers && !count))
    return WS_FAIL(WS_ERROR_TYPE, "%s takes %d to %zu parameters, but got %zu", draw->row->name,
                   is_integers, draw->row->parameter_count, count);
  if (count && !desc->parameters)
    return WS_FAIL(WS_ERROR_VALUE, "parameter_count is %zu, but parameters is NULL", count);
  if (desc->endpoint && !is_integers)
    return WS_FAIL(WS_ERROR_TYPE, "%s takes no endpoint", draw->row->name);
  for (size_t i = 0; i < 2; i++) draw->parameters[i] = ws_value_int(draw->row->defaults[i]);
  for (size_t i = 0; i < count; i++) {
    WS_TRY(read_parameter(draw, &desc->parameters[i]));
    draw->parameters[is_integers && count == 1 ? 1 : i] = desc->parameters[i];
  }
  desc->parameters = draw->parameters;
  return WS_OK;
}

static ws_status_t read_destination(draw_t* draw, const ws_array_t* destination) {
  ws_random_desc_t* desc = &draw->desc;
  const ws_layout_t* layout = &destination->operand.layout;
  if (desc->dtype && desc->dtype != layout->dtype)
    return WS_FAIL(WS_ERROR_TYPE, "%s: the output is %s, but the dtype asked for is %s",
                   draw->row->name, layout->dtype->name, desc->dtype->name);
  if (desc->shape && !ws_shape_equal(layout, &draw->result))
    return WS_FAIL(WS_ERROR_VALUE, "%s: the output has shape %s, but the size asked for is %s",
                   draw->row->name, WS_SHAPE_TEXT(layout), WS_SHAPE_TEXT(&draw->result));
  draw->result = ws_layout_copy(layout, &draw->axes);
  desc->dtype = layout->dtype;
  desc->shape = draw->result.shape;
  WS_TRY(meet_device(draw, ws_array_device(destination)));
  return ws_array_check_writable(destination);
}

static ws_status_t check_dtype(const draw_t* draw) {
  const ws_dtype_t* dtype = draw->desc.dtype;
  const bool is_valid =
      !draw->row->is_discrete
          ? dtype->kind == WS_KIND_FLOAT
          : ws_dtype_is_integer(dtype) ||
                (dtype == WS_BOOL && draw->desc.distribution == WS_RANDOM_INTEGERS);
  if (is_valid) return ws_device_check_dtype(draw->desc.device, dtype);
  return WS_FAIL(WS_ERROR_TYPE, "%s cannot draw %s; ask for %s", draw->row->name, dtype->name,
                 draw->row->is_discrete ? "an integer dtype" : "float16, float32 or float64");
}

static ws_status_t prepare(const ws_random_desc_t* given, const ws_array_t* destination,
                           draw_t* draw, ws_random_job_t* out_job) {
  ws_random_desc_t* desc = &draw->desc;
  WS_TRY(ws_desc_read(given, sizeof *desc, desc));
  if ((size_t)desc->distribution >= WS_COUNT_OF(rows))
    return WS_FAIL(WS_ERROR_VALUE, "%d is no distribution", (int)desc->distribution);
  draw->row = &rows[desc->distribution];
  WS_TRY(ws_shape_check(desc->ndim, desc->shape, WS_UINT8));
  draw->result = ws_layout_in(&draw->axes, NULL, 0);
  for (int axis = 0; axis < desc->ndim; axis++)
    ws_layout_add_axis(&draw->result, desc->shape[axis], 0);
  if (destination) WS_TRY(read_destination(draw, destination));
  WS_TRY(read_parameters(draw));
  WS_TRY(ws_device_or_current(desc->device, &desc->device));
  if (!desc->dtype)
    desc->dtype = draw->row->is_discrete ? WS_INT64 : ws_device_fit(desc->device, WS_FLOAT64);
  draw->result.dtype = desc->dtype;
  WS_TRY(check_dtype(draw));
  return ws_random_read_parameters(desc, out_job);
}

ws_status_t ws_random_draw(ws_generator_t* generator, const ws_random_desc_t* desc,
                           ws_array_t** out_array) {
  WS_REQUIRE(generator && desc && out_array);
  draw_t draw;
  ws_random_job_t job;
  ws_array_t* array;
  WS_TRY(prepare(desc, NULL, &draw, &job));
  WS_TRY(ws_array_allocate(draw.desc.device, &draw.result, WS_ROW_MAJOR, &array));
  return ws_array_finish(ws_random_run(generator, &job, &array->operand), array, out_array);
}

ws_status_t ws_random_draw_into(ws_generator_t* generator, const ws_random_desc_t* desc,
                                ws_array_t* destination) {
  WS_REQUIRE(generator && desc && destination);
  draw_t draw;
  ws_random_job_t job;
  WS_TRY(prepare(desc, destination, &draw, &job));
  return ws_random_run(generator, &job, &destination->operand);
}
