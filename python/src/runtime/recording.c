// warpsmith.record and warpsmith.Recording.
#include "runtime/stream.h"

typedef struct recording_object_t {
  PyObject ob_base;
  ws_recording_t* recording;  // NULL until it is entered, and once its block has raised
  bool was_entered;
} recording_object_t;

static void recording_dealloc(PyObject* self) {
  ws_recording_release(((recording_object_t*)self)->recording);
  Py_TYPE(self)->tp_free(self);
}

static PyObject* recording_enter(PyObject* self, PyObject* unused) {
  recording_object_t* object = (recording_object_t*)self;
  if (object->was_entered)
    return PyErr_Format(PyExc_ValueError, "a recording is made once; call record() for another");
  if (!ok(ws_recording_begin(&object->recording))) return NULL;
  object->was_entered = true;
  return Py_NewRef(self);
}

static ws_recording_t* recording_of(PyObject* self) {
  const recording_object_t* object = (recording_object_t*)self;
  if (!object->recording)
    PyErr_SetString(PyExc_ValueError,
                    object->was_entered
                        ? "this recording is incomplete, since its block raised an exception"
                        : "nothing has been recorded; write 'with record() as steps:'");
  return object->recording;
}

static PyObject* recording_exit(PyObject* self, PyObject* arguments) {
  ws_recording_t* recording = recording_of(self);
  if (!recording || !ok(ws_recording_end(recording))) return NULL;
  if (PyTuple_GET_SIZE(arguments) && PyTuple_GET_ITEM(arguments, 0) != Py_None) {
    ((recording_object_t*)self)->recording = NULL;
    ws_recording_release(recording);
  }
  Py_RETURN_NONE;
}

static PyObject* recording_replay(PyObject* self, PyObject* arguments, PyObject* keywords) {
  long long times = 1;
  if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "|L:replay", KEYWORDS("times"), &times))
    return NULL;
  ws_recording_t* recording = recording_of(self);
  return recording ? none_if_ok(ws_recording_replay(recording, times)) : NULL;
}

static PyObject* get_length(PyObject* self, void* unused) {
  return PyLong_FromSize_t(ws_recording_length(((recording_object_t*)self)->recording));
}

static PyTypeObject recording_type = {
    TYPE_HEAD("Recording", recording_object_t),
    .tp_dealloc = recording_dealloc,
    .tp_getset = (PyGetSetDef[]){{"_length", get_length, .doc = NULL}, {0}},
    .tp_methods =
        (PyMethodDef[]){
            METHOD("replay", recording_replay, METH_VARARGS | METH_KEYWORDS, NULL),
            METHOD("__enter__", recording_enter, METH_NOARGS, NULL),
            METHOD("__exit__", recording_exit, METH_VARARGS, NULL),
            {0},
        },
};

static PyObject* record(PyObject* module, PyObject* unused) {
  return recording_type.tp_alloc(&recording_type, 0);
}

bool recordings_init(PyObject* module) {
  static PyMethodDef functions[] = {
      METHOD("record", record, METH_NOARGS, NULL),
      {0},
  };
  return PyModule_AddType(module, &recording_type) == 0 &&
         PyModule_AddFunctions(module, functions) == 0;
}
