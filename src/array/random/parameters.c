#include "array/random/parameters.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "array/basics/steps.h"
#include "layout/number.h"
#include "runtime/queue/flag.h"
#include "runtime/replay/recording.h"
#include "warpsmith/ops.h"
#include "warpsmith/reduce.h"

#define TEXT(number) (ws_number_text(number).text)

static bool is_array(const ws_value_t* value) { return value->kind == WS_VALUE_ARRAY; }

// A number itself, or the least or greatest element of an array that is not empty.
static ws_status_t extreme(ws_reduce_op_t op, const ws_value_t* value, ws_value_t* out_number) {
  *out_number = *value;
  if (!is_array(value)) return WS_OK;
  ws_array_t* found;
  WS_TRY(ws_reduce(op, value->as.array, NULL, &found));
  const ws_status_t status = ws_array_item(found, out_number);
  ws_array_release(found);
  return status;
}

// The greatest element of op(low, high).
static ws_status_t extreme_of_pairs(ws_op_t op, const ws_value_t* pair, ws_value_t* out_number) {
  ws_array_t* results;
  WS_TRY(ws_op_apply(op, 2, pair, &results));
  const ws_value_t value = ws_value_array(results);
  const ws_status_t status = extreme(WS_REDUCE_MAX, &value, out_number);
  ws_array_release(results);
  return status;
}

static double largest_float(const ws_dtype_t* dtype) {
  const uint64_t bits = ws_dtype_infinity(dtype) - 1;
  return ws_value_typed(dtype, &bits).as.real;
}

static ws_status_t check_uniform(const ws_random_desc_t* desc) {
  const ws_value_t* given = desc->parameters;
  ws_value_t low, high;
  WS_TRY(extreme(WS_REDUCE_MIN, &given[0], &low));
  WS_TRY(extreme(WS_REDUCE_MAX, &given[1], &high));
  const double least = ws_number_real(&low), most = ws_number_real(&high);
  const double limit = largest_float(desc->dtype);
  if (!(fabs(least) <= limit && fabs(most) <= limit &&
        most - least <= (desc->dtype->size == 2 ? FLT_MAX : limit)))
    return WS_FAIL(WS_ERROR_OVERFLOW, "uniform: the range from %s to %s exceeds what %s can hold",
                   TEXT(&low), TEXT(&high), desc->dtype->name);
  if (least > most)
    return WS_FAIL(WS_ERROR_VALUE, "uniform: low must not exceed high, but they are %s and %s",
                   TEXT(&low), TEXT(&high));
  if (!is_array(&given[0]) && !is_array(&given[1])) return WS_OK;
  ws_value_t is_reversed;
  WS_TRY(extreme_of_pairs(WS_OP_GREATER, given, &is_reversed));
  return is_reversed.as.integer
             ? WS_FAIL(WS_ERROR_VALUE, "uniform: low must not exceed high, but an element does")
             : WS_OK;
}

static ws_status_t check_scale(const char* name, const ws_value_t* scale) {
  ws_value_t least;
  WS_TRY(extreme(WS_REDUCE_MIN, scale, &least));
  return ws_number_real(&least) < 0
             ? WS_FAIL(WS_ERROR_VALUE, "%s: scale must not be negative, but got %s", name,
                       TEXT(&least))
             : WS_OK;
}

// The results must fit with ten standard deviations to spare, and float32 resolves only so much.
static double largest_mean(const ws_random_desc_t* desc) {
  const double room = ldexp(1, WS_MIN(8 * desc->dtype->size, 64) -
                                   (desc->dtype->kind == WS_KIND_SIGNED || desc->dtype->size == 8));
  return fmin(room - 10 * sqrt(room), desc->device->target->has_float64 ? room : 0x1p22);
}

static ws_status_t check_poisson(const ws_random_desc_t* desc) {
  ws_value_t least, most;
  WS_TRY(extreme(WS_REDUCE_MIN, desc->parameters, &least));
  WS_TRY(extreme(WS_REDUCE_MAX, desc->parameters, &most));
  if (!(ws_number_real(&least) >= 0))
    return WS_FAIL(WS_ERROR_VALUE, "poisson: lam must not be negative or NaN, but got %s",
                   TEXT(&least));
  const double limit = largest_mean(desc);
  if (ws_number_real(&most) > limit)
    return WS_FAIL(WS_ERROR_VALUE, "poisson: lam is %s, but %s results on %s allow at most %g",
                   TEXT(&most), desc->dtype->name, desc->device->id, limit);
  return WS_OK;
}

static bool is_negative(const ws_value_t* integer) {
  return integer->kind != WS_VALUE_UINT && ws_number_real(integer) < 0;
}

static bool fits(const ws_value_t* integer, const ws_dtype_t* dtype) {
  return ws_number_fits(integer, dtype == WS_BOOL ? WS_UINT8 : dtype) &&
         (dtype != WS_BOOL || integer->as.natural <= 1);
}

// For integers of at most 64 bits.
static bool is_less(const ws_value_t* a, const ws_value_t* b) {
  return is_negative(a) != is_negative(b) ? is_negative(a) : a->as.natural < b->as.natural;
}

static ws_status_t check_integers(const ws_random_desc_t* desc) {
  const ws_value_t* given = desc->parameters;
  const char* relation = desc->endpoint ? "not exceed" : "be less than";
  ws_value_t low, high;
  WS_TRY(extreme(WS_REDUCE_MIN, &given[0], &low));
  WS_TRY(extreme(WS_REDUCE_MAX, &given[1], &high));
  if (!fits(&low, desc->dtype))
    return WS_FAIL(WS_ERROR_VALUE, "integers: low is %s, which is out of bounds for %s", TEXT(&low),
                   desc->dtype->name);
  if (high.kind != WS_VALUE_HUGE_INT &&
      (desc->endpoint ? is_less(&high, &low) : !is_less(&low, &high)))
    return WS_FAIL(WS_ERROR_VALUE, "integers: low must %s high, but they are %s and %s", relation,
                   TEXT(&low), TEXT(&high));
  ws_value_t last = high;
  if (high.kind == WS_VALUE_BOOL) last.kind = WS_VALUE_INT;
  if (high.kind == WS_VALUE_UINT && !high.as.natural) last.kind = WS_VALUE_INT;
  last.as.natural -= !desc->endpoint;
  if (!fits(&last, desc->dtype))
    return WS_FAIL(WS_ERROR_VALUE, "integers: high is %s, which is out of bounds for %s",
                   TEXT(&high), desc->dtype->name);
  if (!is_array(&given[0]) && !is_array(&given[1])) return WS_OK;
  ws_value_t is_reversed;
  WS_TRY(
      extreme_of_pairs(desc->endpoint ? WS_OP_GREATER : WS_OP_GREATER_EQUAL, given, &is_reversed));
  return is_reversed.as.integer
             ? WS_FAIL(WS_ERROR_VALUE, "integers: low must %s high in every element", relation)
             : WS_OK;
}

static ws_status_t explain_replay(const int64_t* words, const void* context) {
  (void)words;
  return WS_FAIL(WS_ERROR_VALUE, "%s", (const char*)context);
}

// Records a check that op(a, b) is `truth` in every element. The wait after a replay reports it.
static ws_status_t expect(ws_device_t* device, ws_value_t a, ws_op_t op, ws_value_t b, bool truth,
                          const char* message) {
  ws_buffer_t* flag;
  WS_TRY(ws_flag_create(device, &flag));
  ws_steps_t steps = {0};
  ws_array_t* is_set =
      WS_STEP(&steps, ws_array_wrap, flag, &(ws_layout_t){.dtype = WS_BOOL}, false);
  if (!is_array(&a) && !is_array(&b))
    a = ws_value_array(
        WS_STEP(&steps, ws_array_full, &WS_DESC(ws_array_desc_t, .device = device), a));
  ws_array_t* found = WS_STEP(&steps, ws_op_apply, op, 2, (ws_value_t[]){a, b});
  if (truth) found = ws_step_unary(&steps, WS_OP_LOGICAL_NOT, found);
  found = WS_STEP(&steps, ws_reduce, WS_REDUCE_ANY, found, NULL);
  WS_STEP_DO(&steps, ws_op_apply_into(WS_OP_LOGICAL_OR, 2,
                                      (ws_value_t[]){ws_value_array(is_set), ws_value_array(found)},
                                      is_set));
  WS_STEP_DO(&steps, ws_flag_check(flag, explain_replay, message, strlen(message) + 1));
  ws_buffer_release(flag);
  return ws_steps_end(&steps);
}

// A recording cannot read values, and the kernels are safe with any.
static ws_status_t check_in_replays(const ws_random_desc_t* desc) {
  ws_device_t* device = desc->device;
  const ws_value_t first = desc->parameters[0], second = desc->parameters[1],
                   zero = ws_value_int(0);
  const int bits =
      desc->dtype == WS_BOOL ? 1 : 8 * desc->dtype->size - (desc->dtype->kind == WS_KIND_SIGNED);
  switch (desc->distribution) {
    case WS_RANDOM_UNIFORM:
      return expect(device, first, WS_OP_LESS_EQUAL, second, true,
                    "uniform: low must not exceed high");
    case WS_RANDOM_NORMAL:
      return expect(device, second, WS_OP_LESS, zero, false, "normal: scale must not be negative");
    case WS_RANDOM_EXPONENTIAL:
      return expect(device, first, WS_OP_LESS, zero, false,
                    "exponential: scale must not be negative");
    case WS_RANDOM_INTEGERS: {
      const uint64_t most = UINT64_MAX >> (64 - bits);
      const char* beyond = "integers: low or high is out of bounds for the dtype";
      WS_TRY(expect(device, first, WS_OP_LESS,
                    desc->dtype->kind == WS_KIND_SIGNED ? ws_value_int((int64_t)~most) : zero,
                    false, beyond));
      if (bits < 64)
        WS_TRY(expect(device, second, WS_OP_GREATER, ws_value_uint(most + !desc->endpoint), false,
                      beyond));
      return expect(device, first, desc->endpoint ? WS_OP_LESS_EQUAL : WS_OP_LESS, second, true,
                    "integers: the range from low to high is empty");
    }
    default:
      WS_TRY(expect(device, first, WS_OP_GREATER, ws_value_float(largest_mean(desc)), false,
                    "poisson: lam is too large for the dtype"));
      return expect(device, first, WS_OP_GREATER_EQUAL, zero, true,
                    "poisson: lam must not be negative or NaN");
  }
}

static ws_status_t check_values(const ws_random_desc_t* desc) {
  const ws_value_t* given = desc->parameters;
  for (int i = 0; i < 2; i++)
    if (is_array(&given[i]) && !ws_array_size(given[i].as.array)) return WS_OK;
  if (ws_is_recording() && (is_array(&given[0]) || is_array(&given[1])))
    return check_in_replays(desc);
  switch (desc->distribution) {
    case WS_RANDOM_UNIFORM: return check_uniform(desc);
    case WS_RANDOM_NORMAL: return check_scale("normal", &desc->parameters[1]);
    case WS_RANDOM_EXPONENTIAL: return check_scale("exponential", &desc->parameters[0]);
    case WS_RANDOM_INTEGERS: return check_integers(desc);
    default: return check_poisson(desc);
  }
}

ws_status_t ws_random_read_parameters(const ws_random_desc_t* desc, ws_random_job_t* out_job) {
  WS_TRY(check_values(desc));
  *out_job = (ws_random_job_t){.distribution = desc->distribution, .has_endpoint = desc->endpoint};
  const ws_dtype_t* dtype =
      ws_random_parameter_dtype(desc->distribution, desc->dtype, desc->device);
  for (int i = 0; i < 2; i++) {
    const ws_value_t* value = &desc->parameters[i];
    if (is_array(value))
      out_job->arrays[i] = &value->as.array->operand;
    else if (dtype == WS_UINT64)
      out_job->numbers[i].integer = value->as.natural;
    else if (dtype == WS_FLOAT32)
      out_job->numbers[i].single = (float)ws_number_real(value);
    else
      out_job->numbers[i].real = ws_number_real(value);
  }
  return WS_OK;
}
