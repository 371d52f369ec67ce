// The functions that pick elements by position, and their methods.
#include "index/indexing.h"

#define NAMES(...) ((const char*[]){__VA_ARGS__, NULL})

int parse_axis(PyObject* object, void* out_axis) {
  axis_t* axis = out_axis;
  axis->pointer = object && object != Py_None ? &axis->value : NULL;
  axis->value = axis->pointer ? PyNumber_AsSsize_t(object, PyExc_OverflowError) : 0;
  return axis->value != -1 || !PyErr_Occurred();
}

bool check_optional_array(const char* name, PyObject* object) {
  if (!object || is_array(object)) return true;
  PyErr_Format(PyExc_TypeError, "%s must be a warpsmith.Array, not %s; make one with asarray", name,
               Py_TYPE(object)->tp_name);
  return false;
}

static bool require(const char* function, const char* name, const PyObject* object) {
  if (!object) PyErr_Format(PyExc_TypeError, "%s needs the argument '%s'", function, name);
  return object != NULL;
}

static bool parse_bounds(PyObject* mode, ws_bounds_t* out_bounds) {
  static const char* const words[] = {
      [WS_BOUNDS_RAISE] = "raise", [WS_BOUNDS_WRAP] = "wrap", [WS_BOUNDS_CLIP] = "clip"};
  for (int bounds = 0; bounds <= WS_BOUNDS_CLIP; bounds++) {
    *out_bounds = (ws_bounds_t)bounds;
    if (!mode || (PyUnicode_Check(mode) && !PyUnicode_CompareWithASCIIString(mode, words[bounds])))
      return true;
  }
  PyErr_Format(PyExc_ValueError, "mode must be 'raise', 'wrap' or 'clip', not %R", mode);
  return false;
}

// Takes over `result`.
static PyObject* copy_out(PyObject* out, ws_array_t* result) {
  PyObject* shape = from_integers(ws_array_ndim(result), ws_array_shape(result));
  PyObject* own = from_integers(ws_array_ndim(array_of(out)), ws_array_shape(array_of(out)));
  const int fits = shape && own ? PyObject_RichCompareBool(shape, own, Py_EQ) : -1;
  if (!fits)
    PyErr_Format(PyExc_ValueError, "take: the output has shape %R, but the result has shape %R",
                 own, shape);
  const bool is_done = fits > 0 && ok(ws_array_assign(array_of(out), ws_value_array(result)));
  Py_XDECREF(own);
  Py_XDECREF(shape);
  ws_array_release(result);
  return is_done ? Py_NewRef(out) : NULL;
}

static PyObject* take(PyObject* self, PyObject* const* arguments, Py_ssize_t count,
                      PyObject* keywords) {
  enum { INDICES, AXIS, OUT, MODE, COUNT };
  PyObject *given[COUNT] = {NULL}, *positions;
  axis_t axis;
  ws_bounds_t bounds;
  if (!(self = parse_array_call("take", self, arguments, count, keywords,
                                NAMES("indices", "axis", "out", "mode"), COUNT, given)) ||
      !require("take", "indices", given[INDICES]) || !parse_axis(given[AXIS], &axis) ||
      !check_optional_array("out", given[OUT]) || !parse_bounds(given[MODE], &bounds) ||
      !(positions = to_index_array(given[INDICES], self)))
    return NULL;
  ws_array_t* result;
  const bool is_done =
      ok(ws_take(array_of(self), array_of(positions), axis.pointer, bounds, &result));
  Py_DECREF(positions);
  if (!is_done) return NULL;
  return given[OUT] ? copy_out(given[OUT], result) : from_result(result);
}

// Both default to the last axis, so None differs from no argument.
static PyObject* take_along_axis(PyObject* module, PyObject* arguments, PyObject* keywords) {
  PyObject *array, *indices, *mode = NULL, *positions;
  axis_t axis = {-1, &axis.value};
  ws_bounds_t bounds;
  if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "O!O|O&$O:take_along_axis",
                                   KEYWORDS("", "indices", "axis", "mode"), &array_type, &array,
                                   &indices, parse_axis, &axis, &mode) ||
      !parse_bounds(mode, &bounds) || !(positions = to_index_array(indices, array)))
    return NULL;
  ws_array_t* result;
  const bool is_done =
      ok(ws_take_along_axis(array_of(array), array_of(positions), axis.pointer, bounds, &result));
  Py_DECREF(positions);
  return is_done ? from_array(result) : NULL;
}

static PyObject* put_along_axis(PyObject* module, PyObject* arguments, PyObject* keywords) {
  PyObject *array, *indices, *values, *mode = NULL, *positions, *keep = NULL;
  axis_t axis = {-1, &axis.value};
  ws_bounds_t bounds;
  if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "O!OO|O&$O:put_along_axis",
                                   KEYWORDS("arr", "indices", "values", "axis", "mode"),
                                   &array_type, &array, &indices, &values, parse_axis, &axis,
                                   &mode) ||
      !parse_bounds(mode, &bounds) || !(positions = to_index_array(indices, array)))
    return NULL;
  ws_value_t source;
  const bool is_done =
      parse_source(values, array, &source, &keep) &&
      ok(ws_put_along_axis(array_of(array), array_of(positions), source, axis.pointer, bounds));
  Py_XDECREF(keep);
  Py_DECREF(positions);
  return is_done ? Py_NewRef(Py_None) : NULL;
}

static PyObject* repeat(PyObject* self, PyObject* const* arguments, Py_ssize_t count,
                        PyObject* keywords) {
  enum { REPEATS, AXIS, COUNT };
  PyObject *given[COUNT] = {NULL}, *keep = NULL;
  axis_t axis;
  if (!(self = parse_array_call("repeat", self, arguments, count, keywords,
                                NAMES("repeats", "axis"), COUNT, given)) ||
      !require("repeat", "repeats", given[REPEATS]) || !parse_axis(given[AXIS], &axis))
    return NULL;
  ws_value_t counts;
  const int found = try_operand(given[REPEATS], &counts);
  if (found < 0 || (!found && !(keep = to_index_array(given[REPEATS], self)))) return NULL;
  if (keep) counts = ws_value_array(array_of(keep));
  ws_array_t* result;
  const bool is_done = ok(ws_repeat(array_of(self), counts, axis.pointer, &result));
  Py_XDECREF(keep);
  return is_done ? from_array(result) : NULL;
}

static ws_array_t* only_array(const char* function, PyObject* self, PyObject* argument) {
  PyObject* none[1];
  self = parse_array_call(function, self, &argument, argument != NULL, NULL, NAMES(NULL), 0, none);
  return self ? array_of(self) : NULL;
}

static PyObject* nonzero(PyObject* self, PyObject* argument) {
  ws_array_t *array = only_array("nonzero", self, argument), *columns[WS_MAX_RANK];
  if (!array || !ok(ws_nonzero(array, columns))) return NULL;
  PyObject* tuple = PyTuple_New(ws_array_ndim(array));
  for (int axis = 0; axis < ws_array_ndim(array); axis++) {
    PyObject* column = from_array(columns[axis]);
    if (tuple)
      PyTuple_SET_ITEM(tuple, axis, column);
    else
      Py_XDECREF(column);
    if (!column) Py_CLEAR(tuple);
  }
  return tuple;
}

static PyObject* flatnonzero(PyObject* module, PyObject* argument) {
  ws_array_t *array = only_array("flatnonzero", module, argument), *result;
  return array ? made_array(ws_flatnonzero(array, &result), &result) : NULL;
}

static PyObject* argwhere(PyObject* module, PyObject* argument) {
  ws_array_t *array = only_array("argwhere", module, argument), *result;
  return array ? made_array(ws_argwhere(array, &result), &result) : NULL;
}

static PyObject* combine_at(PyObject* module, PyObject* arguments) {
  const char* name;
  PyObject *array, *positions, *values;
  ws_op_t op;
  if (!PyArg_ParseTuple(arguments, "sO!O!O!", &name, &array_type, &array, &array_type, &positions,
                        &array_type, &values) ||
      !ok(ws_op_find(name, &op)))
    return NULL;
  return none_if_ok(ws_combine_at(op, array_of(array), array_of(positions), array_of(values)));
}

static PyObject* reduce_at(PyObject* module, PyObject* arguments) {
  const char* name;
  PyObject *array, *starts;
  long long axis;
  const ws_dtype_t* dtype;
  ws_op_t op;
  ws_array_t* result;
  if (!PyArg_ParseTuple(arguments, "sO!O!LO&", &name, &array_type, &array, &array_type, &starts,
                        &axis, parse_dtype, &dtype) ||
      !ok(ws_op_find(name, &op)))
    return NULL;
  return made_array(ws_reduce_at(op, array_of(array), array_of(starts), axis, dtype, &result),
                    &result);
}

#define SHARED_ENTRIES(nonzero_flags)                                \
  METHOD("take", take, METH_FASTCALL | METH_KEYWORDS, NULL),         \
      METHOD("repeat", repeat, METH_FASTCALL | METH_KEYWORDS, NULL), \
      METHOD("nonzero", nonzero, nonzero_flags, NULL)

bool indexing_init(PyObject* module) {
  static PyMethodDef functions[] = {
      SHARED_ENTRIES(METH_O),
      METHOD("take_along_axis", take_along_axis, METH_VARARGS | METH_KEYWORDS, NULL),
      METHOD("put_along_axis", put_along_axis, METH_VARARGS | METH_KEYWORDS, NULL),
      METHOD("combine_at", combine_at, METH_VARARGS, NULL),
      METHOD("reduce_at", reduce_at, METH_VARARGS, NULL),
      METHOD("flatnonzero", flatnonzero, METH_O, NULL),
      METHOD("argwhere", argwhere, METH_O, NULL),
      {0}};
  static PyMethodDef methods[] = {SHARED_ENTRIES(METH_NOARGS), {0}};
  return add_functions_and_methods(module, functions, methods);
}
