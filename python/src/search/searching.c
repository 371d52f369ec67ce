// searchsorted, isin, unique, bincount and histogram.
#include "basics/basics.h"
#include "sort/sorting.h"

static int parse_optional_array(PyObject* object, void* out_array) {
  return object == Py_None || parse_device_array(object, out_array);
}

static PyObject* search(PyObject* sorted, PyObject* values, const char* side, ws_array_t* sorter) {
  const ws_search_desc_t desc =
      WS_DESC(ws_search_desc_t, .right = !strcmp(side, "right"), .sorter = sorter);
  if (!desc.right && strcmp(side, "left") != 0)
    return PyErr_Format(PyExc_ValueError, "side must be 'left' or 'right', not '%s'", side);
  ws_array_t *array = NULL, *positions;
  ws_value_t sought;
  PyObject *held = upload_if_host(values, sorted), *result = NULL;
  if (held && parse_device_array(sorted, &array) && parse_operand(held, &sought))
    result = made_result(ws_searchsorted(array, sought, &desc, &positions), &positions);
  Py_XDECREF(held);
  return result;
}

static PyObject* searchsorted(PyObject* module, PyObject* arguments, PyObject* keywords) {
  PyObject *sorted, *values;
  const char* side = "left";
  ws_array_t* sorter = NULL;
  if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "OO|sO&:searchsorted",
                                   KEYWORDS("", "", "side", "sorter"), &sorted, &values, &side,
                                   parse_optional_array, &sorter))
    return NULL;
  return search(sorted, values, side, sorter);
}

static PyObject* searchsorted_method(PyObject* self, PyObject* arguments, PyObject* keywords) {
  PyObject* values;
  const char* side = "left";
  ws_array_t* sorter = NULL;
  if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "O|sO&:searchsorted",
                                   KEYWORDS("v", "side", "sorter"), &values, &side,
                                   parse_optional_array, &sorter))
    return NULL;
  return search(self, values, side, sorter);
}

// `assume_unique` and `kind` only choose among NumPy's methods.
static PyObject* isin(PyObject* module, PyObject* arguments, PyObject* keywords) {
  PyObject *first, *second, *result = NULL;
  int assumes_unique = 0, inverts = 0;
  const char* kind = NULL;
  if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "OO|pp$z:isin",
                                   KEYWORDS("", "", "assume_unique", "invert", "kind"), &first,
                                   &second, &assumes_unique, &inverts, &kind))
    return NULL;
  if (kind && strcmp(kind, "sort") != 0 && strcmp(kind, "table") != 0)
    return PyErr_Format(PyExc_ValueError, "kind must be 'sort', 'table' or None, not '%s'", kind);
  ws_value_t values, members;
  ws_array_t* found;
  PyObject* held_values = upload_if_host(first, second);
  PyObject* held_members = held_values ? upload_if_host(second, first) : NULL;
  if (held_members && parse_operand(held_values, &values) && parse_operand(held_members, &members))
    result = made_array(ws_isin(values, members, inverts, &found), &found);
  Py_XDECREF(held_members);
  Py_XDECREF(held_values);
  return result;
}

static PyObject* unique(PyObject* module, PyObject* arguments, PyObject* keywords) {
  ws_array_t *array, *found[4] = {NULL};
  int wants_indices = 0, wants_inverse = 0, wants_counts = 0, equal_nan = 1, is_sorted = 1;
  PyObject* axis = Py_None;
  if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "O&|pppO$pp:unique",
                                   KEYWORDS("", "return_index", "return_inverse", "return_counts",
                                            "axis", "equal_nan", "sorted"),
                                   parse_device_array, &array, &wants_indices, &wants_inverse,
                                   &wants_counts, &axis, &equal_nan, &is_sorted))
    return NULL;
  const int64_t along = axis == Py_None ? 0 : PyNumber_AsSsize_t(axis, PyExc_OverflowError);
  const ws_unique_desc_t desc =
      WS_DESC(ws_unique_desc_t, .axis = axis == Py_None ? NULL : &along, .equal_nan = equal_nan);
  if (PyErr_Occurred() ||
      !ok(ws_unique(array, &desc, &found[0], wants_indices ? &found[1] : NULL,
                    wants_inverse ? &found[2] : NULL, wants_counts ? &found[3] : NULL)))
    return NULL;
  return wants_indices || wants_inverse || wants_counts ? tuple_of_arrays(4, found)
                                                        : from_array(found[0]);
}

static PyObject* bincount(PyObject* module, PyObject* arguments, PyObject* keywords) {
  ws_array_t *array, *weights = NULL, *counts;
  long long min_length = 0;
  if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "O&|O&L:bincount",
                                   KEYWORDS("", "weights", "minlength"), parse_device_array, &array,
                                   parse_optional_array, &weights, &min_length))
    return NULL;
  return made_array(ws_bincount(array, weights, min_length, &counts), &counts);
}

// The tuple has the coordinates, and then their edges.
static PyObject* histogramdd(PyObject* module, PyObject* arguments) {
  PyObject* tuple;
  int is_even;
  ws_array_t *weights = NULL, **arrays, *sums;
  if (!PyArg_ParseTuple(arguments, "O!O&p", &PyTuple_Type, &tuple, parse_optional_array, &weights,
                        &is_even) ||
      !(arrays = arrays_in(tuple)))
    return NULL;
  const size_t count = (size_t)PyTuple_GET_SIZE(tuple) / 2;
  const ws_status_t status = ws_histogramdd(
      count, arrays, arrays + count,
      &WS_DESC(ws_histogramdd_desc_t, .weights = weights, .is_even = is_even), &sums);
  PyMem_Free(arrays);
  return made_array(status, &sums);
}

static bool parse_bins(PyObject* bins, ws_histogram_desc_t* desc) {
  if (is_array(bins) && ws_array_ndim(array_of(bins)))
    return parse_device_array(bins, &desc->edges);
  if (!PyIndex_Check(bins) || (is_host_array(bins) && !is_zero_dimensional(bins))) {
    PyErr_Format(PyExc_TypeError,
                 "bins must be a number of bins, or their edges as a list or a warpsmith.Array, "
                 "not %s",
                 Py_TYPE(bins)->tp_name);
    return false;
  }
  desc->bins = PyNumber_AsSsize_t(bins, PyExc_OverflowError);
  if (desc->bins < 1 && !PyErr_Occurred())
    PyErr_Format(PyExc_ValueError, "bins must be positive, not %R", bins);
  return !PyErr_Occurred();
}

static PyObject* histogram(PyObject* module, PyObject* arguments, PyObject* keywords) {
  PyObject *values, *bins = NULL, *range = Py_None, *result = NULL;
  ws_array_t *array = NULL, *found[2];
  int is_density = 0;
  double ends[2];
  ws_histogram_desc_t desc = WS_DESC(ws_histogram_desc_t, .bins = 0);
  if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "O|OOpO&:histogram",
                                   KEYWORDS("", "bins", "range", "density", "weights"), &values,
                                   &bins, &range, &is_density, parse_optional_array,
                                   &desc.weights) ||
      !parse_device_array(values, &array) ||
      (range != Py_None &&
       !PyArg_Parse(range, "(dd);range must be two numbers", &ends[0], &ends[1])))
    return NULL;
  desc.range = range == Py_None ? NULL : ends;
  desc.density = is_density;
  PyObject* held = bins ? upload_if_host(bins, values) : NULL;
  if ((!bins || (held && parse_bins(held, &desc))) &&
      ok(ws_histogram(array, &desc, &found[0], &found[1])))
    result = tuple_of_arrays(2, found);
  Py_XDECREF(held);
  return result;
}

#define FLAGS (METH_VARARGS | METH_KEYWORDS)

bool searching_init(PyObject* module) {
  static PyMethodDef functions[] = {METHOD("searchsorted", searchsorted, FLAGS, NULL),
                                    METHOD("isin", isin, FLAGS, NULL),
                                    METHOD("unique", unique, FLAGS, NULL),
                                    METHOD("bincount", bincount, FLAGS, NULL),
                                    METHOD("histogram", histogram, FLAGS, NULL),
                                    METHOD("histogramdd", histogramdd, METH_VARARGS, NULL),
                                    {0}};
  static PyMethodDef methods[] = {METHOD("searchsorted", searchsorted_method, FLAGS, NULL), {0}};
  return add_functions_and_methods(module, functions, methods);
}
