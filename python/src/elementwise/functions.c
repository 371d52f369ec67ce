// A function object for each built-in elementwise operation, and result_type.
#include "base/docstrings.h"
#include "namespace.h"

enum { MAX_ARITY = 4 };

typedef struct function_object_t {
  PyObject ob_base;
  vectorcallfunc call;
  ws_op_t op;
  const char* doc;
} function_object_t;

// Our function for each of NumPy's ufuncs that has been met. warpsmith._interop.dispatch fills it
// in.
static PyObject* functions_by_ufunc;

static ws_op_t op_of(PyObject* self) { return ((function_object_t*)self)->op; }

PyObject* call_package(const char* module, const char* name, PyObject* const* arguments,
                       Py_ssize_t count, PyObject* keywords) {
  PyObject* imported = PyImport_ImportModule(module);
  PyObject* function = imported ? PyObject_GetAttrString(imported, name) : NULL;
  PyObject* result =
      function ? PyObject_Vectorcall(function, arguments, (size_t)count, keywords) : NULL;
  Py_XDECREF(imported);
  Py_XDECREF(function);
  return result;
}

// Whether there are keywords other than out.
static bool has_options(PyObject* keywords) {
  return keywords && PyTuple_GET_SIZE(keywords) &&
         (PyTuple_GET_SIZE(keywords) > 1 ||
          PyUnicode_CompareWithASCIIString(PyTuple_GET_ITEM(keywords, 0), "out") != 0);
}

// Calls the method of the class warpsmith._elementwise.ufuncs.Ufunc that has the rarer parts of
// NumPy's ufuncs.
static PyObject* call_ufunc_method(const char* name, PyObject* self, PyObject* const* arguments,
                                   Py_ssize_t count, PyObject* keywords) {
  PyObject* ufunc = call_package("warpsmith._elementwise.ufuncs", "Ufunc", &self, 1, NULL);
  PyObject* method = ufunc ? PyObject_GetAttrString(ufunc, name) : NULL;
  PyObject* result =
      method ? PyObject_Vectorcall(method, arguments, (size_t)count, keywords) : NULL;
  Py_XDECREF(ufunc);
  Py_XDECREF(method);
  return result;
}

static PyObject* apply(ws_op_t op, const ws_value_t* inputs, PyObject* out) {
  ws_array_t* result;
  if (!out) return made_result(ws_op_apply(op, ws_op_arity(op), inputs, &result), &result);
  return ok(ws_op_apply_into(op, ws_op_arity(op), inputs, array_of(out))) ? Py_NewRef(out) : NULL;
}

static PyObject* function_call(PyObject* self, PyObject* const* arguments, size_t flags,
                               PyObject* keywords) {
  const ws_op_t op = op_of(self);
  const size_t count = (size_t)PyVectorcall_NARGS(flags), arity = ws_op_arity(op);
  if (op == WS_OP_WHERE && count == 1 && !keywords)
    return call_package("warpsmith", "nonzero", arguments, 1, NULL);
  if (!count && arity == 1 && has_options(keywords))  // NumPy's sinc, i0 and fix take x by name
    return call_ufunc_method("call", self, arguments, 0, keywords);
  if (count != arity && count != arity + 1)
    return PyErr_Format(PyExc_TypeError, "%s takes %zu inputs, but got %zu", ws_op_name(op), arity,
                        count);
  if (has_options(keywords))
    return call_ufunc_method("call", self, arguments, (Py_ssize_t)count, keywords);
  PyObject* out = count > arity && arguments[arity] != Py_None ? arguments[arity] : NULL;
  if (!parse_keywords(ws_op_name(op), arguments + count, keywords, (const char*[]){"out", NULL},
                      &out))
    return NULL;
  if (out && PyTuple_Check(out) && PyTuple_GET_SIZE(out) == 1) out = PyTuple_GET_ITEM(out, 0);
  if (out && !is_array(out))
    return PyErr_Format(PyExc_TypeError, "out must be a warpsmith.Array, not %s",
                        Py_TYPE(out)->tp_name);
  ws_value_t inputs[MAX_ARITY];
  PyObject* keep = NULL;
  PyObject* result =
      parse_operands(arity, arguments, out, inputs, &keep) ? apply(op, inputs, out) : NULL;
  Py_XDECREF(keep);
  for (size_t i = 0; !out && i < arity; i++)
    if (is_derived_array(arguments[i])) return in_class_of(result, arguments[i]);
  return result;
}

static PyObject* get_name(PyObject* self, void* unused) {
  return PyUnicode_FromString(ws_op_name(op_of(self)));
}
static PyObject* function_reduce(PyObject* self, PyObject* unused) { return get_name(self, NULL); }
static PyObject* function_repr(PyObject* self) {
  return PyUnicode_FromFormat("<warpsmith function %s>", ws_op_name(op_of(self)));
}

static PyObject* get_arity(PyObject* self, void* unused) {
  return PyLong_FromSize_t(ws_op_arity(op_of(self)));
}

static PyObject* get_doc(PyObject* self, void* unused) {
  const char* doc = ((function_object_t*)self)->doc;
  if (!doc) Py_RETURN_NONE;
  PyObject* signature = call_ufunc_method("signature", self, NULL, 0, NULL);
  if (!signature) return NULL;
  PyObject* text = PyUnicode_FromFormat("%s%S\n\n%s\n\n%s", ws_op_name(op_of(self)), signature, doc,
                                        without_signature(find_docstring("Function", "__call__")));
  Py_DECREF(signature);
  return text;
}

// `name` is that of a method of Ufunc.
static PyObject* get_described(PyObject* self, void* name) {
  return call_ufunc_method(name, self, NULL, 0, NULL);
}

#define UFUNC_METHOD(name)                                                                    \
  static PyObject* ufunc_##name(PyObject* self, PyObject* const* arguments, Py_ssize_t count, \
                                PyObject* keywords) {                                         \
    return call_ufunc_method(#name, self, arguments, count, keywords);                        \
  }
UFUNC_METHOD(reduce)
UFUNC_METHOD(accumulate)
UFUNC_METHOD(outer)
UFUNC_METHOD(at)
UFUNC_METHOD(reduceat)

static PyGetSetDef properties[] = {{"__name__", get_name, .doc = NULL},
                                   {"__doc__", get_doc, .doc = NULL},
                                   {"__signature__", get_described, .closure = "signature"},
                                   {"identity", get_described, .closure = "identity"},
                                   {"nout", get_described, .closure = "nout"},
                                   {"nargs", get_described, .closure = "nargs"},
                                   {"nin", get_arity, .doc = NULL},
                                   {0}};

enum { VECTORCALL = METH_FASTCALL | METH_KEYWORDS };

static PyMethodDef methods[] = {METHOD("reduce", ufunc_reduce, VECTORCALL, NULL),
                                METHOD("accumulate", ufunc_accumulate, VECTORCALL, NULL),
                                METHOD("outer", ufunc_outer, VECTORCALL, NULL),
                                METHOD("at", ufunc_at, VECTORCALL, NULL),
                                METHOD("reduceat", ufunc_reduceat, VECTORCALL, NULL),
                                METHOD("__reduce__", function_reduce, METH_NOARGS, NULL),
                                {0}};

static PyTypeObject function_type = {
    TYPE_HEAD("_core.Function", function_object_t),
    .tp_flags = Py_TPFLAGS_HAVE_VECTORCALL,
    .tp_call = PyVectorcall_Call,
    .tp_vectorcall_offset = offsetof(function_object_t, call),
    .tp_repr = function_repr,
    .tp_getset = properties,
    .tp_methods = methods,
};

// A NumPy number on the left of an operator arrives here, so a plain call runs no Python.
PyObject* array_ufunc(PyObject* self, PyObject* const* arguments, Py_ssize_t count,
                      PyObject* keywords) {
  const bool is_call = count >= 2 && PyUnicode_Check(arguments[1]) &&
                       PyUnicode_CompareWithASCIIString(arguments[1], "__call__") == 0;
  PyObject* function = is_call ? PyDict_GetItem(functions_by_ufunc, arguments[0]) : NULL;
  const Py_ssize_t inputs = count - 2;
  bool are_ours = function != NULL;
  for (Py_ssize_t i = 0; are_ours && i < inputs; i++) {
    ws_value_t value;
    const int found = try_operand(arguments[2 + i], &value);
    if (found < 0) return NULL;
    are_ours = found;
  }
  return are_ours ? PyObject_Vectorcall(function, arguments + 2, (size_t)inputs, keywords)
                  : call_package("warpsmith._interop.dispatch", "array_ufunc", arguments, count,
                                 keywords);
}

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

void document_function(PyObject* object, const char* text) {
  if (Py_IS_TYPE(object, &function_type)) ((function_object_t*)object)->doc = text;
}

bool functions_init(PyObject* module) {
  static PyMethodDef functions[] = {METHOD("result_type", result_type, METH_VARARGS, NULL), {0}};
  bool is_ready = (functions_by_ufunc = PyDict_New()) &&
                  PyModule_AddObjectRef(module, "functions_by_ufunc", functions_by_ufunc) == 0 &&
                  PyModule_AddType(module, &function_type) == 0 &&
                  PyModule_AddFunctions(module, functions) == 0;
  for (ws_op_t op = 0; is_ready && ws_op_name(op); op++) {
    function_object_t* function = PyObject_New(function_object_t, &function_type);
    if (!function) return false;
    function->call = function_call;
    function->op = op;
    function->doc = NULL;
    is_ready = PyModule_AddObjectRef(module, ws_op_name(op), (PyObject*)function) == 0;
    Py_DECREF(function);
  }
  return is_ready;
}
