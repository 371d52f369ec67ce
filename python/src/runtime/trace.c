// The trace behind warpsmith.trace.
#include "runtime/stream.h"

typedef struct trace_object_t {
  PyObject ob_base;
  ws_trace_t* trace;
} trace_object_t;

static ws_trace_t* trace_of(PyObject* self) { return ((trace_object_t*)self)->trace; }

static PyObject* trace_new(PyTypeObject* type, PyObject* arguments, PyObject* keywords) {
  PyObject* self = type->tp_alloc(type, 0);
  if (self && !ok(ws_trace_start(&((trace_object_t*)self)->trace))) Py_CLEAR(self);
  return self;
}

static void trace_dealloc(PyObject* self) {
  ws_trace_release(trace_of(self));
  Py_TYPE(self)->tp_free(self);
}

static PyObject* trace_stop(PyObject* self, PyObject* unused) {
  return none_if_ok(ws_trace_stop(trace_of(self)));
}

static PyObject* trace_save(PyObject* self, PyObject* object) {
  PyObject* path;
  if (!PyUnicode_FSConverter(object, &path)) return NULL;
  const ws_status_t status = ws_trace_save(trace_of(self), PyBytes_AS_STRING(path));
  Py_DECREF(path);
  return none_if_ok(status);
}

static PyObject* trace_table(PyObject* self, PyObject* unused) {
  char* text;
  if (!ok(ws_trace_table(trace_of(self), &text))) return NULL;
  PyObject* table = PyUnicode_FromFormat("%s", text);
  ws_string_free(text);
  return table;
}

static PyObject* from_entry(const ws_trace_entry_t* entry) {
  return Py_BuildValue("sNNNiddLNN", ws_trace_kind_name(entry->kind),
                       PyUnicode_FromFormat("%s", entry->name), from_device(entry->device),
                       entry->stream < 0 ? Py_NewRef(Py_None) : PyLong_FromLong(entry->stream),
                       entry->thread, entry->start, entry->seconds, (long long)entry->bytes,
                       from_integers(entry->grid[0] ? 3 : 0, entry->grid),
                       from_integers(entry->block[0] ? 3 : 0, entry->block));
}

static PyObject* trace_entries(PyObject* self, PyObject* unused) {
  size_t count;
  if (!ok(ws_trace_count(trace_of(self), &count))) return NULL;
  PyObject* list = PyList_New((Py_ssize_t)count);
  for (size_t i = 0; list && i < count; i++) {
    ws_trace_entry_t entry = {.struct_size = sizeof entry};
    PyObject* item = ok(ws_trace_entry(trace_of(self), i, &entry)) ? from_entry(&entry) : NULL;
    if (item)
      PyList_SET_ITEM(list, (Py_ssize_t)i, item);
    else
      Py_CLEAR(list);
  }
  return list;
}

static PyTypeObject trace_type = {
    TYPE_HEAD("_core.TraceLog", trace_object_t),
    .tp_new = trace_new,
    .tp_dealloc = trace_dealloc,
    .tp_methods =
        (PyMethodDef[]){
            METHOD("stop", trace_stop, METH_NOARGS, NULL),
            METHOD("save", trace_save, METH_O, NULL),
            METHOD("table", trace_table, METH_NOARGS, NULL),
            METHOD("entries", trace_entries, METH_NOARGS, NULL),
            {0},
        },
};

bool traces_init(PyObject* module) { return PyModule_AddType(module, &trace_type) == 0; }
