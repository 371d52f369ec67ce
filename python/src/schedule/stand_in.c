#include "schedule/stand_in.h"

static bool is_stand_in(PyObject* object) {
  // Only a class made at run time can be one, which rules out arrays and numbers at once.
  return PyType_HasFeature(Py_TYPE(object), Py_TPFLAGS_HEAPTYPE) &&
         PyObject_HasAttrString((PyObject*)Py_TYPE(object), "__warpsmith_function__");
}

PyObject* find_stand_in(PyObject* const* arguments, Py_ssize_t count, PyObject* keywords) {
  const Py_ssize_t total = count + (keywords ? PyTuple_GET_SIZE(keywords) : 0);
  for (Py_ssize_t i = 0; i < total; i++) {
    PyObject* object = arguments[i];
    if (PyTuple_CheckExact(object) && PyTuple_GET_SIZE(object) == 1)  // as in out=(y,)
      object = PyTuple_GET_ITEM(object, 0);
    if (is_stand_in(object)) return object;
  }
  return NULL;
}

PyObject* call_stand_in(PyObject* stand_in, const char* name, PyObject* const* arguments,
                        Py_ssize_t count, PyObject* keywords) {
  PyObject *positional = PyTuple_New(count), *named = PyDict_New();
  bool is_ready = positional && named;
  for (Py_ssize_t i = 0; is_ready && i < count; i++)
    PyTuple_SET_ITEM(positional, i, Py_NewRef(arguments[i]));
  for (Py_ssize_t i = 0; is_ready && keywords && i < PyTuple_GET_SIZE(keywords); i++)
    is_ready = PyDict_SetItem(named, PyTuple_GET_ITEM(keywords, i), arguments[count + i]) == 0;
  PyObject* result = is_ready ? PyObject_CallMethod(stand_in, "__warpsmith_function__", "sOO", name,
                                                    positional, named)
                              : NULL;
  Py_XDECREF(positional);
  Py_XDECREF(named);
  return result;
}
