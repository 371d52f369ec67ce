// Statuses to exceptions, and the hooks through which the library meets the interpreter.
#include "core.h"

#define EXCEPTION_NAME(name, value, exception) [value] = (exception),
static const char* const exception_names[] = {WS_STATUS_TABLE(EXCEPTION_NAME)};
static PyObject* errors_module;

static void* release_gil(void) { return PyGILState_Check() ? PyEval_SaveThread() : NULL; }

static void reacquire_gil(void* state) {
  if (state) PyEval_RestoreThread(state);
}

static bool warn(const char* message) {
  const PyGILState_STATE state = PyGILState_Ensure();
  const bool goes_on = PyErr_WarnFormat(PyExc_RuntimeWarning, 1, "%s", message) == 0;
  PyGILState_Release(state);
  return goes_on;
}

// Runs the handlers of signals that have arrived. The exception of one stays set.
static bool is_interrupted(void) {
  if (!Py_IsInitialized()) return false;
  const PyGILState_STATE state = PyGILState_Ensure();
  const bool has_raised = !PyErr_Occurred() && PyErr_CheckSignals() < 0;
  PyGILState_Release(state);
  return has_raised;
}

bool errors_init(PyObject* module) {
  (void)module;
  errors_module = PyImport_ImportModule("warpsmith._errors");
  return errors_module && ok(ws_set_hooks(&WS_DESC(ws_hooks_t, .block_begin = release_gil,
                                                   .block_end = reacquire_gil, .warn = warn,
                                                   .is_interrupted = is_interrupted)));
}

// OSError picks the subclass for the number, as it does for open().
static bool raise_file_error(int number, const char* path) {
  PyObject* name = PyUnicode_DecodeFSDefault(path);
  errno = number;
  if (name) PyErr_SetFromErrnoWithFilenameObject(PyExc_OSError, name);
  Py_XDECREF(name);
  return false;
}

bool raise_status(ws_status_t status) {
  if (PyErr_Occurred()) return false;  // a hook raised it
  if (ws_last_error_number() && (status == WS_ERROR_IO || status == WS_ERROR_NO_FILE))
    return raise_file_error(ws_last_error_number(), ws_last_error_path());
  PyObject* message =
      PyUnicode_DecodeUTF8(ws_last_error(), (Py_ssize_t)strlen(ws_last_error()), "replace");
  PyObject* type =
      message ? PyObject_CallMethod(errors_module, "by_name", "s", exception_names[status]) : NULL;
  if (type) PyErr_SetObject(type, message);
  Py_XDECREF(type);
  Py_XDECREF(message);
  return false;
}
