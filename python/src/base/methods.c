// Functions that are also methods of Array.
#include "core.h"

PyObject* parse_array_call(const char* function, PyObject* self, PyObject* const* arguments,
                           Py_ssize_t count, PyObject* keywords, const char* const* names,
                           int positional, PyObject** out_values) {
  if (!is_array(self)) {
    if (!count || !is_array(arguments[0]))
      return PyErr_Format(PyExc_TypeError,
                          "%s needs a warpsmith.Array, but got %s; make one with asarray", function,
                          count ? Py_TYPE(arguments[0])->tp_name : "no positional argument");
    self = *arguments++;
    count--;
  }
  if (count > positional)
    return PyErr_Format(PyExc_TypeError,
                        "%s takes at most %d positional arguments after the array, but got %zd",
                        function, positional, count);
  for (Py_ssize_t i = 0; i < count; i++)
    out_values[i] = arguments[i] == Py_None ? NULL : arguments[i];
  return parse_keywords(function, arguments + count, keywords, names, out_values) ? self : NULL;
}

bool add_functions_and_methods(PyObject* module, PyMethodDef* functions, PyMethodDef* methods) {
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
