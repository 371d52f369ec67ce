// The base of PyCUDA's Function: its calls, plain and prepared.
#include "compat/compat.h"
#include "module/kernel.h"
// Needs Python.h first.
#include <structmember.h>

enum { MAX_ARGUMENTS = 256 };

typedef struct launcher_t {
  PyObject ob_base;
  PyObject *kernel, *stream;
  char is_plain;  // nothing needs doing before a launch
} launcher_t;

enum { BLOCK, GRID, STREAM, SHARED, TEXREFS, OWN_STREAM, NAME_COUNT };
static PyObject* names[NAME_COUNT];

typedef struct request_t {
  PyObject* const* arguments;
  Py_ssize_t count;
  PyObject* options[TEXREFS];  // each may be NULL
} request_t;

static bool parse_extents(const char* name, PyObject* object, int64_t* out_extents) {
  integers_t extents = {.count = 0};
  if (object && !parse_integers(object, &extents)) return false;
  bool is_valid = extents.count <= 3;
  for (int axis = 0; axis < 3; axis++)
    is_valid &= (out_extents[axis] = axis < extents.count ? extents.items[axis] : 1) > 0;
  if (!is_valid)
    PyErr_Format(PyExc_ValueError, "a %s has up to 3 extents, each at least 1, not %R", name,
                 object);
  return is_valid;
}

static bool parse_desc(const request_t* request, ws_launch_desc_t* desc) {
  PyObject* shared = request->options[SHARED];
  if (shared && shared != Py_None) desc->shared = PyNumber_AsSsize_t(shared, PyExc_ValueError);
  return !(desc->shared == -1 && PyErr_Occurred()) &&
         parse_extents("grid", request->options[GRID], desc->grid) &&
         parse_extents("block", request->options[BLOCK], desc->block);
}

static PyObject* find_own_stream(const launcher_t* self, PyObject* given) {
  if (!given || given == Py_None) return Py_XNewRef(self->stream);
  PyObject* stream = PyObject_GetAttr(given, names[OWN_STREAM]);
  return stream ? stream
                : PyErr_Format(PyExc_TypeError, "stream must be a Stream or None, not %s",
                               Py_TYPE(given)->tp_name);
}

static PyObject* submit(const launcher_t* self, const request_t* request,
                        const ws_value_t* values) {
  ws_launch_desc_t desc = {sizeof desc, .is_lenient = true};
  if (!parse_desc(request, &desc)) return NULL;
  PyObject *stream = find_own_stream(self, request->options[STREAM]), *result = NULL;
  if (stream && enter_stream(stream))
    result = leave_stream(stream, none_if_ok(ws_kernel_launch(kernel_of(self->kernel), &desc,
                                                              (size_t)request->count, values)));
  Py_XDECREF(stream);
  return result;
}

static PyObject* launch(PyObject* object, const request_t* request) {
  const launcher_t* self = (launcher_t*)object;
  if (!self->kernel || !self->stream || !Py_IS_TYPE(self->kernel, &kernel_type))
    return PyErr_Format(PyExc_TypeError, "a function comes from a module's get_function");
  if (request->count > MAX_ARGUMENTS)
    return PyErr_Format(PyExc_TypeError, "%zd arguments are too many", request->count);
  ws_value_t values[MAX_ARGUMENTS];
  PyObject *keep = NULL, *result = NULL;
  if (parse_held_arguments(request->arguments, (size_t)request->count, values, &keep))
    result = submit(self, request, values);
  release_held_arguments(values, (size_t)request->count, keep);
  return result ? result : raise_translated(object);
}

static bool is_plain(PyObject* self, const request_t* request) {
  for (Py_ssize_t i = 0; i < request->count; i++) {
    PyObject* argument = request->arguments[i];
    // NumPy's numbers and arrays have buffers.
    if (!PyObject_CheckBuffer(argument) && !PyLong_Check(argument) && !PyFloat_Check(argument) &&
        !PyObject_TypeCheck(argument, &holder_type))
      return false;
  }
  return ((launcher_t*)self)->is_plain && !needs_care();
}

// Keywords that a program spells out are interned. Any other goes the long way.
static bool read_keywords(PyObject* keywords, request_t* request) {
  PyObject *key, *value;
  for (Py_ssize_t at = 0; keywords && PyDict_Next(keywords, &at, &key, &value);) {
    int which = 0;
    while (which <= TEXREFS && key != names[which]) which++;
    if (which > TEXREFS) return false;
    if (which < TEXREFS) request->options[which] = value;
  }
  return request->options[BLOCK] && request->options[BLOCK] != Py_None;
}

static PyObject* launcher_call(PyObject* self, PyObject* arguments, PyObject* keywords) {
  request_t request = {&PyTuple_GET_ITEM(arguments, 0), .count = PyTuple_GET_SIZE(arguments)};
  return read_keywords(keywords, &request) && is_plain(self, &request)
             ? launch(self, &request)
             : call_in_python(self, arguments, keywords);
}

static PyObject* launcher_launch(PyObject* self, PyObject* all) {
  request_t request;
  PyObject *arguments, **options = request.options;
  if (!PyArg_ParseTuple(all, "O!OOOO", &PyTuple_Type, &arguments, &options[GRID], &options[BLOCK],
                        &options[SHARED], &options[STREAM]))
    return NULL;
  request.arguments = &PyTuple_GET_ITEM(arguments, 0);
  request.count = PyTuple_GET_SIZE(arguments);
  return launch(self, &request);
}

static PyObject* launch_in_python(PyObject* self, const request_t* request) {
  PyObject *arguments = PyTuple_New(request->count), *keywords = PyDict_New(), *result = NULL;
  bool is_ready = arguments && keywords;
  for (Py_ssize_t i = 0; is_ready && i < request->count; i++)
    PyTuple_SET_ITEM(arguments, i, Py_NewRef(request->arguments[i]));
  for (int i = 0; is_ready && i < TEXREFS; i++)
    is_ready = !request->options[i] || !PyDict_SetItem(keywords, names[i], request->options[i]);
  if (is_ready) result = call_in_python(self, arguments, keywords);
  Py_XDECREF(arguments);
  Py_XDECREF(keywords);
  return result;
}

// The grid, the block and perhaps the stream lead the kernel's arguments.
static PyObject* call_prepared(PyObject* self, PyObject* const* all, Py_ssize_t count,
                               PyObject* keywords, Py_ssize_t leading) {
  if (count < leading)
    return PyErr_Format(PyExc_TypeError, "a prepared call starts with the grid%s",
                        leading == 2 ? " and the block" : ", the block and the stream");
  request_t request = {all + leading,
                       count - leading,
                       {[GRID] = all[0], [BLOCK] = all[1], [STREAM] = leading > 2 ? all[2] : NULL}};
  if (!parse_keywords("a prepared call", all + count, keywords,
                      (const char*[]){"shared_size", NULL}, &request.options[SHARED]))
    return NULL;
  return (is_plain(self, &request) ? launch : launch_in_python)(self, &request);
}

static PyObject* prepared_call(PyObject* self, PyObject* const* all, Py_ssize_t count,
                               PyObject* keywords) {
  return call_prepared(self, all, count, keywords, 2);
}

static PyObject* prepared_async_call(PyObject* self, PyObject* const* all, Py_ssize_t count,
                                     PyObject* keywords) {
  return call_prepared(self, all, count, keywords, 3);
}

static void launcher_dealloc(PyObject* self) {
  Py_XDECREF(((launcher_t*)self)->kernel);
  Py_XDECREF(((launcher_t*)self)->stream);
  Py_TYPE(self)->tp_free(self);
}

static PyTypeObject launcher_type = {
    ADAPTER_HEAD("Launcher", launcher_t),
    .tp_flags = Py_TPFLAGS_BASETYPE,
    .tp_new = PyType_GenericNew,
    .tp_dealloc = launcher_dealloc,
    .tp_call = launcher_call,
    .tp_members =
        (PyMemberDef[]){
            {"_kernel", T_OBJECT, offsetof(launcher_t, kernel), .flags = 0},
            {"_stream", T_OBJECT, offsetof(launcher_t, stream), .flags = 0},
            {"_is_plain", T_BOOL, offsetof(launcher_t, is_plain), .flags = 0},
            {0},
        },
    .tp_methods =
        (PyMethodDef[]){
            METHOD("_launch", launcher_launch, METH_VARARGS, NULL),
            METHOD("prepared_call", prepared_call, METH_FASTCALL | METH_KEYWORDS, NULL),
            METHOD("prepared_async_call", prepared_async_call, METH_FASTCALL | METH_KEYWORDS, NULL),
            {0},
        },
};

bool compat_launcher_init(PyObject* module) {
  static const char* const texts[] = {"block", "grid", "stream", "shared", "texrefs", "_stream"};
  for (int i = 0; i < NAME_COUNT; i++)
    if (!(names[i] = PyUnicode_InternFromString(texts[i]))) return false;
  return PyModule_AddType(module, &launcher_type) == 0;
}
