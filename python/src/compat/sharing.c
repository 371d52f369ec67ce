// warpsmith._adapters: memory and events that a device shares with the host or another process, and
// cuRAND's tables.
#include "compat/compat.h"

static int parse_ipc_handle(PyObject* object, void* out_bytes) {
  Py_buffer view;
  if (PyObject_GetBuffer(object, &view, PyBUF_SIMPLE) < 0) return false;
  const bool fits = view.len == WS_IPC_HANDLE_BYTES;
  if (fits)
    memcpy(out_bytes, view.buf, WS_IPC_HANDLE_BYTES);
  else
    PyErr_Format(PyExc_ValueError, "a handle has %d bytes, not %zd", WS_IPC_HANDLE_BYTES, view.len);
  PyBuffer_Release(&view);
  return fits;
}

static PyObject* made_ipc_handle(ws_status_t status, const char* bytes) {
  return ok(status) ? PyByteArray_FromStringAndSize(bytes, WS_IPC_HANDLE_BYTES) : NULL;
}

static PyObject* allocate_managed(PyObject* module, PyObject* arguments) {
  ws_device_t* device;
  Py_ssize_t size;
  unsigned flags;
  ws_array_t* array;
  if (!PyArg_ParseTuple(arguments, "O&nI", parse_device, &device, &size, &flags)) return NULL;
  return made_array(ws_cuda_allocate_managed(device, (size_t)size, flags, &array), &array);
}

static PyObject* attach_managed(PyObject* module, PyObject* arguments) {
  PyObject* array;
  unsigned flags;
  if (!PyArg_ParseTuple(arguments, "O!I", &array_type, &array, &flags)) return NULL;
  return none_if_ok(ws_cuda_attach_managed(array_of(array), flags));
}

static PyObject* export_memory(PyObject* module, PyObject* arguments) {
  ws_device_t* device;
  unsigned long long address;
  char handle[WS_IPC_HANDLE_BYTES] = {0};
  if (!PyArg_ParseTuple(arguments, "O&K", parse_device, &device, &address)) return NULL;
  return made_ipc_handle(ws_cuda_export_memory(device, address, handle), handle);
}

static PyObject* import_memory(PyObject* module, PyObject* arguments) {
  ws_device_t* device;
  char handle[WS_IPC_HANDLE_BYTES];
  unsigned flags;
  ws_array_t* array;
  if (!PyArg_ParseTuple(arguments, "O&O&I", parse_device, &device, parse_ipc_handle, handle,
                        &flags))
    return NULL;
  return made_array(ws_cuda_import_memory(device, handle, flags, &array), &array);
}

static PyObject* allocate_shared(PyObject* module, PyObject* arguments) {
  ws_device_t* device;
  Py_ssize_t size;
  unsigned long long flags;
  void* address;
  ws_array_t* array;
  return PyArg_ParseTuple(arguments, "O&nK", parse_device, &device, &size, &flags) &&
                 ok(ws_opencl_allocate_shared(device, (size_t)size, flags, &address, &array))
             ? Py_BuildValue("NN", from_array(array), PyLong_FromVoidPtr(address))
             : NULL;
}

static PyObject* map_shared(PyObject* module, PyObject* arguments) {
  PyObject* array;
  void* address;
  unsigned long long flags;
  if (!PyArg_ParseTuple(arguments, "O!O&K", &array_type, &array, parse_handle, &address, &flags))
    return NULL;
  return none_if_ok(ws_opencl_map_shared(array_of(array), address, flags));
}

static PyObject* curand_table(PyObject* module, PyObject* arguments) {
  int set, bits;
  const void* words;
  if (!PyArg_ParseTuple(arguments, "ii", &set, &bits) ||
      !ok(set ? ws_curand_directions(set, bits == 64, &words)
              : ws_curand_scrambles(bits == 64, &words)))
    return NULL;
  const Py_ssize_t size = (Py_ssize_t)WS_SOBOL_DIMENSIONS * (bits == 64 ? 8 : 4) *
                          (!set         ? 1
                           : bits == 64 ? 64
                                        : 32);
  return words ? PyMemoryView_FromMemory((char*)words, size, PyBUF_READ) : Py_NewRef(Py_None);
}

// ---- Events ----

typedef struct shared_event_t {
  PyObject ob_base;
  ws_device_t* device;
  void* event;
} shared_event_t;

static PyObject* event_new(PyTypeObject* type, PyObject* arguments, PyObject* keywords) {
  ws_device_t* device;
  char handle[WS_IPC_HANDLE_BYTES];
  if (!PyArg_ParseTuple(arguments, "O&|O&", parse_device, &device, parse_ipc_handle, handle))
    return NULL;
  shared_event_t* self = (shared_event_t*)type->tp_alloc(type, 0);
  if (!self) return NULL;
  self->device = device;
  if (!ok(ws_cuda_open_event(device, PyTuple_GET_SIZE(arguments) > 1 ? handle : NULL,
                             &self->event)))
    Py_CLEAR(self);
  return (PyObject*)self;
}

static void event_dealloc(PyObject* object) {
  const shared_event_t* self = (shared_event_t*)object;
  ws_cuda_close_event(self->device, self->event);
  Py_TYPE(object)->tp_free(object);
}

static PyObject* event_export(PyObject* object, PyObject* unused) {
  const shared_event_t* self = (shared_event_t*)object;
  char handle[WS_IPC_HANDLE_BYTES] = {0};
  return made_ipc_handle(ws_cuda_export_event(self->device, self->event, handle), handle);
}

static PyObject* event_queue(PyObject* self, PyObject* records) {
  ws_stream_t* stream;
  return ok(ws_stream_get_current(NULL, &stream))
             ? none_if_ok(
                   ws_cuda_queue_event(stream, ((shared_event_t*)self)->event, records == Py_True))
             : NULL;
}

static PyObject* event_query(PyObject* object, PyObject* unused) {
  const shared_event_t* self = (shared_event_t*)object;
  bool is_done;
  return ok(ws_cuda_query_event(self->device, self->event, &is_done)) ? PyBool_FromLong(is_done)
                                                                      : NULL;
}

static PyTypeObject shared_event_type = {
    ADAPTER_HEAD("SharedEvent", shared_event_t),
    .tp_new = event_new,
    .tp_dealloc = event_dealloc,
    .tp_methods = (PyMethodDef[]){METHOD("export", event_export, METH_NOARGS, NULL),
                                  METHOD("queue", event_queue, METH_O, NULL),
                                  METHOD("query", event_query, METH_NOARGS, NULL),
                                  {0}},
};

bool compat_sharing_init(PyObject* module) {
  static PyMethodDef functions[] = {
      METHOD("allocate_managed", allocate_managed, METH_VARARGS, NULL),
      METHOD("attach_managed", attach_managed, METH_VARARGS, NULL),
      METHOD("export_memory", export_memory, METH_VARARGS, NULL),
      METHOD("import_memory", import_memory, METH_VARARGS, NULL),
      METHOD("allocate_shared", allocate_shared, METH_VARARGS, NULL),
      METHOD("map_shared", map_shared, METH_VARARGS, NULL),
      METHOD("curand_table", curand_table, METH_VARARGS, NULL),
      {0},
  };
  return PyModule_AddFunctions(module, functions) == 0 &&
         PyModule_AddType(module, &shared_event_type) == 0;
}
