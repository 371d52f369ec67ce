// A fusion is a list of calls, which deferral fuses as it would any others. While it is described,
// the same calls run on samples, and only check their arguments.
#include <string.h>
#include <warpsmith.h>

#include "array/basics/call.h"
#include "array/reduce/builtin.h"
#include "base/memory.h"
#include "base/text.h"
#include "base/vector.h"
#include "graph/op_table.h"
#include "layout/number.h"
#include "runtime/device/device.h"
#include "schedule/list.h"

enum { MAX_CALLS = 1 << 20, NEW_TERM = -1 };

typedef enum verb_t { APPLY, REDUCE, ASSIGN, CAST } verb_t;

typedef struct call_t {
  verb_t verb;
  int op, count;
  ws_term_t inputs[WS_MAX_ARITY], output;
  bool updates;
  uint64_t axes;          // of a reduction
  ws_reduce_desc_t desc;  // without them; a cast has its dtype here
} call_t;

typedef enum origin_t { COMPUTED, PARAMETER, CONSTANT } origin_t;

typedef struct term_t {
  origin_t origin;
  ws_value_t sample;  // on the host, with extents of 1
  ws_value_t constant;
  int last_call;  // that uses it
} term_t;

struct ws_fusion_t {
  ws_refcount_t references;
  char* name;
  bool is_finished, updates_given;
  term_t* terms;
  call_t* calls;
  ws_term_t* results;
  int term_count, call_count, result_count, parameter_count;
};

static ws_array_t* array_in(ws_value_t value) {
  return value.kind == WS_VALUE_ARRAY ? value.as.array : NULL;
}

ws_status_t ws_fusion_create(const char* name, ws_fusion_t** out_fusion) {
  WS_REQUIRE(out_fusion);
  ws_fusion_t* fusion = ws_calloc(1, sizeof *fusion);
  if (!fusion || !(fusion->name = ws_string_copy(name ? name : "the fused function"))) {
    free(fusion);
    return WS_FAIL_HOST_MEMORY();
  }
  fusion->references = 1;
  *out_fusion = fusion;
  return WS_OK;
}

void ws_fusion_retain(ws_fusion_t* fusion) {
  if (fusion) ws_refcount_retain(&fusion->references);
}

void ws_fusion_release(ws_fusion_t* fusion) {
  if (!fusion || !ws_refcount_release(&fusion->references)) return;
  for (int i = 0; i < fusion->term_count; i++) {
    ws_array_release(array_in(fusion->terms[i].sample));
    ws_array_release(array_in(fusion->terms[i].constant));
  }
  free(fusion->terms);
  free(fusion->calls);
  free(fusion->results);
  free(fusion->name);
  free(fusion);
}

// `*output` is the array to update, or receives a new one.
static ws_status_t perform(const call_t* call, const ws_value_t* inputs, ws_array_t** output) {
  const size_t count = (size_t)call->count;
  if (call->verb == APPLY)
    return call->updates ? ws_op_apply_into((ws_op_t)call->op, count, inputs, *output)
                         : ws_op_apply((ws_op_t)call->op, count, inputs, output);
  if (call->verb == ASSIGN) return ws_array_assign(*output, *inputs);
  const ws_array_desc_t as = WS_DESC(ws_array_desc_t, .dtype = call->desc.dtype);
  if (call->verb == CAST)
    return array_in(*inputs) ? ws_array_convert(inputs->as.array, &as, WS_COPY_ALWAYS, output)
                             : ws_array_full(&as, *inputs, output);
  int64_t axes[WS_MAX_RANK];
  ws_reduce_desc_t desc = call->desc;
  desc.axes = axes;
  for (int axis = desc.axis_count = 0; axis < ws_array_ndim(inputs->as.array); axis++)
    if (call->axes >> axis & 1) axes[desc.axis_count++] = axis;
  return call->updates ? ws_reduce_into((ws_reduce_op_t)call->op, inputs->as.array, &desc, *output)
                       : ws_reduce((ws_reduce_op_t)call->op, inputs->as.array, &desc, output);
}

// ---- Describing ----

static ws_status_t check_open(const ws_fusion_t* fusion) {
  WS_REQUIRE(fusion);
  if (WS_MAX(fusion->call_count, fusion->term_count) >= MAX_CALLS)
    return WS_FAIL(WS_ERROR_VALUE,
                   "%s has more than %d operations and numbers; fuse the body of its loop, and "
                   "call or replay that",
                   fusion->name, MAX_CALLS);
  return fusion->is_finished
             ? WS_FAIL(WS_ERROR_VALUE, "%s is finished, and cannot be added to", fusion->name)
             : WS_OK;
}

// With a `role`, it must stand for an array.
static ws_status_t check_term(const ws_fusion_t* fusion, ws_term_t term, const char* role) {
  if (term < 0 || term >= fusion->term_count)
    return WS_FAIL(WS_ERROR_VALUE, "%d is no term of %s", term, fusion->name);
  return role && !array_in(fusion->terms[term].sample)
             ? WS_FAIL(WS_ERROR_TYPE, "%s: %s must be an array, not a number", fusion->name, role)
             : WS_OK;
}

// Takes over the sample.
static ws_status_t add_term(ws_fusion_t* fusion, term_t term, ws_term_t* out_term) {
  ws_status_t status = WS_OK;
  WS_APPEND(fusion->terms, fusion->term_count, term, status);
  if (status) {
    ws_array_release(array_in(term.sample));
    return status;
  }
  fusion->parameter_count += term.origin == PARAMETER;
  ws_array_retain(array_in(term.constant));
  *out_term = fusion->term_count - 1;
  return WS_OK;
}

static ws_status_t add_array(ws_fusion_t* fusion, term_t term, const ws_dtype_t* dtype, int ndim,
                             ws_term_t* out_term) {
  int64_t ones[WS_MAX_RANK];
  for (int axis = 0; axis < WS_MAX_RANK; axis++) ones[axis] = 1;
  ws_device_t* host;
  ws_array_t* sample;
  WS_TRY(ws_dtype_check_number(fusion->name, dtype));
  WS_TRY(ws_device_host(&host));
  WS_TRY(
      ws_array_allocate(host, &(ws_layout_t){dtype, ndim, .shape = ones}, WS_ROW_MAJOR, &sample));
  term.sample = ws_value_array(sample);
  return add_term(fusion, term, out_term);
}

ws_status_t ws_fusion_array(ws_fusion_t* fusion, const ws_dtype_t* dtype, int ndim,
                            ws_term_t* out_term) {
  WS_REQUIRE(dtype && out_term);
  WS_TRY(check_open(fusion));
  return add_array(fusion, (term_t){.origin = PARAMETER}, dtype, ndim, out_term);
}

ws_status_t ws_fusion_number(ws_fusion_t* fusion, ws_value_t example, ws_term_t* out_term) {
  WS_REQUIRE(out_term);
  WS_TRY(check_open(fusion));
  if (!ws_value_is_number(&example))
    return WS_FAIL(WS_ERROR_TYPE, "%s: the example must be a number", fusion->name);
  const ws_value_t zero = {example.kind == WS_VALUE_HUGE_INT ? WS_VALUE_INT : example.kind,
                           .dtype = example.dtype};
  return add_term(fusion, (term_t){PARAMETER, .sample = zero}, out_term);
}

ws_status_t ws_fusion_constant(ws_fusion_t* fusion, ws_value_t value, ws_term_t* out_term) {
  WS_REQUIRE(out_term);
  WS_TRY(check_open(fusion));
  ws_argument_key_t key;
  WS_TRY(ws_argument_key(&value, &key));
  const term_t term = {CONSTANT, value, .constant = value};
  return key.is_number
             ? add_term(fusion, term, out_term)
             : add_array(fusion, term, key.dtype, ws_array_ndim(value.as.array), out_term);
}

static ws_status_t try_on_samples(const ws_fusion_t* fusion, const call_t* call,
                                  ws_array_t** output) {
  ws_value_t inputs[WS_MAX_ARITY] = {{0}};
  for (int i = 0; i < call->count; i++) inputs[i] = fusion->terms[call->inputs[i]].sample;
  ws_device_t* host;
  WS_TRY(ws_device_host(&host));
  WS_TRY(ws_device_push(host));
  const ws_mode_t mode = ws_mode_set(WS_MODE_CHECKING);
  const ws_status_t status = perform(call, inputs, output);
  ws_mode_set(mode);
  WS_TRY(ws_device_pop(host));
  return status;
}

// Without `out_term`, the call updates its output.
static ws_status_t add_call(ws_fusion_t* fusion, call_t call, ws_term_t* out_term) {
  WS_TRY(check_open(fusion));
  call.updates = !out_term;
  if (call.updates) WS_TRY(check_term(fusion, call.output, "an output"));
  for (int i = 0; i < call.count; i++) WS_TRY(check_term(fusion, call.inputs[i], NULL));
  ws_array_t* output = call.updates ? fusion->terms[call.output].sample.as.array : NULL;
  WS_TRY(try_on_samples(fusion, &call, &output));
  if (!call.updates)
    WS_TRY(add_term(fusion, (term_t){.sample = ws_value_array(output)}, &call.output));
  ws_status_t status = WS_OK;
  WS_APPEND(fusion->calls, fusion->call_count, call, status);
  WS_TRY(status);
  for (int i = 0; i <= call.count; i++)
    fusion->terms[i < call.count ? call.inputs[i] : call.output].last_call = fusion->call_count - 1;
  fusion->updates_given |= fusion->terms[call.output].origin != COMPUTED;
  if (out_term) *out_term = call.output;
  return WS_OK;
}

static ws_status_t add_apply(ws_fusion_t* fusion, ws_op_t op, size_t count, const ws_term_t* inputs,
                             ws_term_t destination, ws_term_t* out_term) {
  WS_REQUIRE(inputs);
  if (count > WS_MAX_ARITY) return WS_FAIL(WS_ERROR_TYPE, "no operation takes %zu inputs", count);
  call_t call = {APPLY, (int)op, (int)count, .output = destination};
  for (size_t i = 0; i < count; i++) call.inputs[i] = inputs[i];
  return add_call(fusion, call, out_term);
}

ws_status_t ws_fusion_apply(ws_fusion_t* fusion, ws_op_t op, size_t count, const ws_term_t* inputs,
                            ws_term_t* out_term) {
  WS_REQUIRE(out_term);
  return add_apply(fusion, op, count, inputs, NEW_TERM, out_term);
}

ws_status_t ws_fusion_apply_into(ws_fusion_t* fusion, ws_op_t op, size_t count,
                                 const ws_term_t* inputs, ws_term_t destination) {
  return add_apply(fusion, op, count, inputs, destination, NULL);
}

static ws_status_t add_reduce(ws_fusion_t* fusion, ws_reduce_op_t op, ws_term_t array,
                              const ws_reduce_desc_t* desc, ws_term_t destination,
                              ws_term_t* out_term) {
  call_t call = {REDUCE, (int)op, 1, {array}, .output = destination};
  WS_TRY(check_open(fusion));
  WS_TRY(check_term(fusion, array, "what is reduced"));
  WS_TRY(ws_reduce_desc_read(desc, &call.desc));
  WS_TRY(ws_reduce_choose_axes(fusion->name, ws_array_ndim(fusion->terms[array].sample.as.array),
                               &call.desc, &call.axes));
  call.desc.struct_size = sizeof call.desc;
  return add_call(fusion, call, out_term);
}

ws_status_t ws_fusion_reduce(ws_fusion_t* fusion, ws_reduce_op_t op, ws_term_t array,
                             const ws_reduce_desc_t* desc, ws_term_t* out_term) {
  WS_REQUIRE(out_term);
  return add_reduce(fusion, op, array, desc, NEW_TERM, out_term);
}

ws_status_t ws_fusion_reduce_into(ws_fusion_t* fusion, ws_reduce_op_t op, ws_term_t array,
                                  const ws_reduce_desc_t* desc, ws_term_t destination) {
  return add_reduce(fusion, op, array, desc, destination, NULL);
}

ws_status_t ws_fusion_assign(ws_fusion_t* fusion, ws_term_t destination, ws_term_t value) {
  return add_call(fusion, (call_t){ASSIGN, .count = 1, .inputs = {value}, .output = destination},
                  NULL);
}

ws_status_t ws_fusion_cast(ws_fusion_t* fusion, ws_term_t term, const ws_dtype_t* dtype,
                           ws_term_t* out_term) {
  WS_REQUIRE(dtype && out_term);
  return add_call(fusion, (call_t){CAST, .count = 1, .inputs = {term}, .desc.dtype = dtype},
                  out_term);
}

ws_status_t ws_fusion_describe(const ws_fusion_t* fusion, ws_term_t term,
                               const ws_dtype_t** out_dtype, int* out_ndim) {
  WS_REQUIRE(fusion && out_dtype && out_ndim);
  WS_TRY(check_term(fusion, term, NULL));
  const ws_value_t* sample = &fusion->terms[term].sample;
  *out_dtype = array_in(*sample) ? ws_array_dtype(sample->as.array) : ws_number_type(sample).dtype;
  *out_ndim = array_in(*sample) ? ws_array_ndim(sample->as.array) : 0;
  return WS_OK;
}

ws_status_t ws_fusion_finish(ws_fusion_t* fusion, size_t count, const ws_term_t* results) {
  WS_REQUIRE(results || !count);
  WS_TRY(check_open(fusion));
  for (size_t i = 0; i < count; i++) WS_TRY(check_term(fusion, results[i], "a result"));
  if (!(fusion->results = ws_calloc(count + 1, sizeof *results))) return WS_FAIL_HOST_MEMORY();
  for (size_t i = 0; i < count; i++)
    fusion->terms[fusion->results[i] = results[i]].last_call = MAX_CALLS;
  fusion->result_count = (int)count;
  fusion->is_finished = true;
  return WS_OK;
}

// ---- Calling ----

static ws_status_t check_argument(const ws_fusion_t* fusion, int position, const ws_value_t* sample,
                                  const ws_value_t* argument) {
  ws_argument_key_t wanted, given;
  WS_TRY(ws_argument_key(sample, &wanted));
  WS_TRY(ws_argument_key(argument, &given));
  const int ndim = wanted.is_number ? 0 : ws_array_ndim(sample->as.array);
  if (memcmp(&wanted, &given, sizeof given) == 0 &&
      (given.is_number || ws_array_ndim(argument->as.array) == ndim))
    return WS_OK;
  return wanted.is_number
             ? WS_FAIL(WS_ERROR_TYPE,
                       "argument %d of %s must be a number of type %s, not this %s %s",
                       position + 1, fusion->name, wanted.dtype->name, given.dtype->name,
                       given.is_number ? "number" : "array")
             : WS_FAIL(WS_ERROR_TYPE, "argument %d of %s must be a %d-dimensional %s array",
                       position + 1, fusion->name, ndim, wanted.dtype->name);
}

// Gives the parameters and constants their values, and finds their device.
static ws_status_t bind(const ws_fusion_t* fusion, const ws_value_t* arguments, ws_value_t* values,
                        ws_device_t** device) {
  for (int i = 0, position = 0; i < fusion->term_count; i++) {
    const term_t* term = &fusion->terms[i];
    if (term->origin == PARAMETER)
      WS_TRY(check_argument(fusion, position, &term->sample, &arguments[position]));
    values[i] = term->origin == PARAMETER ? arguments[position++] : term->constant;
    if (array_in(values[i])) WS_TRY(ws_call_share_device(fusion->name, values[i].as.array, device));
  }
  return ws_device_or_current(*device, device);
}

static void drop(const ws_fusion_t* fusion, ws_term_t term, ws_value_t* values) {
  if (fusion->terms[term].origin != COMPUTED) return;
  ws_array_release(array_in(values[term]));
  values[term] = (ws_value_t){0};
}

// Each array is dropped after its last use, so that it need never be stored. `out_results` may be
// NULL.
static ws_status_t run(const ws_fusion_t* fusion, ws_value_t* values, ws_array_t** out_results) {
  ws_status_t status = WS_OK;
  for (int index = 0; index < fusion->call_count && !status; index++) {
    const call_t* call = &fusion->calls[index];
    ws_value_t inputs[WS_MAX_ARITY] = {{0}};
    for (int i = 0; i < call->count; i++) inputs[i] = values[call->inputs[i]];
    ws_array_t* output = array_in(values[call->output]);
    if (!(status = perform(call, inputs, &output))) values[call->output] = ws_value_array(output);
    for (int i = 0; i <= call->count; i++) {
      const ws_term_t term = i < call->count ? call->inputs[i] : call->output;
      if (fusion->terms[term].last_call == index) drop(fusion, term, values);
    }
  }
  for (int i = 0; i < fusion->result_count && out_results && !status; i++)
    ws_array_retain(out_results[i] = values[fusion->results[i]].as.array);
  for (ws_term_t term = 0; term < fusion->term_count; term++) drop(fusion, term, values);
  return status;
}

static ws_status_t run_fused(const ws_fusion_t* fusion, ws_value_t* values,
                             ws_array_t** out_results) {
  if (fusion->updates_given) {  // so that a refusal comes before any update
    const ws_mode_t mode = ws_mode_set(WS_MODE_CHECKING);
    const ws_status_t status = run(fusion, values, NULL);
    ws_mode_set(mode);
    WS_TRY(status);
  }
  ws_fusing_begin();
  const ws_status_t status = run(fusion, values, out_results), issued = ws_fusing_end();
  for (int i = 0; i < fusion->result_count && issued && !status; i++) {
    ws_array_release(out_results[i]);
    out_results[i] = NULL;
  }
  return status ? status : issued;
}

ws_status_t ws_fusion_call(ws_fusion_t* fusion, size_t count, const ws_value_t* arguments,
                           size_t result_count, ws_array_t** out_results) {
  WS_REQUIRE(fusion && (arguments || !count) && (out_results || !result_count));
  if (!fusion->is_finished)
    return WS_FAIL(WS_ERROR_VALUE, "%s is not finished; call ws_fusion_finish first", fusion->name);
  if (count != (size_t)fusion->parameter_count || result_count != (size_t)fusion->result_count)
    return WS_FAIL(WS_ERROR_TYPE, "%s has %d parameters and %d results, but got %zu and %zu",
                   fusion->name, fusion->parameter_count, fusion->result_count, count,
                   result_count);
  ws_value_t* values = ws_calloc((size_t)fusion->term_count + 1, sizeof *values);
  if (!values) return WS_FAIL_HOST_MEMORY();
  ws_device_t* device = NULL;
  ws_status_t status = bind(fusion, arguments, values, &device);
  if (!status && !(status = ws_device_push(device))) {
    status = run_fused(fusion, values, out_results);
    WS_IGNORE(ws_device_pop(device));
  }
  free(values);
  return status;
}

// The call goes to a recording that is never replayed.
ws_status_t ws_fusion_count_steps(ws_fusion_t* fusion, size_t count, const ws_value_t* arguments,
                                  size_t* out_steps) {
  WS_REQUIRE(fusion && out_steps);
  ws_array_t** results = ws_calloc((size_t)fusion->result_count + 1, sizeof(void*));
  ws_recording_t* recording;
  ws_status_t status = results ? ws_recording_begin(&recording) : WS_FAIL_HOST_MEMORY();
  if (!status) {
    const size_t before = ws_step_count();
    status = ws_fusion_call(fusion, count, arguments, (size_t)fusion->result_count, results);
    *out_steps = ws_step_count() - before;
    for (int i = 0; i < fusion->result_count && !status; i++) ws_array_release(results[i]);
    WS_IGNORE(ws_recording_end(recording));
    ws_recording_release(recording);
  }
  free(results);
  return status;
}
