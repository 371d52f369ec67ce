// The module warpsmith._scipy: the kernels behind warpsmith.scipy.
#include <warpsmith/image.h>
#include <warpsmith/signal.h>
#include <warpsmith/sparse.h>

#include "sort/sorting.h"

static PyObject* csr_matmul(PyObject* module, PyObject* arguments) {
  ws_csr_t matrix = WS_DESC(ws_csr_t, .data = NULL);
  ws_array_t *dense, *result;
  long long longest;
  if (!PyArg_ParseTuple(arguments, "O&O&O&LO&", parse_device_array, &matrix.data,
                        parse_device_array, &matrix.indices, parse_device_array, &matrix.indptr,
                        &longest, parse_device_array, &dense))
    return NULL;
  matrix.longest_row = longest;
  return made_array(ws_csr_matmul(&matrix, dense, &result), &result);
}

static PyObject* csr_sum_rows(PyObject* module, PyObject* arguments) {
  ws_csr_t matrix = WS_DESC(ws_csr_t, .data = NULL);
  ws_array_t* result;
  if (!PyArg_ParseTuple(arguments, "O&O&", parse_device_array, &matrix.data, parse_device_array,
                        &matrix.indptr))
    return NULL;
  return made_array(ws_csr_sum_rows(&matrix, &result), &result);
}

static PyObject* csr_multiply(PyObject* module, PyObject* arguments) {
  ws_csr_t left = WS_DESC(ws_csr_t, .data = NULL), right = left;
  ws_array_t* parts[3];
  long long columns;
  if (!PyArg_ParseTuple(arguments, "O&O&O&O&O&O&L", parse_device_array, &left.data,
                        parse_device_array, &left.indices, parse_device_array, &left.indptr,
                        parse_device_array, &right.data, parse_device_array, &right.indices,
                        parse_device_array, &right.indptr, &columns) ||
      !ok(ws_csr_multiply(&left, &right, columns, parts)))
    return NULL;
  return parts[0] ? tuple_of_arrays(3, parts) : Py_NewRef(Py_None);
}

static bool has_one_for_each_axis(const integers_t* numbers, const ws_array_t* image) {
  if (numbers->count != ws_array_ndim(image))
    PyErr_Format(PyExc_ValueError, "got %d numbers for an image of %d axes", numbers->count,
                 ws_array_ndim(image));
  return numbers->count == ws_array_ndim(image);
}

typedef struct filter_t {
  ws_filter_desc_t desc;
  integers_t before, shape;
} filter_t;

// From Window.described, in warpsmith/scipy/ndimage/_window.py.
static bool parse_filter(PyObject* pass, const ws_array_t* image, filter_t* filter) {
  ws_filter_desc_t* desc = &filter->desc;
  int kind, boundary, adds_weights, is_full;
  long long rank;
  *desc = WS_DESC(ws_filter_desc_t, .before = filter->before.items, .shape = filter->shape.items);
  if (!PyArg_ParseTuple(pass, "iO&O&O&O&iddppL", &kind, parse_device_array, &desc->weights,
                        parse_integers, &filter->before, parse_integers, &filter->shape,
                        parse_dtype, &desc->dtype, &boundary, &desc->constant, &desc->divisor,
                        &adds_weights, &is_full, &rank))
    return false;
  desc->filter = (ws_window_op_t)kind;
  desc->boundary = (ws_boundary_t)boundary;
  desc->adds_weights = adds_weights;
  desc->is_full = is_full;
  desc->rank = rank;
  return has_one_for_each_axis(&filter->before, image) &&
         has_one_for_each_axis(&filter->shape, image);
}

static PyObject* filter(PyObject* module, PyObject* arguments) {
  ws_array_t *image, *result;
  PyObject* passes[2] = {NULL, NULL};
  filter_t first, second;
  if (!PyArg_ParseTuple(arguments, "O&O!|O!", parse_device_array, &image, &PyTuple_Type, &passes[0],
                        &PyTuple_Type, &passes[1]) ||
      !parse_filter(passes[0], image, &first) ||
      (passes[1] && !parse_filter(passes[1], image, &second)))
    return NULL;
  return made_array(passes[1] ? ws_image_filter_pair(image, &first.desc, &second.desc, &result)
                              : ws_image_filter(image, &first.desc, &result),
                    &result);
}

static PyObject* resample(PyObject* module, PyObject* arguments) {
  ws_resample_desc_t desc = WS_DESC(ws_resample_desc_t, .order = 0);
  ws_array_t *image, *where, *result;
  PyObject* extents;
  integers_t shape;
  int boundary;
  if (!PyArg_ParseTuple(arguments, "O&O&OIiO&id", parse_device_array, &image, parse_device_array,
                        &where, &extents, &desc.whole_axes, &desc.order, parse_dtype, &desc.dtype,
                        &boundary, &desc.constant))
    return NULL;
  if (extents == Py_None) {
    desc.coordinates = where;
  } else {
    if (!parse_integers(extents, &shape) || !has_one_for_each_axis(&shape, image)) return NULL;
    desc.transform = where;
    desc.shape = shape.items;
  }
  desc.boundary = (ws_boundary_t)boundary;
  return made_array(ws_image_resample(image, &desc, &result), &result);
}

static PyObject* label(PyObject* module, PyObject* arguments) {
  enum { MOST_LINKS = 6561 };  // for WS_IMAGE_MAX_RANK axes
  ws_array_t *image, *found[2];
  const char* flags;
  Py_ssize_t count;
  bool links[MOST_LINKS] = {false};
  if (!PyArg_ParseTuple(arguments, "O&y#", parse_device_array, &image, &flags, &count)) return NULL;
  for (Py_ssize_t i = 0; i < count && i < MOST_LINKS; i++) links[i] = flags[i] != 0;
  return ok(ws_image_label(image, links, &found[0], &found[1])) ? tuple_of_arrays(2, found) : NULL;
}

static PyObject* cascade(PyObject* module, PyObject* arguments) {
  ws_array_t *signal, *sections, *state, *found[2];
  return PyArg_ParseTuple(arguments, "O&O&O&", parse_device_array, &signal, parse_device_array,
                          &sections, parse_device_array, &state) &&
                 ok(ws_signal_filter(signal, sections, state, &found[0], &found[1]))
             ? tuple_of_arrays(2, found)
             : NULL;
}

bool scipy_init(void) {
  static PyMethodDef functions[] = {METHOD("csr_matmul", csr_matmul, METH_VARARGS, NULL),
                                    METHOD("csr_sum_rows", csr_sum_rows, METH_VARARGS, NULL),
                                    METHOD("csr_multiply", csr_multiply, METH_VARARGS, NULL),
                                    METHOD("filter", filter, METH_VARARGS, NULL),
                                    METHOD("resample", resample, METH_VARARGS, NULL),
                                    METHOD("label", label, METH_VARARGS, NULL),
                                    METHOD("cascade", cascade, METH_VARARGS, NULL),
                                    {0}};
  PyObject* module = PyImport_AddModule("warpsmith._scipy");
  return module && PyModule_AddFunctions(module, functions) == 0;
}
