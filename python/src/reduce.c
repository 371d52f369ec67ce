// The built-in reductions, as functions and as methods of Array.
#include "reduce.h"

#include "stand_in.h"

enum { MAX_PARAMETERS = 6 };

// A function's parameters after the array, in NumPy's order. Axis is the first.
typedef struct signature_t {
  const char* names[MAX_PARAMETERS + 1];
  int positional;
  int dtype, out, ddof, keepdims, correction;  // positions; 0 where there is none
} signature_t;

static const signature_t plain = {{"axis", "out", "keepdims"}, 3, .out = 1, .keepdims = 2};
static const signature_t typed = {
    {"axis", "dtype", "out", "keepdims"}, 4, .dtype = 1, .out = 2, .keepdims = 3};
static const signature_t spread = {{"axis", "dtype", "out", "ddof", "keepdims", "correction"},
                                   5,
                                   .dtype = 1,
                                   .out = 2,
                                   .ddof = 3,
                                   .keepdims = 4,
                                   .correction = 5};
#define TEXT_plain "axis=None, out=None, keepdims=False"
#define TEXT_typed "axis=None, dtype=None, out=None, keepdims=False"
#define TEXT_spread "axis=None, dtype=None, out=None, ddof=0, keepdims=False, *, correction=None"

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

// `self` is the Array of a method, or the module.
static PyObject* reduce(ws_reduce_op_t op, const signature_t* signature, PyObject* self,
                        PyObject* const* arguments, Py_ssize_t count, PyObject* keywords) {
  const char* name = ws_reduce_op_name(op);
  if (!is_array(self)) {
    PyObject* stand_in = find_stand_in(arguments, count, keywords);
    if (stand_in) return call_stand_in(stand_in, name, arguments, count, keywords);
    if (!count || !is_array(arguments[0]))
      return PyErr_Format(PyExc_TypeError,
                          "%s needs a warpsmith.Array, but got %s; make one with asarray", name,
                          count ? Py_TYPE(arguments[0])->tp_name : "no positional argument");
    self = *arguments++;
    count--;
  }
  if (count > signature->positional)
    return PyErr_Format(PyExc_TypeError,
                        "%s takes at most %d positional arguments after the array, but got %zd",
                        name, signature->positional, count);
  PyObject* given[MAX_PARAMETERS] = {NULL};
  for (Py_ssize_t i = 0; i < count; i++) given[i] = arguments[i] == Py_None ? NULL : arguments[i];
  if (!parse_keywords(name, arguments + count, keywords, signature->names, given)) return NULL;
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
  ws_array_t* result;
  if (!out) return made_array(ws_reduce(op, array_of(self), &desc, &result), &result);
  return ok(ws_reduce_into(op, array_of(self), &desc, array_of(out))) ? Py_NewRef(out) : NULL;
}

#define METHODS(X)                                                                          \
  X(sum, SUM, typed, "The sum over the axes.")                                              \
  X(prod, PROD, typed, "The product over the axes.")                                        \
  X(min, MIN, plain, "The least element over the axes, or NaN if there is one.")            \
  X(max, MAX, plain, "The greatest element over the axes, or NaN if there is one.")         \
  X(argmin, ARGMIN, plain, "The index of the first least element, or of the first NaN.")    \
  X(argmax, ARGMAX, plain, "The index of the first greatest element, or of the first NaN.") \
  X(any, ANY, plain, "Whether any element over the axes is true.")                          \
  X(all, ALL, plain, "Whether every element over the axes is true.")                        \
  X(mean, MEAN, typed, "The mean over the axes.")                                           \
  X(var, VAR, spread, "The variance over the axes.")                                        \
  X(std, STD, spread, "The standard deviation over the axes.")
#define FUNCTIONS(X) \
  METHODS(X) X(count_nonzero, COUNT_NONZERO, plain, "How many elements over the axes are not zero.")

#define DEFINE(name, op, signature, doc)                                                       \
  static PyObject* reduce_##name(PyObject* self, PyObject* const* arguments, Py_ssize_t count, \
                                 PyObject* keywords) {                                         \
    return reduce(WS_REDUCE_##op, &(signature), self, arguments, count, keywords);             \
  }
FUNCTIONS(DEFINE)

#define ENTRY(name, first, parameters, doc)                   \
  METHOD(#name, reduce_##name, METH_FASTCALL | METH_KEYWORDS, \
         #name "(" first ", /, " parameters ")\n--\n\n" doc),
#define FUNCTION_ENTRY(name, op, signature, doc) ENTRY(name, "x", TEXT_##signature, doc)
#define METHOD_ENTRY(name, op, signature, doc) ENTRY(name, "$self", TEXT_##signature, doc)

bool reduce_init(PyObject* module) {
  static PyMethodDef functions[] = {FUNCTIONS(FUNCTION_ENTRY){0}};
  static PyMethodDef methods[] = {METHODS(METHOD_ENTRY){0}};
  bool is_ready = PyModule_AddFunctions(module, functions) == 0;
  for (PyMethodDef* method = methods; is_ready && method->ml_name; method++) {
    PyObject* descriptor = PyDescr_NewMethod(&array_type, method);
    is_ready =
        descriptor && PyDict_SetItemString(array_type.tp_dict, method->ml_name, descriptor) == 0;
    Py_XDECREF(descriptor);
  }
  PyType_Modified(&array_type);
  return is_ready;
}
