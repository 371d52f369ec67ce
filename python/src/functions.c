// A function object for each built-in elementwise operation, and result_type.
#include "stand_in.h"

enum { MAX_ARITY = 4 };

typedef struct function_object_t {
  PyObject ob_base;
  vectorcallfunc call;
  ws_op_t op;
} function_object_t;

static ws_op_t op_of(PyObject* self) { return ((function_object_t*)self)->op; }

static PyObject* function_call(PyObject* self, PyObject* const* arguments, size_t flags,
                               PyObject* keywords) {
  const ws_op_t op = op_of(self);
  const size_t count = (size_t)PyVectorcall_NARGS(flags), arity = ws_op_arity(op);
  PyObject* stand_in = find_stand_in(arguments, (Py_ssize_t)count, keywords);
  if (stand_in)
    return call_stand_in(stand_in, ws_op_name(op), arguments, (Py_ssize_t)count, keywords);
  if (count != arity && count != arity + 1)
    return PyErr_Format(PyExc_TypeError, "%s takes %zu inputs, but got %zu", ws_op_name(op), arity,
                        count);
  PyObject* out = count > arity && arguments[arity] != Py_None ? arguments[arity] : NULL;
  if (!parse_keywords(ws_op_name(op), arguments + count, keywords, (const char*[]){"out", NULL},
                      &out))
    return NULL;
  ws_value_t inputs[MAX_ARITY];
  for (size_t i = 0; i < arity; i++)
    if (!parse_operand(arguments[i], &inputs[i])) return NULL;
  ws_array_t* result;
  if (!out) return made_array(ws_op_apply(op, arity, inputs, &result), &result);
  if (PyTuple_Check(out) && PyTuple_GET_SIZE(out) == 1) out = PyTuple_GET_ITEM(out, 0);
  if (!is_array(out))
    return PyErr_Format(PyExc_TypeError, "out must be a warpsmith.Array, not %s",
                        Py_TYPE(out)->tp_name);
  return ok(ws_op_apply_into(op, arity, inputs, array_of(out))) ? Py_NewRef(out) : NULL;
}

static PyObject* get_name(PyObject* self, void* unused) {
  return PyUnicode_FromString(ws_op_name(op_of(self)));
}
static PyObject* function_reduce(PyObject* self, PyObject* unused) { return get_name(self, NULL); }
static PyObject* function_repr(PyObject* self) {
  return PyUnicode_FromFormat("<warpsmith function %s>", ws_op_name(op_of(self)));
}

static PyTypeObject function_type = {
    TYPE_HEAD("_core.Function", function_object_t),
    .tp_doc =
        "An elementwise function of arrays and numbers, with NumPy's broadcasting and promotion. "
        "It takes out=.",
    .tp_flags = Py_TPFLAGS_HAVE_VECTORCALL,
    .tp_call = PyVectorcall_Call,
    .tp_vectorcall_offset = offsetof(function_object_t, call),
    .tp_repr = function_repr,
    .tp_getset = (PyGetSetDef[]){{"__name__", get_name, .doc = NULL}, {0}},
    .tp_methods = (PyMethodDef[]){METHOD("__reduce__", function_reduce, METH_NOARGS, NULL), {0}},
};

// A dtype stands for a number of that type.
static bool parse_typed(PyObject* object, ws_value_t* out_value) {
  const int found = try_operand(object, out_value);
  const ws_dtype_t* dtype = NULL;
  if (found || !parse_dtype(object, &dtype)) return found > 0;
  *out_value = ws_value_typed(dtype ? dtype : WS_FLOAT64, (double[2]){0});
  return true;
}

static PyObject* result_type(PyObject* module, PyObject* arguments) {
  const size_t count = (size_t)PyTuple_GET_SIZE(arguments);
  ws_value_t* values = PyMem_Calloc(count + 1, sizeof *values);
  if (!values) return PyErr_NoMemory();
  bool is_parsed = true;
  for (size_t i = 0; i < count && is_parsed; i++)
    is_parsed = parse_typed(PyTuple_GET_ITEM(arguments, i), &values[i]);
  const ws_dtype_t* dtype;
  PyObject* result =
      is_parsed && ok(ws_result_type(count, values, &dtype)) ? from_dtype(dtype) : NULL;
  PyMem_Free(values);
  return result;
}

bool functions_init(PyObject* module) {
  static PyMethodDef functions[] = {METHOD("result_type", result_type, METH_VARARGS,
                                           "The dtype that arrays, dtypes and numbers promote to."),
                                    {0}};
  bool is_ready = PyModule_AddType(module, &function_type) == 0 &&
                  PyModule_AddFunctions(module, functions) == 0;
  for (ws_op_t op = 0; is_ready && ws_op_name(op); op++) {
    function_object_t* function = PyObject_New(function_object_t, &function_type);
    if (!function) return false;
    function->call = function_call;
    function->op = op;
    is_ready = PyModule_AddObjectRef(module, ws_op_name(op), (PyObject*)function) == 0;
    Py_DECREF(function);
  }
  return is_ready;
}
