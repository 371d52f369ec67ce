// Statuses to exceptions.
#include "core.h"

#define EXCEPTION_NAME(name, value, exception) [value] = (exception),
static const char* const exception_names[] = {WS_STATUS_TABLE(EXCEPTION_NAME)};
static PyObject* errors_module;

bool errors_init(PyObject* module) {
  (void)module;
  errors_module = PyImport_ImportModule("warpsmith._errors");
  return errors_module != NULL;
}

bool raise_status(ws_status_t status) {
  if (PyErr_Occurred()) return false;  // a hook raised it
  PyObject* message =
      PyUnicode_DecodeUTF8(ws_last_error(), (Py_ssize_t)strlen(ws_last_error()), "replace");
  PyObject* type =
      message ? PyObject_CallMethod(errors_module, "by_name", "s", exception_names[status]) : NULL;
  if (type) PyErr_SetObject(type, message);
  Py_XDECREF(type);
  Py_XDECREF(message);
  return false;
}
