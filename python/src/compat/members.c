// What CuPy's replacement adds to Warpsmith's own types, since its arrays are those themselves.
#include <warpsmith/stream.h>

#include "compat/compat.h"

static PyObject* construct_arrays_with(PyObject* module, PyObject* function) {
  Py_XSETREF(array_constructor, Py_NewRef(function));
  Py_RETURN_NONE;
}

static PyObject* extend_type(PyObject* module, PyObject* arguments) {
  PyTypeObject* type;
  PyObject* members;
  if (!PyArg_ParseTuple(arguments, "O!O!", &PyType_Type, &type, &PyDict_Type, &members))
    return NULL;
  if (strncmp(type->tp_name, "warpsmith.", strlen("warpsmith.")) != 0)
    return PyErr_Format(PyExc_TypeError, "%s is not a type of Warpsmith's", type->tp_name);
  if (PyDict_Update(type->tp_dict, members) < 0) return NULL;
  PyType_Modified(type);
  Py_RETURN_NONE;
}

static PyObject* current_stream_handle(PyObject* module, PyObject* object) {
  ws_device_t* device = NULL;
  ws_stream_t* stream;
  return parse_device(object, &device) && ok(ws_stream_get_current(device, &stream))
             ? PyLong_FromVoidPtr(ws_stream_handle(stream))
             : NULL;
}

bool compat_members_init(PyObject* module) {
  static PyMethodDef functions[] = {
      METHOD("construct_arrays_with", construct_arrays_with, METH_O, NULL),
      METHOD("extend_type", extend_type, METH_VARARGS, NULL),
      METHOD("current_stream_handle", current_stream_handle, METH_O, NULL),
      {0},
  };
  return PyModule_AddFunctions(module, functions) == 0;
}
