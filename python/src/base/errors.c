// Statuses to exceptions, and the hooks through which the library meets the interpreter.
#include "core.h"
// After Python.h, which chooses what the system's headers declare.
#include <stdatomic.h>

#include "base/os/system.h"
#include "base/os/thread.h"
#include "base/progress.h"

#define EXCEPTION_NAME(name, value, exception) [value] = (exception),
static const char* const exception_names[] = {WS_STATUS_TABLE(EXCEPTION_NAME)};
static PyObject* errors_module;

// A daemon thread may still be in a compiler or a BLAS when the process ends, and crash or hang as
// that library is torn down. So the end waits, for a while, until no thread is away in the library.
enum { EXIT_WAIT_MILLISECONDS = 10000 };
static atomic_int away_count;
static _Thread_local bool is_away;
static atomic_bool is_exiting;

static void set_away(bool away) {
  if (away != is_away) away_count += away ? 1 : -1;
  is_away = away;
}

static void forget_other_threads(void) { away_count = is_away; }

static void wait_for_threads(void) {
  is_exiting = true;
  for (int i = 0; i < EXIT_WAIT_MILLISECONDS && away_count; i++) ws_sleep(1e-3);
}

// PyGILState_Check alone says yes to any thread once the interpreter has ended.
static void* release_gil(void) {
  if (!PyGILState_GetThisThreadState() || !PyGILState_Check()) return NULL;
  set_away(true);
  return PyEval_SaveThread();
}

// A daemon thread that asks for the GIL during the exit never comes back.
static void reacquire_gil(void* state) {
  if (!state) return;
  set_away(false);
  PyEval_RestoreThread(state);
}

static bool warn(const char* message) {
  const PyGILState_STATE state = PyGILState_Ensure();
  const bool goes_on = PyErr_WarnFormat(PyExc_RuntimeWarning, 1, "%s", message) == 0;
  PyGILState_Release(state);
  return goes_on;
}

// Runs the handlers of signals that have arrived. The exception of one stays set.
static bool is_interrupted(void) {
  if (!Py_IsInitialized()) return is_exiting;
  const bool was_away = is_away;
  set_away(false);
  const PyGILState_STATE state = PyGILState_Ensure();
  const bool has_raised = !PyErr_Occurred() && PyErr_CheckSignals() < 0;
  set_away(was_away);
  PyGILState_Release(state);
  return has_raised;
}

bool errors_init(PyObject* module) {
  (void)module;
  ws_process_at_fork(forget_other_threads);
  Py_AtExit(wait_for_threads);
  errors_module = PyImport_ImportModule("warpsmith._base.errors");
  return errors_module && ok(ws_set_hooks(&WS_DESC(
                              ws_hooks_t, .block_begin = release_gil, .block_end = reacquire_gil,
                              .warn = warn, .is_interrupted = is_interrupted,
                              .progress = progress_init() ? show_progress : NULL)));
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
