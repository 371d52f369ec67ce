// matmul, the @ operator, and the other products.
#include "basics/basics.h"
#include "fft/fft.h"
#include "linalg/factors.h"

enum { MAX_NAMES = 5 };

// A call's two operands, and its other arguments, which are NULL where they are absent or None.
typedef struct call_t {
  ws_array_t* operands[2];
  PyObject* options[MAX_NAMES - 2];
} call_t;

// As in NumPy, a number becomes an array of no axes and of its own dtype.
static bool read_operands(const char* name, PyObject* const* objects, call_t* call) {
  if (!objects[0] || !objects[1]) {
    PyErr_Format(PyExc_TypeError, "%s needs two operands", name);
    return false;
  }
  for (int i = 0; i < 2; i++) {
    ws_value_t value;
    PyObject* held = upload_if_host(objects[i], objects[!i]);
    const bool is_read = held && parse_operand(held, &value);
    if (is_read && value.kind == WS_VALUE_ARRAY)
      ws_array_retain(call->operands[i] = value.as.array);
    Py_XDECREF(held);
    if (!is_read) return false;
    if (value.kind == WS_VALUE_ARRAY) continue;
    ws_device_t* device = is_array(objects[!i]) ? ws_array_device(array_of(objects[!i])) : NULL;
    if (!ok(ws_array_full(&WS_DESC(ws_array_desc_t, .device = device), value, &call->operands[i])))
      return false;
  }
  return true;
}

static PyObject* finish(call_t* call, PyObject* result) {
  ws_array_release(call->operands[0]);
  ws_array_release(call->operands[1]);
  return result;
}

typedef struct function_t {
  const char* name;
  int positional;
  const char* names[MAX_NAMES + 1];
  PyObject* (*run)(const call_t* call);
} function_t;

// `self` is the Array of a method, or the module.
static PyObject* call_function(const function_t* function, PyObject* self,
                               PyObject* const* arguments, Py_ssize_t count, PyObject* keywords) {
  const int first = is_array(self);
  if (first + count > function->positional)
    return PyErr_Format(PyExc_TypeError, "%s takes at most %d positional arguments, but got %zd",
                        function->name, function->positional - first, count);
  PyObject* given[MAX_NAMES] = {first ? self : NULL};
  for (Py_ssize_t i = 0; i < count; i++)
    given[first + i] = arguments[i] == Py_None ? NULL : arguments[i];
  if (!parse_keywords(function->name, arguments + count, keywords, function->names, given))
    return NULL;
  call_t call = {.options = {given[2], given[3], given[4]}};
  const bool has_out = function->names[2] && strcmp(function->names[2], "out") == 0;
  if (has_out && given[2] && !is_array(given[2]))
    return PyErr_Format(PyExc_TypeError, "out must be a warpsmith.Array, not %s",
                        Py_TYPE(given[2])->tp_name);
  return finish(&call, read_operands(function->name, given, &call) ? function->run(&call) : NULL);
}

static PyObject* run_matmul(const call_t* call) {
  PyObject *out = call->options[0], *dtype = call->options[1], *allow_tf32 = call->options[2];
  const int allows = allow_tf32 ? PyObject_IsTrue(allow_tf32) : 0;
  ws_matmul_desc_t desc = WS_DESC(ws_matmul_desc_t, .allow_tf32 = allows > 0);
  if (allows < 0 || (dtype && !parse_dtype(dtype, &desc.dtype))) return NULL;
  ws_array_t *a = call->operands[0], *b = call->operands[1], *result;
  if (!out) return made_result(ws_matmul(a, b, &desc, &result), &result);
  return ok(ws_matmul_into(a, b, &desc, array_of(out))) ? Py_NewRef(out) : NULL;
}

static PyObject* run_vecdot(const call_t* call) {
  PyObject* out = call->options[0];
  const int64_t axis = call->options[1] ? PyNumber_AsSsize_t(call->options[1], NULL) : -1;
  if (axis == -1 && PyErr_Occurred()) return NULL;
  ws_array_t *a = call->operands[0], *b = call->operands[1], *result;
  if (!out) return made_result(ws_vecdot(a, b, axis, &result), &result);
  return ok(ws_vecdot_into(a, b, axis, array_of(out))) ? Py_NewRef(out) : NULL;
}

static bool parse_axis_pair(PyObject* object, integers_t* axes) {
  PyObject* pair = PySequence_Tuple(object);
  bool is_valid =
      pair && PyTuple_GET_SIZE(pair) == 2 && parse_integers(PyTuple_GET_ITEM(pair, 0), &axes[0]) &&
      parse_integers(PyTuple_GET_ITEM(pair, 1), &axes[1]) && axes[0].count == axes[1].count;
  Py_XDECREF(pair);
  if (!is_valid && !PyErr_Occurred())
    PyErr_Format(PyExc_ValueError,
                 "tensordot: axes must be a number, or two sequences of one length, not %R",
                 object);
  return is_valid;
}

static PyObject* run_tensordot(const call_t* call) {
  PyObject* given = call->options[0];
  ws_array_t *a = call->operands[0], *b = call->operands[1], *result;
  if (given && PySequence_Check(given) && !is_zero_dimensional(given)) {
    integers_t axes[2];
    if (!parse_axis_pair(given, axes)) return NULL;
    return made_result(ws_tensordot(a, b, axes[0].count, axes[0].items, axes[1].items, &result),
                       &result);
  }
  int count = 2;
  if (given && !PyArg_Parse(given, "i", &count)) return NULL;
  return made_result(ws_tensordot(a, b, count, NULL, NULL, &result), &result);
}

// As in NumPy, `out` has exactly the result's shape. Consumes the result.
static PyObject* store(const char* name, PyObject* result, PyObject* out) {
  if (!result || !out) return result;
  ws_array_t *from = array_of(result), *to = array_of(out);
  const int ndim = ws_array_ndim(from);
  bool is_stored = false;
  if (ws_array_ndim(to) != ndim ||
      memcmp(ws_array_shape(to), ws_array_shape(from), (size_t)ndim * sizeof(int64_t)) != 0) {
    PyObject *has = from_integers(ws_array_ndim(to), ws_array_shape(to)),
             *needs = from_integers(ndim, ws_array_shape(from));
    if (has && needs)
      PyErr_Format(PyExc_ValueError, "%s: the output has shape %R, but the result has shape %R",
                   name, has, needs);
    Py_XDECREF(has);
    Py_XDECREF(needs);
  } else {
    // Unlike an assignment, an operation refuses a cast to a lower kind.
    const ws_value_t inputs[] = {ws_value_bool(true), ws_value_array(from), ws_value_array(from)};
    is_stored = ok(ws_op_apply_into(WS_OP_WHERE, 3, inputs, to));
  }
  Py_DECREF(result);
  return is_stored ? Py_NewRef(out) : NULL;
}

#define RUN(name)                                                                        \
  static PyObject* run_##name(const call_t* call) {                                      \
    ws_array_t* result;                                                                  \
    const ws_status_t status = ws_##name(call->operands[0], call->operands[1], &result); \
    return store(#name, made_result(status, &result), call->options[0]);                 \
  }
RUN(dot)
RUN(inner)
RUN(outer)
RUN(vdot)

#define NAMES(...) \
  { __VA_ARGS__ }
#define FUNCTIONS(X)                                        \
  X(matmul, 3, NAMES("", "", "out", "dtype", "allow_tf32")) \
  X(vecdot, 3, NAMES("", "", "out", "axis"))                \
  X(tensordot, 3, NAMES("a", "b", "axes"))                  \
  X(dot, 3, NAMES("a", "b", "out"))                         \
  X(inner, 2, NAMES("", ""))                                \
  X(outer, 3, NAMES("a", "b", "out"))                       \
  X(vdot, 2, NAMES("", ""))

#define DEFINE(name, positional, names)                                                         \
  static PyObject* product_##name(PyObject* self, PyObject* const* arguments, Py_ssize_t count, \
                                  PyObject* keywords) {                                         \
    static const function_t function = {#name, positional, names, run_##name};                  \
    return call_function(&function, self, arguments, count, keywords);                          \
  }
FUNCTIONS(DEFINE)

static int is_operand(PyObject* object) {
  ws_value_t value;
  const int found = try_operand(object, &value);
  return found ? found : is_host_data(object);
}

static PyObject* apply_operator(PyObject* left, PyObject* right, PyObject* out) {
  const int found = is_operand(is_array(left) ? right : left);
  if (found <= 0) return found ? NULL : Py_NewRef(Py_NotImplemented);
  call_t call = {.options = {out}};
  const bool is_read = read_operands("matmul", (PyObject*[]){left, right}, &call);
  return finish(&call, is_read ? run_matmul(&call) : NULL);
}

static PyObject* array_matmul(PyObject* left, PyObject* right) {
  return apply_operator(left, right, NULL);
}

static PyObject* array_inplace_matmul(PyObject* left, PyObject* right) {
  return apply_operator(left, right, left);
}

static PyObject* blas_library(PyObject* module, PyObject* arguments, PyObject* keywords) {
  ws_device_t* device = NULL;
  const char* path;
  if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "|O&:blas_library", KEYWORDS("device"),
                                   parse_device, &device) ||
      !ok(ws_blas_library(device, &path)))
    return NULL;
  return path ? PyUnicode_DecodeFSDefault(path) : Py_NewRef(Py_None);
}

#define ENTRY(name, positional, names) \
  METHOD(#name, product_##name, METH_FASTCALL | METH_KEYWORDS, NULL),

static PyObject* reflected_matmul(PyObject* self, PyObject* other) {
  return array_matmul(other, self);
}

bool products_init(PyObject* module) {
  static PyMethodDef functions[] = {
      METHOD("blas_library", blas_library, METH_VARARGS | METH_KEYWORDS, NULL),
      FUNCTIONS(ENTRY){0}};
  static PyMethodDef methods[] = {
      METHOD("dot", product_dot, METH_FASTCALL | METH_KEYWORDS, NULL),
      METHOD("__matmul__", array_matmul, METH_O, "__matmul__($self, other, /)\n--\n\n"),
      METHOD("__rmatmul__", reflected_matmul, METH_O, "__rmatmul__($self, other, /)\n--\n\n"),
      METHOD("__imatmul__", array_inplace_matmul, METH_O, "__imatmul__($self, other, /)\n--\n\n"),
      {0}};
  array_number_methods.nb_matrix_multiply = array_matmul;
  array_number_methods.nb_inplace_matrix_multiply = array_inplace_matmul;
  return add_functions_and_methods(module, functions, methods) && fft_init(module) &&
         factors_init(module) && einsum_init(module);
}
