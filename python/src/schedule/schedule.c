// warpsmith.evaluate, and what warpsmith.eager and warpsmith.fuse are made of.
#include "interop/borrow.h"
#include "namespace.h"

static PyObject* evaluate(PyObject* module, PyObject* const* arguments, Py_ssize_t count) {
  for (Py_ssize_t i = 0; i < count; i++)
    if (!is_array(arguments[i]))
      return PyErr_Format(PyExc_TypeError, "evaluate takes arrays, not %s",
                          Py_TYPE(arguments[i])->tp_name);
  for (Py_ssize_t i = 0; i < count; i++)
    if (!ok(ws_evaluate(1, (ws_array_t*[]){array_of(arguments[i])}))) return NULL;
  return none_if_ok(count ? WS_OK : ws_evaluate(0, NULL));
}

static PyObject* eager_begin(PyObject* module, PyObject* unused) {
  return none_if_ok(ws_eager_begin());
}

static PyObject* eager_end(PyObject* module, PyObject* unused) {
  ws_eager_end();
  Py_RETURN_NONE;
}

static PyObject* step_count(PyObject* module, PyObject* unused) {
  return PyLong_FromSize_t(ws_step_count());
}

typedef struct fused_object_t {
  PyObject ob_base;
  vectorcallfunc call;
  PyObject *function, *attributes;
} fused_object_t;

static bool is_ours(PyObject* object) {
  return is_array(object) || PyFloat_CheckExact(object) || PyLong_CheckExact(object);
}

static PyObject* fused_call(PyObject* self, PyObject* const* arguments, size_t flags,
                            PyObject* keywords) {
  const Py_ssize_t count = PyVectorcall_NARGS(flags);
  bool are_ours = !keywords;
  for (Py_ssize_t i = 0; i < count && are_ours; i++) are_ours = is_ours(arguments[i]);
  if (!are_ours && has_foreign(arguments, count, keywords))
    return call_borrowing(self, arguments, count, keywords);
  ws_fusing_begin();
  PyObject* result =
      PyObject_Vectorcall(((fused_object_t*)self)->function, arguments, flags, keywords);
  const ws_status_t status = ws_fusing_end();
  if (result && !ok(status)) Py_CLEAR(result);
  return result;
}

static PyObject* fused_get(PyObject* self, PyObject* instance, PyObject* owner) {
  return instance && instance != Py_None ? PyMethod_New(self, instance) : Py_NewRef(self);
}

static PyObject* fused_repr(PyObject* self) {
  return PyUnicode_FromFormat("warpsmith.fuse(%R)", ((fused_object_t*)self)->function);
}

static PyObject* fused_reduce(PyObject* self, PyObject* unused) {
  return call_package("warpsmith._pickle", "reduce_fused", &self, 1, NULL);
}

static PyObject* count_steps(PyObject* self, PyObject* arguments, PyObject* keywords) {
  return call_package("warpsmith._schedule.fuse", "count_steps",
                      (PyObject*[]){self, arguments, keywords ? keywords : Py_None}, 3, NULL);
}

static PyObject* fused_new(PyTypeObject* type, PyObject* arguments, PyObject* keywords) {
  PyObject* function;
  fused_object_t* self =
      PyArg_ParseTuple(arguments, "O", &function) ? (fused_object_t*)type->tp_alloc(type, 0) : NULL;
  if (!self) return NULL;
  self->call = fused_call;
  self->function = Py_NewRef(function);
  return (PyObject*)self;
}

// Like a bound method, it needs no tp_clear: any cycle also passes through something mutable.
static int fused_traverse(PyObject* object, visitproc visit, void* arg) {
  const fused_object_t* self = (fused_object_t*)object;
  Py_VISIT(self->function);
  Py_VISIT(self->attributes);
  return 0;
}

static void fused_dealloc(PyObject* object) {
  fused_object_t* self = (fused_object_t*)object;
  PyObject_GC_UnTrack(object);
  Py_XDECREF(self->function);
  Py_XDECREF(self->attributes);
  Py_TYPE(object)->tp_free(object);
}

static PyTypeObject fused_type = {
    TYPE_HEAD("_core.Fused", fused_object_t),
    .tp_flags = Py_TPFLAGS_HAVE_VECTORCALL | Py_TPFLAGS_HAVE_GC,
    .tp_new = fused_new,
    .tp_dealloc = fused_dealloc,
    .tp_traverse = fused_traverse,
    .tp_call = PyVectorcall_Call,
    .tp_vectorcall_offset = offsetof(fused_object_t, call),
    .tp_dictoffset = offsetof(fused_object_t, attributes),
    .tp_descr_get = fused_get,
    .tp_repr = fused_repr,
    .tp_getset = (PyGetSetDef[]){{"__dict__", PyObject_GenericGetDict, .doc = NULL}, {0}},
    .tp_methods =
        (PyMethodDef[]){METHOD("count_steps", count_steps, METH_VARARGS | METH_KEYWORDS, NULL),
                        METHOD("__reduce__", fused_reduce, METH_NOARGS, NULL),
                        {0}},
};

bool schedule_init(PyObject* module) {
  static PyMethodDef functions[] = {METHOD("evaluate", evaluate, METH_FASTCALL, NULL),
                                    METHOD("eager_begin", eager_begin, METH_NOARGS, NULL),
                                    METHOD("eager_end", eager_end, METH_NOARGS, NULL),
                                    METHOD("step_count", step_count, METH_NOARGS, NULL),
                                    {0}};
  return PyModule_AddType(module, &fused_type) == 0 &&
         PyModule_AddFunctions(module, functions) == 0;
}
