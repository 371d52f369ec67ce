// The built-in reductions, as functions and as methods of Array.
#include "reduce/builtin.h"

#include "basics/basics.h"
#include "namespace.h"

enum { MAX_PARAMETERS = 8 };

// A function's parameters after the array, in NumPy's order. Axis is the first.
typedef struct signature_t {
  const char* names[MAX_PARAMETERS + 1];
  int positional;
  // Positions; 0 where there is none.
  int dtype, out, ddof, keepdims, correction, initial, where, mean;
} signature_t;

#define PLAIN(count, ...) {"axis", "out", "keepdims", __VA_ARGS__}, count, .out = 1, .keepdims = 2
#define TYPED(count, ...) \
  {"axis", "dtype", "out", "keepdims", __VA_ARGS__}, count, .dtype = 1, .out = 2, .keepdims = 3

static const signature_t plain = {PLAIN(3, NULL)};
static const signature_t truth = {PLAIN(3, "where"), .where = 3};
static const signature_t extreme = {PLAIN(5, "initial", "where"), .initial = 3, .where = 4};
static const signature_t total = {TYPED(6, "initial", "where"), .initial = 4, .where = 5};
static const signature_t average = {TYPED(4, "where"), .where = 4};
static const signature_t spread = {
    {"axis", "dtype", "out", "ddof", "keepdims", "where", "mean", "correction"},
    5,
    .dtype = 1,
    .out = 2,
    .ddof = 3,
    .keepdims = 4,
    .where = 5,
    .mean = 6,
    .correction = 7};

bool parse_reduce_options(PyObject* axis, PyObject* keepdims, PyObject* out, integers_t* axes,
                          ws_reduce_desc_t* out_desc) {
  const int keeps = keepdims ? PyObject_IsTrue(keepdims) : 0;
  if (keeps < 0 || (axis && !parse_integers(axis, axes))) return false;
  *out_desc = WS_DESC(ws_reduce_desc_t, .axis_count = axis ? axes->count : 0,
                      .axes = axis ? axes->items : NULL, .keepdims = keeps);
  if (!out || is_array(out)) return true;
  PyErr_Format(PyExc_TypeError, "out must be a warpsmith.Array, not %s", Py_TYPE(out)->tp_name);
  return false;
}

static bool parse_correction(PyObject* ddof, PyObject* correction, double* out_correction) {
  *out_correction = ddof ? PyFloat_AsDouble(ddof) : 0;
  if (correction && *out_correction == 0)
    *out_correction = PyFloat_AsDouble(correction);
  else if (correction && !PyErr_Occurred())
    PyErr_SetString(PyExc_ValueError, "ddof and correction mean the same; give only one");
  return !PyErr_Occurred();
}

// A number or host data becomes a new array beside `like`.
static bool parse_beside(PyObject* object, PyObject* like, ws_array_t** out_array) {
  ws_value_t value;
  if (!object) return true;
  PyObject* held = upload_if_host(object, like);
  bool is_parsed = held && parse_operand(held, &value);
  if (is_parsed && value.kind == WS_VALUE_ARRAY)
    ws_array_retain(*out_array = value.as.array);
  else if (is_parsed)
    is_parsed = ok(ws_array_full(
        &WS_DESC(ws_array_desc_t, .device = ws_array_device(array_of(like))), value, out_array));
  Py_XDECREF(held);
  return is_parsed;
}

// Any of the objects may be NULL.
static PyObject* reduce_some(ws_reduce_op_t op, PyObject* array, const ws_reduce_desc_t* desc,
                             bool skips_nan, PyObject* where, PyObject* initial, PyObject* mean) {
  ws_value_t first;
  ws_subset_desc_t chosen =
      WS_DESC(ws_subset_desc_t, .initial = initial ? &first : NULL, .skips_nan = skips_nan);
  ws_array_t* result = NULL;
  const bool is_done = (!initial || parse_operand(initial, &first)) &&
                       parse_beside(where == Py_True ? NULL : where, array, &chosen.where) &&
                       parse_beside(mean, array, &chosen.mean) &&
                       ok(ws_reduce_some(op, array_of(array), desc, &chosen, &result));
  ws_array_release(chosen.where);
  ws_array_release(chosen.mean);
  return is_done ? from_result(result) : NULL;
}

static PyObject* store(PyObject* result, PyObject* out) {
  if (!result || !out) return result;
  PyObject* stored =
      call_package("warpsmith._base.checks", "stored", (PyObject*[]){result, out}, 2, NULL);
  Py_DECREF(result);
  return stored;
}

// `self` is the Array of a method, or the module.
static PyObject* reduce(ws_reduce_op_t op, const char* name, const signature_t* signature,
                        bool skips_nan, PyObject* self, PyObject* const* arguments,
                        Py_ssize_t count, PyObject* keywords) {
  PyObject* given[MAX_PARAMETERS] = {NULL};
  self = parse_array_call(name, self, arguments, count, keywords, signature->names,
                          signature->positional, given);
  if (!self) return NULL;
  PyObject *axis = given[0], *out = given[signature->out];
  if (axis && (op == WS_REDUCE_ARGMIN || op == WS_REDUCE_ARGMAX) && !PyIndex_Check(axis))
    return PyErr_Format(PyExc_TypeError, "the axis of %s must be an integer or None, not %s", name,
                        Py_TYPE(axis)->tp_name);
  integers_t axes;
  ws_reduce_desc_t desc;
  if (!parse_reduce_options(axis, given[signature->keepdims], out, &axes, &desc) ||
      (signature->dtype && given[signature->dtype] &&
       !parse_dtype(given[signature->dtype], &desc.dtype)) ||
      (signature->ddof &&
       !parse_correction(given[signature->ddof], given[signature->correction], &desc.correction)))
    return NULL;
#define GIVEN(name) (signature->name ? given[signature->name] : NULL)
  if (skips_nan || GIVEN(initial) || GIVEN(mean) || (GIVEN(where) && GIVEN(where) != Py_True))
    return store(reduce_some(op, self, &desc, skips_nan, GIVEN(where), GIVEN(initial), GIVEN(mean)),
                 out);
  ws_array_t* result;
  if (!out) return made_result(ws_reduce(op, array_of(self), &desc, &result), &result);
  return ok(ws_reduce_into(op, array_of(self), &desc, array_of(out))) ? Py_NewRef(out) : NULL;
}

#define METHODS(X)         \
  X(sum, SUM, total)       \
  X(prod, PROD, total)     \
  X(min, MIN, extreme)     \
  X(max, MAX, extreme)     \
  X(argmin, ARGMIN, plain) \
  X(argmax, ARGMAX, plain) \
  X(any, ANY, truth)       \
  X(all, ALL, truth)       \
  X(mean, MEAN, average)   \
  X(var, VAR, spread)      \
  X(std, STD, spread)
#define FUNCTIONS(X) METHODS(X) X(count_nonzero, COUNT_NONZERO, plain)

#define SKIPPING(X)           \
  X(nansum, SUM, total)       \
  X(nanprod, PROD, total)     \
  X(nanmin, MIN, extreme)     \
  X(nanmax, MAX, extreme)     \
  X(nanargmin, ARGMIN, plain) \
  X(nanargmax, ARGMAX, plain) \
  X(nanmean, MEAN, average)   \
  X(nanvar, VAR, spread)      \
  X(nanstd, STD, spread)

#define DEFINE(name, op, signature, skips_nan)                                                 \
  static PyObject* reduce_##name(PyObject* self, PyObject* const* arguments, Py_ssize_t count, \
                                 PyObject* keywords) {                                         \
    return reduce(WS_REDUCE_##op, #name, &(signature), skips_nan, self, arguments, count,      \
                  keywords);                                                                   \
  }
#define DEFINE_PLAIN(name, op, signature) DEFINE(name, op, signature, false)
#define DEFINE_SKIPPING(name, op, signature) DEFINE(name, op, signature, true)
FUNCTIONS(DEFINE_PLAIN)
SKIPPING(DEFINE_SKIPPING)

#define ENTRY(name, op, signature) \
  METHOD(#name, reduce_##name, METH_FASTCALL | METH_KEYWORDS, NULL),

bool reduce_init(PyObject* module) {
  static PyMethodDef functions[] = {FUNCTIONS(ENTRY) SKIPPING(ENTRY){0}};
  static PyMethodDef methods[] = {METHODS(ENTRY){0}};
  return add_functions_and_methods(module, functions, methods);
}
