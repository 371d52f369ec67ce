// An Array's operators, and its conversion to Python's numbers.
#include "namespace.h"
#include "records/records.h"

// A value never changes, so s += 1 binds a new one. A replay could not do that, and so a recording
// updates it.
static PyObject* update_value(ws_op_t op, const ws_value_t* inputs, PyObject* value) {
  ws_array_t* array = array_of(value);
  if (!ws_recording_is_open()) return made_result(ws_op_apply(op, 2, inputs, &array), &array);
  const bool is_writable = ws_array_is_writable(array);
  const bool is_done =
      ok(ws_array_set_writable(array, true)) && ok(ws_op_apply_into(op, 2, inputs, array));
  return ok(ws_array_set_writable(array, is_writable)) && is_done ? Py_NewRef(value) : NULL;
}

static PyObject* apply_binary(ws_op_t op, const ws_value_t* inputs, PyObject* left, PyObject* right,
                              bool in_place) {
  ws_array_t* result;
  if (!in_place)
    return in_class_of(made_result(ws_op_apply(op, 2, inputs, &result), &result),
                       is_derived_array(left) ? left : right);
  if (is_value(left)) return update_value(op, inputs, left);
  return ok(ws_op_apply_into(op, 2, inputs, array_of(left))) ? Py_NewRef(left) : NULL;
}

// As with a NumPy integer, [0] * x.sum() repeats the list.
static bool is_repetition(PyObject* left, PyObject* right) {
  PyObject *count = is_array(left) ? left : right, *items = is_array(left) ? right : left;
  return (PyList_Check(items) || PyTuple_Check(items)) && is_integer_value(count);
}

static PyObject* binary(ws_op_t op, PyObject* left, PyObject* right, bool in_place) {
  ws_value_t inputs[2];
  int found = try_operand(left, &inputs[0]);
  if (found > 0) found = try_operand(right, &inputs[1]);
  if (found) return found < 0 ? NULL : apply_binary(op, inputs, left, right, in_place);
  if (!is_host_data(left) && !is_host_data(right)) return Py_NewRef(Py_NotImplemented);
  if (op == WS_OP_MULTIPLY && is_repetition(left, right)) return Py_NewRef(Py_NotImplemented);
  PyObject *keep = NULL, *result = NULL;
  if (parse_operands(2, (PyObject*[]){left, right}, NULL, inputs, &keep))
    result = apply_binary(op, inputs, left, right, in_place);
  Py_XDECREF(keep);
  return result;
}

static PyObject* unary(ws_op_t op, PyObject* self) {
  const ws_value_t input = ws_value_array(array_of(self));
  ws_array_t* result;
  return in_class_of(made_result(ws_op_apply(op, 1, &input, &result), &result), self);
}

// clang-format off
#define BINARY_OPERATORS(X) \
  X(add, ADD) X(subtract, SUBTRACT) X(multiply, MULTIPLY) X(true_divide, DIVIDE) \
  X(floor_divide, FLOOR_DIVIDE) X(remainder, REMAINDER) X(and, BITWISE_AND) X(or, BITWISE_OR) \
  X(xor, BITWISE_XOR) X(lshift, BITWISE_LEFT_SHIFT) X(rshift, BITWISE_RIGHT_SHIFT)
#define UNARY_OPERATORS(X) \
  X(negative, NEGATIVE) X(positive, POSITIVE) X(absolute, ABS) X(invert, BITWISE_INVERT)
// clang-format on

#define DEFINE_BINARY(slot, op)                                            \
  static PyObject* array_##slot(PyObject* left, PyObject* right) {         \
    return binary(WS_OP_##op, left, right, false);                         \
  }                                                                        \
  static PyObject* array_inplace_##slot(PyObject* left, PyObject* right) { \
    return binary(WS_OP_##op, left, right, true);                          \
  }
#define DEFINE_UNARY(slot, op) \
  static PyObject* array_##slot(PyObject* self) { return unary(WS_OP_##op, self); }
BINARY_OPERATORS(DEFINE_BINARY)
UNARY_OPERATORS(DEFINE_UNARY)

static PyObject* array_power(PyObject* left, PyObject* right, PyObject* modulus) {
  return modulus == Py_None ? binary(WS_OP_POW, left, right, false) : Py_NewRef(Py_NotImplemented);
}

static PyObject* array_inplace_power(PyObject* left, PyObject* right, PyObject* modulus) {
  return binary(WS_OP_POW, left, right, true);
}

static PyObject* array_divmod(PyObject* left, PyObject* right) {
  PyObject* quotient = array_floor_divide(left, right);
  return !quotient || quotient == Py_NotImplemented
             ? quotient
             : Py_BuildValue("NN", quotient, array_remainder(left, right));
}

PyObject* array_compare(PyObject* self, PyObject* other, int comparison) {
  static const ws_op_t ops[] = {
      [Py_LT] = WS_OP_LESS,      [Py_LE] = WS_OP_LESS_EQUAL, [Py_EQ] = WS_OP_EQUAL,
      [Py_NE] = WS_OP_NOT_EQUAL, [Py_GT] = WS_OP_GREATER,    [Py_GE] = WS_OP_GREATER_EQUAL};
  const bool is_no_number = other == Py_None || PyUnicode_Check(other) || PyBytes_Check(other);
  if (!is_no_number || (comparison != Py_EQ && comparison != Py_NE)) {
    if (!holds_records(array_of(self))) return binary(ops[comparison], self, other, false);
    PyObject* operand = record_operand(self, other);
    PyObject* matches = operand ? binary(ops[comparison], self, operand, false) : NULL;
    Py_XDECREF(operand);
    return matches;
  }
  const ws_array_t* array = array_of(self);
  const ws_array_desc_t desc =
      WS_DESC(ws_array_desc_t, .device = ws_array_device(array), .ndim = ws_array_ndim(array),
              .shape = ws_array_shape(array));
  ws_array_t* result;
  return made_result(ws_array_full(&desc, ws_value_bool(comparison == Py_NE), &result), &result);
}

int array_contains(PyObject* self, PyObject* value) {
  PyObject* matches = array_compare(self, value, Py_EQ);
  PyObject* any = !matches || is_array(matches) ? NULL : Py_NewRef(Py_False);
  if (matches && !any) any = PyObject_CallMethod(matches, "any", NULL);
  const int truth = any ? PyObject_IsTrue(any) : -1;
  Py_XDECREF(matches);
  Py_XDECREF(any);
  return truth;
}

static int array_bool(PyObject* self) {
  PyObject* item = array_item(self, NULL);
  const int truth = item ? PyObject_IsTrue(item) : -1;
  Py_XDECREF(item);
  return truth;
}

static PyObject* array_int(PyObject* self) {
  return call_host("to_scalar", "(OO)", self, &PyLong_Type);
}
static PyObject* array_float(PyObject* self) {
  return call_host("to_scalar", "(OO)", self, &PyFloat_Type);
}
static PyObject* array_index(PyObject* self) { return call_host("to_index", "(O)", self); }

#define BINARY_SLOTS(slot, op) .nb_##slot = array_##slot, .nb_inplace_##slot = array_inplace_##slot,
#define UNARY_SLOT(slot, op) .nb_##slot = array_##slot,

PyNumberMethods array_number_methods = {.nb_power = array_power,
                                        .nb_inplace_power = array_inplace_power,
                                        .nb_divmod = array_divmod,
                                        .nb_bool = array_bool,
                                        .nb_int = array_int,
                                        .nb_float = array_float,
                                        .nb_index = array_index,
                                        BINARY_OPERATORS(BINARY_SLOTS) UNARY_OPERATORS(UNARY_SLOT)};
