// warpsmith._adapters.Indexed, which the replacements' elementwise, reduction and scan kernels are.
#include <warpsmith/indexed.h>

#include "compat/compat.h"

enum { MAX_PARAMETERS = 64 };

typedef struct indexed_object_t {
  PyObject ob_base;
  ws_indexed_t* indexed;
} indexed_object_t;

static bool parse_lists(PyObject* parameters, PyObject* options, ws_indexed_parameter_t* items,
                        const char** strings) {
  if (PyTuple_GET_SIZE(parameters) > MAX_PARAMETERS || PyTuple_GET_SIZE(options) > MAX_PARAMETERS) {
    PyErr_SetString(PyExc_ValueError, "a snippet cannot have that many parameters or options");
    return false;
  }
  for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(parameters); i++) {
    int is_pointer, is_const;
    if (!PyArg_Parse(PyTuple_GET_ITEM(parameters, i), "(sO&spp)", &items[i].name, parse_dtype,
                     &items[i].dtype, &items[i].type, &is_pointer, &is_const))
      return false;
    items[i].is_pointer = is_pointer;
    items[i].is_const = is_const;
  }
  for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(options); i++)
    if (!PyArg_Parse(PyTuple_GET_ITEM(options, i), "s", &strings[i])) return false;
  return true;
}

static int indexed_init(PyObject* self, PyObject* arguments, PyObject* keywords) {
  ws_indexed_parameter_t items[MAX_PARAMETERS];
  const char* strings[MAX_PARAMETERS];
  ws_indexed_desc_t desc = {sizeof desc, .parameters = items, .options = strings};
  PyObject *parameters, *options;
  ws_indexed_t** indexed = &((indexed_object_t*)self)->indexed;
  if (*indexed) return PyErr_SetString(PyExc_TypeError, "a kernel is made only once"), -1;
  if (!PyArg_ParseTupleAndKeywords(
          arguments, keywords, "O!sO!|$zzzzO&zz:Indexed",
          KEYWORDS("parameters", "body", "options", "preamble", "name", "index_type", "result_type",
                   "result_dtype", "combine", "identity"),
          &PyTuple_Type, &parameters, &desc.body, &PyTuple_Type, &options, &desc.preamble,
          &desc.name, &desc.index_type, &desc.result_type, parse_dtype, &desc.result_dtype,
          &desc.combine, &desc.identity) ||
      !parse_lists(parameters, options, items, strings))
    return -1;
  desc.parameter_count = (size_t)PyTuple_GET_SIZE(parameters);
  desc.option_count = (size_t)PyTuple_GET_SIZE(options);
  return ok(ws_indexed_create(&desc, indexed)) ? 0 : -1;
}

static void indexed_dealloc(PyObject* self) {
  ws_indexed_release(((indexed_object_t*)self)->indexed);
  Py_TYPE(self)->tp_free(self);
}

typedef struct request_t {
  ws_index_range_t given_range;
  const ws_index_range_t* range;
  PyObject *destination, *segments;  // may be NULL
  int exclusive;
  bool is_scan;
} request_t;

static int parse_range(PyObject* object, void* out_request) {
  request_t* request = out_request;
  if (object == Py_None) return true;
  long long start, stop, step;
  if (!PyArg_Parse(object, "(LLL)", &start, &stop, &step)) return false;
  request->given_range = (ws_index_range_t){start, stop, step};
  request->range = &request->given_range;
  return true;
}

static PyObject* call(PyObject* self, PyObject* arguments, const request_t* request) {
  ws_indexed_t* indexed = ((indexed_object_t*)self)->indexed;
  const size_t count = (size_t)PyTuple_GET_SIZE(arguments);
  if (count > MAX_PARAMETERS)
    return PyErr_Format(PyExc_TypeError, "%zu arguments are too many", count);
  ws_value_t values[MAX_PARAMETERS];
  PyObject *keep = NULL, *result = NULL;
  if (parse_held_arguments(&PyTuple_GET_ITEM(arguments, 0), count, values, &keep)) {
    ws_array_t* destination = request->destination ? array_of(request->destination) : NULL;
    const bool has_segments = request->segments && is_array(request->segments);
    result = none_if_ok(
        request->is_scan
            ? ws_indexed_scan(indexed, request->range, count, values, request->exclusive,
                              has_segments ? array_of(request->segments) : NULL, destination)
        : destination ? ws_indexed_reduce(indexed, request->range, count, values, destination)
                      : ws_indexed_run(indexed, request->range, count, values));
  }
  release_held_arguments(values, count, keep);
  return result ? result : raise_translated(self);
}

static PyObject* indexed_run(PyObject* self, PyObject* all) {
  request_t request = {0};
  PyObject* arguments;
  return PyArg_ParseTuple(all, "O!O&", &PyTuple_Type, &arguments, parse_range, &request)
             ? call(self, arguments, &request)
             : NULL;
}

static PyObject* indexed_reduce(PyObject* self, PyObject* all) {
  request_t request = {0};
  PyObject* arguments;
  return PyArg_ParseTuple(all, "O!O&O!", &PyTuple_Type, &arguments, parse_range, &request,
                          &array_type, &request.destination)
             ? call(self, arguments, &request)
             : NULL;
}

static PyObject* indexed_scan(PyObject* self, PyObject* all) {
  request_t request = {.is_scan = true};
  PyObject* arguments;
  return PyArg_ParseTuple(all, "O!O&O!p|O", &PyTuple_Type, &arguments, parse_range, &request,
                          &array_type, &request.destination, &request.exclusive, &request.segments)
             ? call(self, arguments, &request)
             : NULL;
}

static PyObject* indexed_call(PyObject* self, PyObject* arguments, PyObject* keywords) {
  if (keywords && PyDict_GET_SIZE(keywords)) return call_in_python(self, arguments, keywords);
  PyObject* stream = Py_XNewRef(find_stream(arguments));
  PyObject* result =
      enter_stream(stream) ? leave_stream(stream, call(self, arguments, &(request_t){0})) : NULL;
  Py_XDECREF(stream);
  return result;
}

static PyTypeObject indexed_type = {
    ADAPTER_HEAD("Indexed", indexed_object_t),
    .tp_flags = Py_TPFLAGS_BASETYPE,
    .tp_new = PyType_GenericNew,
    .tp_init = indexed_init,
    .tp_dealloc = indexed_dealloc,
    .tp_call = indexed_call,
    .tp_methods =
        (PyMethodDef[]){
            METHOD("_run", indexed_run, METH_VARARGS, NULL),
            METHOD("_reduce", indexed_reduce, METH_VARARGS, NULL),
            METHOD("_scan", indexed_scan, METH_VARARGS, NULL),
            {0},
        },
};

bool compat_indexed_init(PyObject* module) { return PyModule_AddType(module, &indexed_type) == 0; }
