// A function of the extension that also takes host data. Arrays reach it with no Python on the way.
// A call that it refuses with TypeError goes to a Python function, which uploads and calls again.
#include "basics/basics.h"

typedef struct hosted_object_t {
  PyObject ob_base;
  vectorcallfunc call;
  PyObject *function, *otherwise, *attributes;
} hosted_object_t;

static PyObject* hosted_call(PyObject* self, PyObject* const* arguments, size_t flags,
                             PyObject* keywords) {
  const hosted_object_t* hosted = (hosted_object_t*)self;
  PyObject* result = PyObject_Vectorcall(hosted->function, arguments, flags, keywords);
  if (result || !PyErr_ExceptionMatches(PyExc_TypeError)) return result;
  PyErr_Clear();
  return PyObject_Vectorcall(hosted->otherwise, arguments, flags, keywords);
}

static PyObject* hosted_new(PyTypeObject* type, PyObject* arguments, PyObject* keywords) {
  PyObject *function, *otherwise;
  if (!PyArg_ParseTuple(arguments, "OO", &function, &otherwise)) return NULL;
  hosted_object_t* self = (hosted_object_t*)type->tp_alloc(type, 0);
  if (!self) return NULL;
  self->call = hosted_call;
  self->function = Py_NewRef(function);
  self->otherwise = Py_NewRef(otherwise);
  return (PyObject*)self;
}

static void hosted_dealloc(PyObject* self) {
  const hosted_object_t* hosted = (hosted_object_t*)self;
  Py_DECREF(hosted->function);
  Py_DECREF(hosted->otherwise);
  Py_XDECREF(hosted->attributes);
  Py_TYPE(self)->tp_free(self);
}

static PyObject* hosted_repr(PyObject* self) {
  return PyObject_Repr(((hosted_object_t*)self)->function);
}

static PyObject* hosted_reduce(PyObject* self, PyObject* unused) {
  return PyObject_GetAttrString(self, "__name__");
}

// With this, help() shows it as a function.
static PyObject* hosted_get(PyObject* self, PyObject* instance, PyObject* owner) {
  return Py_NewRef(self);
}

static PyGetSetDef properties[] = {
    {"__dict__", PyObject_GenericGetDict, PyObject_GenericSetDict, .doc = NULL}, {0}};
static PyMethodDef methods[] = {METHOD("__reduce__", hosted_reduce, METH_NOARGS, NULL), {0}};

static PyTypeObject hosted_type = {
    TYPE_HEAD("_core.Hosted", hosted_object_t),
    .tp_flags = Py_TPFLAGS_HAVE_VECTORCALL,
    .tp_new = hosted_new,
    .tp_dealloc = hosted_dealloc,
    .tp_call = PyVectorcall_Call,
    .tp_vectorcall_offset = offsetof(hosted_object_t, call),
    .tp_dictoffset = offsetof(hosted_object_t, attributes),
    .tp_descr_get = hosted_get,
    .tp_repr = hosted_repr,
    .tp_getset = properties,
    .tp_methods = methods,
};

bool hosted_init(PyObject* module) { return PyModule_AddType(module, &hosted_type) == 0; }
