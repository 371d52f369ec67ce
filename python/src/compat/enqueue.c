// The bases of PyOpenCL's Kernel and Event, which make a plain call of a kernel.
#include "compat/compat.h"
#include "module/kernel.h"
// Needs Python.h first.
#include <structmember.h>

enum { MAX_ARGUMENTS = 256 };
enum { QUEUE, SIZE, BLOCK, FIRST_ARGUMENT };

typedef struct event_t {
  PyObject ob_base;
  PyObject* queue;
} event_t;

typedef struct enqueuer_t {
  PyObject ob_base;
  PyObject *kernel, *last_call;
} enqueuer_t;

typedef struct request_t {
  PyObject* const* arguments;
  Py_ssize_t count;
  PyObject *size, *block, *offset;  // the last two may be None
} request_t;

static PyObject *plain_stream_name, *event_type_name, *argument_name;
static PyTypeObject event_type;

static bool parse_extents(const char* name, PyObject* object, int least, int* ndim,
                          int64_t* out_extents) {
  integers_t extents;
  if (object == Py_None && *ndim) return true;
  if (!parse_integers(object, &extents)) return false;
  bool is_valid = *ndim ? extents.count == *ndim : extents.count >= 1 && extents.count <= 3;
  for (int axis = 0; axis < extents.count && is_valid; axis++)
    is_valid = (out_extents[axis] = extents.items[axis]) >= least;
  *ndim = extents.count;
  if (!is_valid)
    PyErr_Format(PyExc_ValueError,
                 "the %s is %R; it needs 1 to 3 numbers of at least %d, as many as the global size",
                 name, object, least);
  return is_valid;
}

static bool parse_desc(const request_t* request, ws_launch_desc_t* desc) {
  int ndim = 0;
  if (!parse_extents("global size", request->size, 0, &ndim, desc->size) ||
      !parse_extents("local size", request->block, 1, &ndim, desc->block) ||
      !parse_extents("global offset", request->offset, 0, &ndim, desc->offset))
    return false;
  for (int axis = 0; axis < ndim; axis++)
    if (!desc->size[axis]) desc->size[0] = 0;  // in C, only x can say so
  if (!desc->size[0]) desc->size[1] = 1;
  return true;
}

// A new reference. Local memory, images and samplers have what Warpsmith takes as `_argument`.
static PyObject* native_argument(PyObject* object) {
  if (PyObject_TypeCheck(object, &holder_type) || PyObject_CheckBuffer(object) ||
      PyLong_Check(object) || PyFloat_Check(object) || object == Py_None)
    return Py_NewRef(object);
  PyObject* native = PyObject_GetAttr(object, argument_name);
  if (native || !PyErr_ExceptionMatches(PyExc_AttributeError)) return native;
  PyErr_Clear();
  return Py_NewRef(object);
}

// The kernel gets only the address of an array's first element.
static bool check_contiguous(size_t count, const ws_value_t* values) {
  for (size_t i = 0; i < count; i++) {
    if (values[i].kind != WS_VALUE_ARRAY ||
        ws_array_is_contiguous(values[i].as.array, WS_KEEP_ORDER))
      continue;
    PyErr_Format(PyExc_ValueError,
                 "argument %zu is an array that is not contiguous; pass a copy, or its base_data "
                 "and offset if the kernel handles the strides",
                 i + 1);
    return false;
  }
  return true;
}

static PyObject* launch(PyObject* self, const request_t* request) {
  PyObject* kernel = ((enqueuer_t*)self)->kernel;
  if (!kernel || !Py_IS_TYPE(kernel, &kernel_type))
    return PyErr_Format(PyExc_TypeError, "a kernel comes from a program");
  if (request->count > MAX_ARGUMENTS)
    return PyErr_Format(PyExc_TypeError, "%zd arguments are too many", request->count);
  ws_launch_desc_t desc = {sizeof desc, .is_lenient = true};
  if (!parse_desc(request, &desc)) return NULL;
  PyObject *natives[MAX_ARGUMENTS], *keep = NULL, *result = NULL;
  size_t count = 0;
  while (count < (size_t)request->count &&
         (natives[count] = native_argument(request->arguments[count])))
    count++;
  if (count == (size_t)request->count) {
    ws_value_t values[MAX_ARGUMENTS];
    if (parse_held_arguments(natives, count, values, &keep) && check_contiguous(count, values))
      result = none_if_ok(ws_kernel_launch(kernel_of(kernel), &desc, count, values));
    release_held_arguments(values, count, keep);
  }
  while (count) Py_DECREF(natives[--count]);
  return result;
}

static PyObject* make_event(PyObject* self, PyObject* queue) {
  PyTypeObject* type = (PyTypeObject*)PyObject_GetAttr(self, event_type_name);
  PyObject* event = NULL;
  if (type && PyType_Check(type) && PyType_IsSubtype(type, &event_type))
    event = type->tp_alloc(type, 0);
  else if (type)
    PyErr_SetString(PyExc_TypeError, "_event_type must derive from EventBase");
  if (event) ((event_t*)event)->queue = Py_NewRef(queue);
  Py_XDECREF(type);
  return event;
}

// A call also sets the kernel's arguments, which must not keep memory alive.
static bool remember(enqueuer_t* self, const request_t* request) {
  PyObject* kept = PyTuple_New(request->count);
  for (Py_ssize_t i = 0; kept && i < request->count; i++) {
    PyObject* item = request->arguments[i];
    item = PyObject_TypeCheck(item, &holder_type) ? PyWeakref_NewRef(item, NULL) : Py_NewRef(item);
    PyTuple_SET_ITEM(kept, i, item);
    if (!item) Py_CLEAR(kept);
  }
  Py_XSETREF(self->last_call, kept);
  return kept != NULL;
}

// A queue's _plain_stream is None if its commands need more than a launch, such as timing.
static PyObject* enqueuer_call(PyObject* self, PyObject* arguments, PyObject* keywords) {
  PyObject* const* items = &PyTuple_GET_ITEM(arguments, 0);
  const Py_ssize_t count = PyTuple_GET_SIZE(arguments) - FIRST_ARGUMENT;
  const bool is_plain = count >= 0 && !needs_care() && !(keywords && PyDict_GET_SIZE(keywords));
  PyObject* stream = is_plain ? PyObject_GetAttr(items[QUEUE], plain_stream_name) : NULL;
  if (!stream || stream == Py_None) {
    PyErr_Clear();
    Py_XDECREF(stream);
    return call_in_python(self, arguments, keywords);
  }
  const request_t request = {items + FIRST_ARGUMENT, count, items[SIZE], items[BLOCK], Py_None};
  PyObject* done = enter_stream(stream) ? leave_stream(stream, launch(self, &request)) : NULL;
  Py_DECREF(stream);
  if (!done) return raise_translated(self);
  Py_DECREF(done);
  return remember((enqueuer_t*)self, &request) ? make_event(self, items[QUEUE]) : NULL;
}

static PyObject* enqueuer_launch(PyObject* self, PyObject* all) {
  request_t request;
  PyObject* arguments;
  if (!PyArg_ParseTuple(all, "O!OOO", &PyTuple_Type, &arguments, &request.size, &request.block,
                        &request.offset))
    return NULL;
  request.arguments = &PyTuple_GET_ITEM(arguments, 0);
  request.count = PyTuple_GET_SIZE(arguments);
  PyObject* done = launch(self, &request);
  return done ? done : raise_translated(self);
}

static void enqueuer_dealloc(PyObject* self) {
  Py_XDECREF(((enqueuer_t*)self)->kernel);
  Py_XDECREF(((enqueuer_t*)self)->last_call);
  Py_TYPE(self)->tp_free(self);
}

static PyTypeObject enqueuer_type = {
    ADAPTER_HEAD("Enqueuer", enqueuer_t),
    .tp_flags = Py_TPFLAGS_BASETYPE,
    .tp_new = PyType_GenericNew,
    .tp_dealloc = enqueuer_dealloc,
    .tp_call = enqueuer_call,
    .tp_members =
        (PyMemberDef[]){{"_kernel", T_OBJECT, offsetof(enqueuer_t, kernel), .flags = 0},
                        {"_last_call", T_OBJECT, offsetof(enqueuer_t, last_call), .flags = 0},
                        {0}},
    .tp_methods = (PyMethodDef[]){METHOD("_launch", enqueuer_launch, METH_VARARGS, NULL), {0}},
};

static void event_dealloc(PyObject* self) {
  Py_XDECREF(((event_t*)self)->queue);
  Py_TYPE(self)->tp_free(self);
}

static PyTypeObject event_type = {
    ADAPTER_HEAD("EventBase", event_t),
    .tp_flags = Py_TPFLAGS_BASETYPE,
    .tp_new = PyType_GenericNew,
    .tp_dealloc = event_dealloc,
    .tp_members = (PyMemberDef[]){{"_queue", T_OBJECT, offsetof(event_t, queue), .flags = 0}, {0}},
};

bool compat_enqueue_init(PyObject* module) {
  return (plain_stream_name = PyUnicode_InternFromString("_plain_stream")) &&
         (event_type_name = PyUnicode_InternFromString("_event_type")) &&
         (argument_name = PyUnicode_InternFromString("_argument")) &&
         PyModule_AddType(module, &enqueuer_type) == 0 &&
         PyModule_AddType(module, &event_type) == 0;
}
