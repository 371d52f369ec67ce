// warpsmith._adapters: the functions of warpsmith/compat.h. Handles are integers.
#include "compat/compat.h"

static bool is_accepted(const char* routine, int result) {
  if (!result) return true;
  PyObject* errors = PyImport_ImportModule("warpsmith.compat.pyopencl._errors");
  if (errors) Py_XDECREF(PyObject_CallMethod(errors, "refuse", "si", routine, result));
  Py_XDECREF(errors);
  return false;
}

static PyObject* info(PyObject* module, PyObject* arguments) {
  static const char* const routines[] = {"clGetPlatformInfo", "clGetDeviceInfo",
                                         "clGetContextInfo",  "clGetMemObjectInfo",
                                         "clGetEventInfo",    "clGetEventProfilingInfo"};
  const char* routine;
  void* handle;
  unsigned name;
  if (!PyArg_ParseTuple(arguments, "sO&I", &routine, parse_handle, &handle, &name)) return NULL;
  ws_opencl_subject_t subject = WS_OPENCL_PLATFORM;
  while (subject < WS_OPENCL_PROFILE && strcmp(routines[subject], routine) != 0) subject++;
  size_t size = 0;
  if (!is_accepted(routine, ws_opencl_info(subject, handle, name, 0, NULL, &size))) return NULL;
  PyObject* answer = PyBytes_FromStringAndSize(NULL, (Py_ssize_t)size);
  if (answer && size &&
      !is_accepted(routine,
                   ws_opencl_info(subject, handle, name, size, PyBytes_AS_STRING(answer), NULL)))
    Py_CLEAR(answer);
  return answer;
}

static PyObject* keep(PyObject* arguments, ws_opencl_subject_t subject, const char* retain,
                      const char* release) {
  void* handle;
  int keeps;
  return PyArg_ParseTuple(arguments, "O&p", parse_handle, &handle, &keeps) &&
                 is_accepted(keeps ? retain : release, ws_opencl_keep(subject, handle, keeps))
             ? Py_NewRef(Py_None)
             : NULL;
}

static PyObject* keep_memory(PyObject* module, PyObject* arguments) {
  return keep(arguments, WS_OPENCL_MEMORY, "clRetainMemObject", "clReleaseMemObject");
}

static PyObject* keep_event(PyObject* module, PyObject* arguments) {
  return keep(arguments, WS_OPENCL_EVENT, "clRetainEvent", "clReleaseEvent");
}

static PyObject* sub_buffer(PyObject* module, PyObject* arguments) {
  void *memory, *part;
  Py_ssize_t start, size;
  return PyArg_ParseTuple(arguments, "O&nn", parse_handle, &memory, &start, &size) &&
                 is_accepted("clCreateSubBuffer",
                             ws_opencl_sub_buffer(memory, (size_t)start, (size_t)size, &part))
             ? PyLong_FromVoidPtr(part)
             : NULL;
}

// The properties come as packed words that end with zeros, and the devices leave as packed handles.
static PyObject* partition(PyObject* module, PyObject* arguments) {
  void* device;
  PyObject* properties;
  unsigned count = 0;
  if (!PyArg_ParseTuple(arguments, "O&S", parse_handle, &device, &properties)) return NULL;
  const intptr_t* words = (const void*)PyBytes_AS_STRING(properties);
  if (!is_accepted("clCreateSubDevices", ws_opencl_partition(device, words, &count, NULL)))
    return NULL;
  PyObject* ids = PyBytes_FromStringAndSize(NULL, (Py_ssize_t)(count * sizeof(void*)));
  if (ids && count &&
      !is_accepted("clCreateSubDevices",
                   ws_opencl_partition(device, words, &count, (void*)PyBytes_AS_STRING(ids))))
    Py_CLEAR(ids);
  return ids;
}

static PyObject* image_formats(PyObject* module, PyObject* arguments) {
  static const char routine[] = "clGetSupportedImageFormats";
  void* context;
  unsigned long long flags;
  unsigned kind, count = 0;
  if (!PyArg_ParseTuple(arguments, "O&KI", parse_handle, &context, &flags, &kind) ||
      !is_accepted(routine, ws_opencl_image_formats(context, flags, kind, &count, NULL)))
    return NULL;
  PyObject* pairs = PyBytes_FromStringAndSize(NULL, (Py_ssize_t)(count * sizeof(unsigned[2])));
  if (pairs && count &&
      !is_accepted(routine, ws_opencl_image_formats(context, flags, kind, &count,
                                                    (void*)PyBytes_AS_STRING(pairs))))
    Py_CLEAR(pairs);
  return pairs;
}

// Without an event to follow, it returns the barrier's own.
static PyObject* barrier(PyObject* module, PyObject* arguments) {
  void *queue, *earlier = NULL, *own = NULL;
  return PyArg_ParseTuple(arguments, "O&|O&", parse_handle, &queue, parse_handle, &earlier) &&
                 is_accepted("clEnqueueBarrierWithWaitList",
                             ws_opencl_barrier(queue, earlier, earlier ? NULL : &own))
             ? PyLong_FromVoidPtr(own)
             : NULL;
}

static PyObject* wait_for_event(PyObject* module, PyObject* object) {
  void* event;
  return parse_handle(object, &event) && is_accepted("clWaitForEvents", ws_opencl_wait(event))
             ? Py_NewRef(Py_None)
             : NULL;
}

// ---- Latches ----

typedef struct latch_object_t {
  PyObject ob_base;
  ws_latch_t* latch;
} latch_object_t;

static ws_latch_t* latch_of(PyObject* self) { return ((latch_object_t*)self)->latch; }

static PyObject* latch_new(PyTypeObject* type, PyObject* arguments, PyObject* keywords) {
  PyObject* self = type->tp_alloc(type, 0);
  if (self && !ok(ws_latch_create(&((latch_object_t*)self)->latch))) Py_CLEAR(self);
  return self;
}

static void latch_dealloc(PyObject* self) {
  ws_latch_release(latch_of(self));
  Py_TYPE(self)->tp_free(self);
}

static PyObject* is_closed(PyObject* self, PyObject* unused) {
  return PyBool_FromLong(!ws_latch_is_open(latch_of(self)));
}

static PyObject* latch_open(PyObject* self, PyObject* unused) {
  ws_latch_open(latch_of(self));
  Py_RETURN_NONE;
}

static PyObject* latch_wait(PyObject* self, PyObject* unused) {
  return none_if_ok(ws_latch_wait(latch_of(self)));
}

static void run_callable(void* callable) {
  PyObject* result = PyObject_CallNoArgs(callable);
  if (!result) PyErr_WriteUnraisable(callable);
  Py_XDECREF(result);
  Py_DECREF((PyObject*)callable);
}

static PyObject* open_after(PyObject* self, PyObject* arguments) {
  PyObject *waits, *callable;
  if (!PyArg_ParseTuple(arguments, "O!O", &PyList_Type, &waits, &callable)) return NULL;
  const size_t count = (size_t)PyList_GET_SIZE(waits);
  ws_latch_t** latches = PyMem_Calloc(count + 1, sizeof(void*));
  if (!latches) return PyErr_NoMemory();
  for (size_t i = 0; i < count; i++)
    if (Py_IS_TYPE(PyList_GET_ITEM(waits, i), Py_TYPE(self)))
      latches[i] = latch_of(PyList_GET_ITEM(waits, i));
    else {
      PyMem_Free(latches);
      return PyErr_Format(PyExc_TypeError, "only a latch can be waited for");
    }
  const ws_status_t status =
      ws_latch_open_after(latch_of(self), count, latches, run_callable, Py_NewRef(callable));
  if (status) Py_DECREF(callable);
  PyMem_Free(latches);
  return none_if_ok(status);
}

static PyObject* backlog(PyObject* module, PyObject* unused) {
  return PyLong_FromSize_t(ws_latch_backlog());
}

static PyTypeObject latch_type = {
    ADAPTER_HEAD("Latch", latch_object_t),
    .tp_new = latch_new,
    .tp_dealloc = latch_dealloc,
    .tp_methods = (PyMethodDef[]){METHOD("is_closed", is_closed, METH_NOARGS, NULL),
                                  METHOD("open", latch_open, METH_NOARGS, NULL),
                                  METHOD("open_after", open_after, METH_VARARGS, NULL),
                                  METHOD("wait", latch_wait, METH_NOARGS, NULL),
                                  {0}},
};

bool compat_opencl_init(PyObject* module) {
  static PyMethodDef functions[] = {
      METHOD("opencl_info", info, METH_VARARGS, NULL),
      METHOD("keep_memory", keep_memory, METH_VARARGS, NULL),
      METHOD("keep_event", keep_event, METH_VARARGS, NULL),
      METHOD("sub_buffer", sub_buffer, METH_VARARGS, NULL),
      METHOD("partition", partition, METH_VARARGS, NULL),
      METHOD("image_formats", image_formats, METH_VARARGS, NULL),
      METHOD("barrier", barrier, METH_VARARGS, NULL),
      METHOD("wait_for_event", wait_for_event, METH_O, NULL),
      METHOD("backlog", backlog, METH_NOARGS, NULL),
      {0},
  };
  return PyModule_AddFunctions(module, functions) == 0 &&
         PyModule_AddType(module, &latch_type) == 0;
}
