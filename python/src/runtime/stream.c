// warpsmith.Stream.
#include "runtime/stream.h"

typedef struct stream_object_t {
  PyObject ob_base;
  ws_stream_t* stream;
} stream_object_t;

static PyTypeObject stream_type;

static ws_stream_t* stream_of(PyObject* self) { return ((stream_object_t*)self)->stream; }

int parse_address(PyObject* object, void* out_address) {
  *(void**)out_address = PyLong_AsVoidPtr(object);
  return !PyErr_Occurred();
}

int parse_stream(PyObject* object, void* out_stream) {
  const bool is_stream = Py_IS_TYPE(object, &stream_type);
  *(ws_stream_t**)out_stream = is_stream ? stream_of(object) : NULL;
  if (is_stream || object == Py_None) return true;
  PyErr_Format(PyExc_TypeError, "a stream is a warpsmith.Stream or None, not %R", object);
  return false;
}

static PyObject* stream_new(PyTypeObject* type, PyObject* arguments, PyObject* keywords) {
  ws_device_t* device = NULL;
  if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "|O&:Stream", KEYWORDS("device"),
                                   parse_device, &device))
    return NULL;
  PyObject* self = type->tp_alloc(type, 0);
  if (self && !ok(ws_stream_create(device, &((stream_object_t*)self)->stream))) Py_CLEAR(self);
  return self;
}

// Takes over the stream that a call made, or raises its error.
static PyObject* made_stream(ws_status_t status, ws_stream_t* const* stream) {
  if (!ok(status)) return NULL;
  PyObject* self = stream_type.tp_alloc(&stream_type, 0);
  if (self)
    ((stream_object_t*)self)->stream = *stream;
  else
    ws_stream_release(*stream);
  return self;
}

static PyObject* stream_from_handle(PyObject* type, PyObject* arguments, PyObject* keywords) {
  void* handle;
  ws_device_t* device = NULL;
  ws_stream_t* stream;
  return PyArg_ParseTupleAndKeywords(arguments, keywords, "O&|O&:from_handle",
                                     KEYWORDS("", "device"), parse_address, &handle, parse_device,
                                     &device)
             ? made_stream(ws_stream_wrap(device, handle, &stream), &stream)
             : NULL;
}

static PyObject* stream_of_kind(PyObject* module, PyObject* arguments) {
  ws_device_t* device;
  int kind;
  ws_stream_t* stream;
  return PyArg_ParseTuple(arguments, "O&i", parse_device, &device, &kind)
             ? made_stream(ws_stream_create_kind(device, (ws_stream_kind_t)kind, &stream), &stream)
             : NULL;
}

static void stream_dealloc(PyObject* self) {
  ws_stream_release(stream_of(self));
  Py_TYPE(self)->tp_free(self);
}

static PyObject* get_device(PyObject* self, void* unused) {
  return from_device(ws_stream_device(stream_of(self)));
}
static PyObject* get_done(PyObject* self, void* unused) {
  bool is_done;
  return ok(ws_stream_query(stream_of(self), &is_done)) ? PyBool_FromLong(is_done) : NULL;
}
static PyObject* get_handle(PyObject* self, void* unused) {
  return PyLong_FromVoidPtr(ws_stream_handle(stream_of(self)));
}
static PyObject* stream_synchronize(PyObject* self, PyObject* unused) {
  return none_if_ok(ws_stream_synchronize(stream_of(self)));
}
static PyObject* stream_enter(PyObject* self, PyObject* unused) {
  return ok(ws_stream_push(stream_of(self))) ? Py_NewRef(self) : NULL;
}
static PyObject* stream_exit(PyObject* self, PyObject* unused) {
  return none_if_ok(ws_stream_pop(stream_of(self)));
}

static PyObject* stream_wait(PyObject* self, PyObject* other) {
  if (wait_for_event(stream_of(self), other)) Py_RETURN_NONE;
  if (PyErr_Occurred()) return NULL;
  if (!Py_IS_TYPE(other, &stream_type))
    return PyErr_Format(PyExc_TypeError, "a stream waits for an Event or a Stream, not %R", other);
  ws_event_t* event;
  if (!ok(ws_event_create(stream_of(other), &event))) return NULL;
  PyObject* result = none_if_ok(ws_stream_wait_event(stream_of(self), event));
  ws_event_release(event);
  return result;
}

static PyTypeObject stream_type = {
    TYPE_HEAD("Stream", stream_object_t),
    .tp_new = stream_new,
    .tp_dealloc = stream_dealloc,
    .tp_getset = (PyGetSetDef[]){{"device", get_device, .doc = NULL},
                                 {"done", get_done, .doc = NULL},
                                 {"handle", get_handle, .doc = NULL},
                                 {0}},
    .tp_methods =
        (PyMethodDef[]){
            METHOD("synchronize", stream_synchronize, METH_NOARGS, NULL),
            METHOD("from_handle", stream_from_handle, METH_VARARGS | METH_KEYWORDS | METH_CLASS,
                   NULL),
            METHOD("wait", stream_wait, METH_O, NULL),
            METHOD("__enter__", stream_enter, METH_NOARGS, NULL),
            METHOD("__exit__", stream_exit, METH_VARARGS, NULL),
            {0},
        },
};

bool streams_init(PyObject* module) {
  static PyMethodDef functions[] = {METHOD("stream_of_kind", stream_of_kind, METH_VARARGS, NULL),
                                    {0}};
  return PyModule_AddType(module, &stream_type) == 0 &&
         PyModule_AddFunctions(module, functions) == 0 && events_init(module) &&
         recordings_init(module) && traces_init(module) && PyType_Ready(&array_type) == 0 &&
         transfers_init(module);
}
