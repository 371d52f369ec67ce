// The module itself: its parts, and the functions that belong to no type.
#include "base/docstrings.h"
#include "compat/compat.h"
#include "core.h"
#include "interop/borrow.h"
#include "reduce/builtin.h"

static PyObject* info_report(PyObject* module, PyObject* as_json) {
  char* text;
  if (!ok(ws_info_report(as_json == Py_True ? WS_REPORT_JSON : WS_REPORT_TEXT, &text))) return NULL;
  PyObject* report = PyUnicode_DecodeUTF8(text, (Py_ssize_t)strlen(text), "replace");
  ws_string_free(text);
  return report;
}

static PyObject* add_library_path(PyObject* module, PyObject* folder) {
  PyObject* path;
  if (!PyUnicode_FSConverter(folder, &path)) return NULL;
  const ws_status_t status = ws_add_library_path(PyBytes_AS_STRING(path));
  Py_DECREF(path);
  return none_if_ok(status);
}

static PyObject* cache_info(PyObject* module, PyObject* unused) {
  ws_cache_info_t info = {.struct_size = sizeof info};
  if (!ok(ws_cache_info(&info))) return NULL;
  return Py_BuildValue("KKN", (unsigned long long)info.compiles, (unsigned long long)info.disk_hits,
                       PyUnicode_DecodeFSDefault(info.path));
}

static PyObject* cache_usage(PyObject* module, PyObject* unused) {
  uint64_t entries, bytes;
  return ok(ws_cache_usage(&entries, &bytes))
             ? Py_BuildValue("KK", (unsigned long long)entries, (unsigned long long)bytes)
             : NULL;
}

static PyObject* cache_clear(PyObject* module, PyObject* unused) {
  return none_if_ok(ws_cache_clear());
}

static PyMethodDef functions[] = {
    METHOD("info_report", info_report, METH_O, NULL),
    METHOD("add_library_path", add_library_path, METH_O, NULL),
    METHOD("cache_info", cache_info, METH_NOARGS, NULL),
    METHOD("cache_usage", cache_usage, METH_NOARGS, NULL),
    METHOD("cache_clear", cache_clear, METH_NOARGS, NULL),
    {0},
};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "warpsmith._core", .m_size = -1,
                                 .m_methods = functions};

PyMODINIT_FUNC PyInit__core(void) {
  PyObject* module = PyModule_Create(&definition);
  if (module && errors_init(module) && convert_init() && devices_init(module) &&
      streams_init(module) && arrays_init(module) && creation_init(module) &&
      functions_init(module) && elementwise_init(module) && kernels_init(module) &&
      reduce_init(module) && reduction_init(module) && schedule_init(module) &&
      records_init(module) && random_init(module) && products_init(module) &&
      sorting_init(module) && indexing_init(module) && scans_init(module) && borrow_init(module) &&
      compat_init(module) && scipy_init() && docstrings_init(module) &&
      PyModule_AddStringConstant(module, "version", ws_version()) == 0)
    return module;
  Py_XDECREF(module);
  return NULL;
}
