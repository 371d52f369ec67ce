// warpsmith.Event, and warpsmith.Timer.
#include "runtime/stream.h"

// Recording again replaces the event, perhaps while another thread waits for it. So each call works
// on a reference of its own.
typedef struct event_object_t {
  PyObject ob_base;
  ws_event_t* event;  // NULL until it is recorded
} event_object_t;

static PyTypeObject event_type;

static ws_event_t* share_event(PyObject* self) {
  ws_event_t* event = ((event_object_t*)self)->event;
  ws_event_retain(event);
  return event;
}

static PyObject* event_new(PyTypeObject* type, PyObject* arguments, PyObject* keywords) {
  return PyArg_ParseTupleAndKeywords(arguments, keywords, ":Event", (char*[]){NULL})
             ? type->tp_alloc(type, 0)
             : NULL;
}

static void event_dealloc(PyObject* self) {
  ws_event_release(((event_object_t*)self)->event);
  Py_TYPE(self)->tp_free(self);
}

static PyObject* event_record(PyObject* self, PyObject* arguments, PyObject* keywords) {
  ws_stream_t* stream = NULL;
  ws_event_t* event;
  if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "|O&:record", KEYWORDS("stream"),
                                   parse_stream, &stream) ||
      !ok(ws_event_create(stream, &event)))
    return NULL;
  ws_event_release(((event_object_t*)self)->event);
  ((event_object_t*)self)->event = event;
  return Py_NewRef(self);
}

static PyObject* get_done(PyObject* self, void* unused) {
  ws_event_t* event = ((event_object_t*)self)->event;
  bool is_done = true;
  return !event || ok(ws_event_query(event, &is_done)) ? PyBool_FromLong(is_done) : NULL;
}

static PyObject* event_synchronize(PyObject* self, PyObject* unused) {
  ws_event_t* event = share_event(self);
  PyObject* result = none_if_ok(event ? ws_event_synchronize(event) : WS_OK);
  ws_event_release(event);
  return result;
}

static PyObject* event_seconds_since(PyObject* self, PyObject* other) {
  if (!Py_IS_TYPE(other, &event_type))
    return PyErr_Format(PyExc_TypeError, "seconds_since takes an Event, not %R", other);
  ws_event_t *start = share_event(other), *end = share_event(self);
  double seconds = 0;
  if (!start || !end)
    PyErr_SetString(PyExc_ValueError, "an event has no time until its record() has been called");
  const bool is_known = start && end && ok(ws_event_elapsed(start, end, &seconds));
  ws_event_release(start);
  ws_event_release(end);
  return is_known ? PyFloat_FromDouble(seconds) : NULL;
}

bool wait_for_event(ws_stream_t* stream, PyObject* object) {
  if (!Py_IS_TYPE(object, &event_type)) return false;
  ws_event_t* event = share_event(object);
  const bool waits = !event || ok(ws_stream_wait_event(stream, event));
  ws_event_release(event);
  return waits;
}

static PyTypeObject event_type = {
    TYPE_HEAD("Event", event_object_t),
    .tp_new = event_new,
    .tp_dealloc = event_dealloc,
    .tp_getset = (PyGetSetDef[]){{"done", get_done, .doc = NULL}, {0}},
    .tp_methods =
        (PyMethodDef[]){
            METHOD("record", event_record, METH_VARARGS | METH_KEYWORDS, NULL),
            METHOD("synchronize", event_synchronize, METH_NOARGS, NULL),
            METHOD("seconds_since", event_seconds_since, METH_O, NULL),
            {0},
        },
};

typedef struct timer_object_t {
  PyObject ob_base;
  ws_device_t* device;
  ws_timer_t* timer;  // NULL until it is entered
} timer_object_t;

static void timer_dealloc(PyObject* self) {
  ws_timer_release(((timer_object_t*)self)->timer);
  Py_TYPE(self)->tp_free(self);
}

static PyObject* timer_enter(PyObject* self, PyObject* unused) {
  timer_object_t* object = (timer_object_t*)self;
  if (object->timer)
    return PyErr_Format(PyExc_ValueError, "a timer runs once; call timer() for another");
  return ok(ws_timer_start(object->device, &object->timer)) ? Py_NewRef(self) : NULL;
}

static ws_timer_t* started_timer(PyObject* self) {
  ws_timer_t* timer = ((timer_object_t*)self)->timer;
  if (!timer)
    PyErr_SetString(PyExc_ValueError, "the timer has not started; write 'with timer() as t:'");
  return timer;
}

// An exception on its way out, such as a lost device's, is not buried under a second one.
static PyObject* timer_exit(PyObject* self, PyObject* arguments) {
  ws_timer_t* timer = started_timer(self);
  if (!timer) return NULL;
  const bool is_raising = PyTuple_GET_SIZE(arguments) && PyTuple_GET_ITEM(arguments, 0) != Py_None;
  const ws_status_t status = ws_timer_stop(timer);
  return none_if_ok(is_raising ? WS_OK : status);
}

static PyObject* get_seconds(PyObject* self, void* unused) {
  ws_timer_t* timer = started_timer(self);
  double seconds;
  return timer && ok(ws_timer_seconds(timer, &seconds)) ? PyFloat_FromDouble(seconds) : NULL;
}

static PyTypeObject timer_type = {
    TYPE_HEAD("Timer", timer_object_t),
    .tp_dealloc = timer_dealloc,
    .tp_getset = (PyGetSetDef[]){{"seconds", get_seconds, .doc = NULL}, {0}},
    .tp_methods =
        (PyMethodDef[]){
            METHOD("__enter__", timer_enter, METH_NOARGS, NULL),
            METHOD("__exit__", timer_exit, METH_VARARGS, NULL),
            {0},
        },
};

static PyObject* make_timer(PyObject* module, PyObject* arguments, PyObject* keywords) {
  ws_device_t* device = NULL;
  if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "|O&:timer", KEYWORDS("device"),
                                   parse_device, &device))
    return NULL;
  PyObject* self = timer_type.tp_alloc(&timer_type, 0);
  if (self) ((timer_object_t*)self)->device = device;
  return self;
}

bool events_init(PyObject* module) {
  static PyMethodDef functions[] = {
      METHOD("timer", make_timer, METH_VARARGS | METH_KEYWORDS, NULL),
      {0},
  };
  return PyModule_AddType(module, &event_type) == 0 && PyModule_AddType(module, &timer_type) == 0 &&
         PyModule_AddFunctions(module, functions) == 0;
}
