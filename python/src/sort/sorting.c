// sort, argsort, sort_by_key and lexsort.
#include "sort/sorting.h"

#include "namespace.h"
#include "records/records.h"

int parse_device_array(PyObject* object, void* out_array) {
  if (is_array(object))
    *(ws_array_t**)out_array = array_of(object);
  else
    PyErr_Format(PyExc_TypeError, "expected a warpsmith.Array, but got %s; make one with asarray",
                 Py_TYPE(object)->tp_name);
  return is_array(object);
}

PyObject* tuple_of_arrays(size_t count, ws_array_t* const* arrays) {
  Py_ssize_t size = 0;
  for (size_t i = 0; i < count; i++) size += arrays[i] != NULL;
  PyObject* tuple = PyTuple_New(size);
  size = 0;
  for (size_t i = 0; i < count; i++) {
    if (!arrays[i]) continue;
    if (!tuple) {
      ws_array_release(arrays[i]);
      continue;
    }
    PyObject* item = from_array(arrays[i]);
    if (item)
      PyTuple_SET_ITEM(tuple, size++, item);
    else
      Py_CLEAR(tuple);
  }
  return tuple;
}

typedef struct options_t {
  bool flattens;
  int64_t axis;
  ws_sort_desc_t desc;
  PyObject* order;  // borrowed
} options_t;

// Every sort is stable, so `kind` and `stable` are only checked.
static bool parse_options(const char* format, PyObject* arguments, PyObject* keywords,
                          options_t* out_options) {
  PyObject *axis = NULL, *order = Py_None, *stable = Py_None;
  const char* kind = NULL;
  int descends = 0;
  if (!PyArg_ParseTupleAndKeywords(arguments, keywords, format,
                                   KEYWORDS("axis", "kind", "order", "descending", "stable"), &axis,
                                   &kind, &order, &descends, &stable))
    return false;
  if (kind && !(*kind && strchr("qQmMhHsS", *kind))) {
    PyErr_Format(PyExc_ValueError,
                 "kind must be 'quicksort', 'mergesort', 'heapsort' or 'stable', not '%s'", kind);
    return false;
  }
  *out_options =
      (options_t){axis == Py_None, -1, WS_DESC(ws_sort_desc_t, .descending = descends), order};
  if (axis && axis != Py_None) out_options->axis = PyNumber_AsSsize_t(axis, PyExc_OverflowError);
  return !PyErr_Occurred();
}

static bool is_by_fields(const ws_array_t* array, const options_t* options) {
  return options->order != Py_None || holds_records(array);
}

static PyObject* sort_records(ws_array_t* array, const options_t* options, bool gives_indices) {
  ws_array_retain(array);
  PyObject* given = Py_BuildValue("NLOOO", from_array(array), (long long)options->axis,
                                  options->order, options->desc.descending ? Py_True : Py_False,
                                  gives_indices ? Py_True : Py_False);
  PyObject* result = given ? call_package("warpsmith._sort.fields", "sort_records",
                                          PySequence_Fast_ITEMS(given), 5, NULL)
                           : NULL;
  Py_XDECREF(given);
  return result;
}

static PyObject* sort_copy(ws_array_t* array, PyObject* arguments, PyObject* keywords,
                           bool gives_indices) {
  options_t options;
  if (!parse_options(gives_indices ? "|OzO$pO:argsort" : "|OzO$pO:sort", arguments, keywords,
                     &options))
    return NULL;
  ws_array_t *flat = NULL, *result;
  if ((options.flattens || (gives_indices && !ws_array_ndim(array))) &&
      !ok(ws_array_reshape(array, 1, (int64_t[]){ws_array_size(array)}, WS_ROW_MAJOR,
                           WS_COPY_IF_NEEDED, &flat)))
    return NULL;
  PyObject* made = is_by_fields(array, &options)
                       ? sort_records(flat ? flat : array, &options, gives_indices)
                       : made_array((gives_indices ? ws_argsort : ws_sort)(
                                        flat ? flat : array, options.axis, &options.desc, &result),
                                    &result);
  ws_array_release(flat);
  return made;
}

static PyObject* sort_first_argument(PyObject* arguments, PyObject* keywords, bool gives_indices) {
  ws_array_t* array = NULL;
  if (!PyTuple_GET_SIZE(arguments))
    return PyErr_Format(PyExc_TypeError, "%s needs an array as its first positional argument",
                        gives_indices ? "argsort" : "sort");
  if (!parse_device_array(PyTuple_GET_ITEM(arguments, 0), &array)) return NULL;
  PyObject* rest = PyTuple_GetSlice(arguments, 1, PY_SSIZE_T_MAX);
  PyObject* result = rest ? sort_copy(array, rest, keywords, gives_indices) : NULL;
  Py_XDECREF(rest);
  return result;
}

static PyObject* sort(PyObject* module, PyObject* arguments, PyObject* keywords) {
  return sort_first_argument(arguments, keywords, false);
}

static PyObject* argsort(PyObject* module, PyObject* arguments, PyObject* keywords) {
  return sort_first_argument(arguments, keywords, true);
}

static PyObject* argsort_method(PyObject* self, PyObject* arguments, PyObject* keywords) {
  return sort_copy(array_of(self), arguments, keywords, true);
}

static PyObject* sort_method(PyObject* self, PyObject* arguments, PyObject* keywords) {
  options_t options;
  if (!parse_options("|OzO$pO:sort", arguments, keywords, &options)) return NULL;
  if (options.flattens)
    return PyErr_Format(PyExc_TypeError,
                        "a sort in place needs an integer axis; use sort(x, axis=None)");
  if (!is_by_fields(array_of(self), &options))
    return none_if_ok(ws_sort_in_place(array_of(self), options.axis, &options.desc));
  PyObject* sorted = sort_records(array_of(self), &options, false);
  const bool is_done =
      sorted && ok(ws_array_assign(array_of(self), ws_value_array(array_of(sorted))));
  Py_XDECREF(sorted);
  return is_done ? Py_NewRef(Py_None) : NULL;
}

// The tuple's arrays, followed by room for as many more. Free it with PyMem_Free.
ws_array_t** arrays_in(PyObject* tuple) {
  const Py_ssize_t count = PyTuple_GET_SIZE(tuple);
  ws_array_t** arrays = PyMem_Calloc(2 * (size_t)count + 1, sizeof *arrays);
  if (!arrays) PyErr_NoMemory();
  for (Py_ssize_t i = 0; arrays && i < count; i++) {
    if (parse_device_array(PyTuple_GET_ITEM(tuple, i), &arrays[i])) continue;
    PyMem_Free(arrays);
    arrays = NULL;
  }
  return arrays;
}

static PyObject* sort_by_key(PyObject* module, PyObject* arguments, PyObject* keywords) {
  const size_t count = (size_t)PyTuple_GET_SIZE(arguments);
  if (!count) return PyErr_Format(PyExc_TypeError, "sort_by_key needs an array of keys");
  int descends = 0;
  PyObject* nothing = PyTuple_New(0);
  const bool is_parsed =
      nothing && PyArg_ParseTupleAndKeywords(nothing, keywords, "|$p:sort_by_key",
                                             KEYWORDS("descending"), &descends);
  Py_XDECREF(nothing);
  ws_array_t** arrays = is_parsed ? arrays_in(arguments) : NULL;
  if (!arrays) return NULL;
  ws_array_t** sorted = arrays + count;
  const ws_status_t status =
      ws_sort_by_key(arrays[0], count - 1, arrays + 1,
                     &WS_DESC(ws_sort_desc_t, .descending = descends), sorted, sorted + 1);
  PyObject* result = ok(status) ? tuple_of_arrays(count, sorted) : NULL;
  PyMem_Free(arrays);
  return result;
}

static PyObject* lexsort(PyObject* module, PyObject* arguments, PyObject* keywords) {
  PyObject* keys;
  long long axis = -1;
  int descends = 0;
  if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "O|L$p:lexsort",
                                   KEYWORDS("keys", "axis", "descending"), &keys, &axis, &descends))
    return NULL;
  PyObject *tuple = PySequence_Tuple(keys), *result = NULL;
  ws_array_t **arrays = tuple ? arrays_in(tuple) : NULL, *indices;
  if (arrays)
    result = made_array(ws_lexsort((size_t)PyTuple_GET_SIZE(tuple), arrays, axis,
                                   &WS_DESC(ws_sort_desc_t, .descending = descends), &indices),
                        &indices);
  PyMem_Free(arrays);
  Py_XDECREF(tuple);
  return result;
}

static PyObject* select_ranks(PyObject* module, PyObject* arguments) {
  ws_array_t *array, *result;
  integers_t ranks;
  if (!PyArg_ParseTuple(arguments, "O&O&", parse_device_array, &array, parse_integers, &ranks))
    return NULL;
  return made_array(ws_select_ranks(array, (size_t)ranks.count, ranks.items, &result), &result);
}

static PyObject* partition(PyObject* module, PyObject* arguments) {
  ws_array_t *array, *result;
  integers_t ranks;
  int gives_positions;
  if (!PyArg_ParseTuple(arguments, "O&O&p", parse_device_array, &array, parse_integers, &ranks,
                        &gives_positions))
    return NULL;
  return made_array((gives_positions ? ws_argpartition : ws_partition)(array, (size_t)ranks.count,
                                                                       ranks.items, &result),
                    &result);
}

#define FLAGS (METH_VARARGS | METH_KEYWORDS)

bool sorting_init(PyObject* module) {
  static PyMethodDef functions[] = {METHOD("sort", sort, FLAGS, NULL),
                                    METHOD("argsort", argsort, FLAGS, NULL),
                                    METHOD("sort_by_key", sort_by_key, FLAGS, NULL),
                                    METHOD("select_ranks", select_ranks, METH_VARARGS, NULL),
                                    METHOD("partition", partition, METH_VARARGS, NULL),
                                    METHOD("lexsort", lexsort, FLAGS, NULL),
                                    {0}};
  static PyMethodDef methods[] = {METHOD("sort", sort_method, FLAGS, NULL),
                                  METHOD("argsort", argsort_method, FLAGS, NULL),
                                  {0}};
  return add_functions_and_methods(module, functions, methods) && searching_init(module);
}
