// The base of the replacements' arrays: their operators. A class keeps, in the mapping _plans, a
// function of native arrays and numbers for each operator and pair of types. Whatever is not that
// simple goes to its method _operate.
#include "compat/compat.h"
// Needs Python.h first.
#include <structmember.h>

typedef struct base_t {
  holder_t holder;
  PyObject *stream, *settings;  // results inherit both
  char is_plain;
} base_t;

static PyTypeObject base_type;
static PyObject *plans_name, *operate_name;

// clang-format off
#define BINARY_OPERATORS(X) \
  X(add, add) X(subtract, sub) X(multiply, mul) X(true_divide, truediv) X(floor_divide, floordiv) \
  X(remainder, mod) X(and, and) X(or, or) X(xor, xor) X(lshift, lshift) X(rshift, rshift)
#define UNARY_OPERATORS(X) X(negative, neg) X(positive, pos) X(absolute, abs) X(invert, invert)
#define OTHER_OPERATORS(X) X(, lt) X(, le) X(, eq) X(, ne) X(, gt) X(, ge) X(, pow) X(, ipow)
// clang-format on

#define ONE_CODE(slot, name) OP_##name,
#define TWO_CODES(slot, name) OP_##name, OP_i##name,
typedef enum operator_t {
  OTHER_OPERATORS(ONE_CODE) UNARY_OPERATORS(ONE_CODE) BINARY_OPERATORS(TWO_CODES) OPERATOR_COUNT
} operator_t;

static PyObject* operator_names[OPERATOR_COUNT];

static bool is_base(PyObject* object) { return PyObject_TypeCheck(object, &base_type); }

PyObject* find_stream(PyObject* arguments) {
  for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(arguments); i++)
    if (is_base(PyTuple_GET_ITEM(arguments, i)))
      return ((base_t*)PyTuple_GET_ITEM(arguments, i))->stream;
  return NULL;
}

// The native operand, borrowed, with a new reference to its part of the key. NULL if there is none.
static PyObject* plain_operand(PyObject* object, PyObject** out_key) {
  if (is_base(object)) {
    PyObject* native = held_array(object);
    if (!native || !((base_t*)object)->is_plain) return NULL;
    *out_key = from_dtype(ws_array_dtype(array_of(native)));
    return native;
  }
  ws_value_t number;
  if (is_array(object) || is_host_array(object) || try_operand(object, &number) <= 0) return NULL;
  *out_key = Py_NewRef(Py_TYPE(object));
  return object;
}

// Results are row-major, and so a column-major array needs more than a plan.
static bool is_column_major(const ws_array_t* array) {
  return ws_array_ndim(array) > 1 && ws_array_is_contiguous(array, WS_COLUMN_MAJOR) &&
         !ws_array_is_contiguous(array, WS_ROW_MAJOR);
}

// Takes over `native`.
static PyObject* make_result(const base_t* like, PyObject* native) {
  PyTypeObject* type = Py_TYPE(like);
  base_t* result = (base_t*)type->tp_alloc(type, 0);
  if (result && !is_array(native)) {
    PyErr_SetString(PyExc_TypeError, "a plan must give a warpsmith.Array");
    Py_CLEAR(result);
  }
  if (!result) {
    Py_DECREF(native);
    return NULL;
  }
  result->holder.native = native;
  result->stream = Py_XNewRef(like->stream);
  result->settings = Py_XNewRef(like->settings);
  result->is_plain = true;
  return (PyObject*)result;
}

static PyObject* run_plan(PyObject* self, PyObject* key, PyObject* const* natives, size_t count,
                          bool in_place) {
  PyObject* plans = PyObject_GetAttr(self, plans_name);
  PyObject* plan = plans ? PyObject_GetItem(plans, key) : NULL;
  PyObject *stream = Py_XNewRef(((base_t*)self)->stream), *native = NULL;
  if (plan && enter_stream(stream))
    native = leave_stream(stream, PyObject_Vectorcall(plan, natives, count, NULL));
  Py_XDECREF(stream);
  Py_XDECREF(plan);
  Py_XDECREF(plans);
  if (!native) return raise_translated(self);
  if (!in_place) return make_result((base_t*)self, native);
  Py_DECREF(native);
  return Py_NewRef(self);
}

// `right` is NULL for a unary operator.
static PyObject* operate(operator_t op, PyObject* left, PyObject* right, bool in_place) {
  PyObject *self = is_base(left) ? left : right, *operands[] = {left, right}, *natives[2] = {NULL};
  const size_t count = right ? 2 : 1;
  PyObject *key = PyTuple_New((Py_ssize_t)count + 1), *result = NULL;
  if (!key) return NULL;
  PyTuple_SET_ITEM(key, 0, Py_NewRef(operator_names[op]));
  bool is_plain = !needs_care();
  for (size_t i = 0; i < count && is_plain; i++) {
    PyObject* part = NULL;
    natives[i] = Py_XNewRef(plain_operand(operands[i], &part));
    PyTuple_SET_ITEM(key, i + 1, part);
    is_plain = part != NULL;
  }
  if (is_plain && (in_place || !is_column_major(array_of(held_array(self)))))
    result = run_plan(self, key, natives, count, in_place);
  else if (!PyErr_Occurred())
    result = PyObject_CallMethodObjArgs(self, operate_name, operator_names[op], left, right, NULL);
  Py_XDECREF(natives[0]);
  Py_XDECREF(natives[1]);
  Py_DECREF(key);
  return result;
}

#define DEFINE_BINARY(slot, name)                                         \
  static PyObject* base_##slot(PyObject* left, PyObject* right) {         \
    return operate(OP_##name, left, right, false);                        \
  }                                                                       \
  static PyObject* base_inplace_##slot(PyObject* left, PyObject* right) { \
    return operate(OP_i##name, left, right, true);                        \
  }
#define DEFINE_UNARY(slot, name) \
  static PyObject* base_##slot(PyObject* self) { return operate(OP_##name, self, NULL, false); }
BINARY_OPERATORS(DEFINE_BINARY)
UNARY_OPERATORS(DEFINE_UNARY)

static PyObject* base_power(PyObject* left, PyObject* right, PyObject* modulus) {
  return modulus == Py_None ? operate(OP_pow, left, right, false) : Py_NewRef(Py_NotImplemented);
}

static PyObject* base_inplace_power(PyObject* left, PyObject* right, PyObject* modulus) {
  return operate(OP_ipow, left, right, true);
}

static PyObject* base_compare(PyObject* self, PyObject* other, int comparison) {
  _Static_assert(OP_lt == Py_LT && OP_ge == Py_GE, "the codes start with Python's comparisons");
  return operate((operator_t)comparison, self, other, false);
}

static int base_traverse(PyObject* self, visitproc visit, void* arg) {
  Py_VISIT(((base_t*)self)->stream);
  Py_VISIT(((base_t*)self)->settings);
  return 0;
}

static int base_clear(PyObject* self) {
  Py_CLEAR(((base_t*)self)->stream);
  Py_CLEAR(((base_t*)self)->settings);
  return 0;
}

static void base_dealloc(PyObject* self) {
  PyObject_GC_UnTrack(self);
  base_clear(self);
  holder_type.tp_dealloc(self);
}

#define BINARY_SLOTS(slot, name) .nb_##slot = base_##slot, .nb_inplace_##slot = base_inplace_##slot,
#define UNARY_SLOT(slot, name) .nb_##slot = base_##slot,

static PyTypeObject base_type = {
    ADAPTER_HEAD("ArrayBase", base_t),
    .tp_base = &holder_type,
    .tp_flags = Py_TPFLAGS_BASETYPE | Py_TPFLAGS_HAVE_GC,
    .tp_dealloc = base_dealloc,
    .tp_free = PyObject_GC_Del,
    .tp_traverse = base_traverse,
    .tp_clear = base_clear,
    .tp_richcompare = base_compare,
    .tp_as_number = &(PyNumberMethods){.nb_power = base_power,
                                       .nb_inplace_power = base_inplace_power,
                                       BINARY_OPERATORS(BINARY_SLOTS) UNARY_OPERATORS(UNARY_SLOT)},
    .tp_members =
        (PyMemberDef[]){
            {"_stream", T_OBJECT, offsetof(base_t, stream), .flags = 0},
            {"_settings", T_OBJECT, offsetof(base_t, settings), .flags = 0},
            {"_is_plain", T_BOOL, offsetof(base_t, is_plain), .flags = 0},
            {0},
        },
};

#define ONE_NAME(slot, name) #name,
#define TWO_NAMES(slot, name) #name, "i" #name,

bool compat_arrays_init(PyObject* module) {
  static const char* const names[] = {OTHER_OPERATORS(ONE_NAME) UNARY_OPERATORS(ONE_NAME)
                                          BINARY_OPERATORS(TWO_NAMES)};
  for (int op = 0; op < OPERATOR_COUNT; op++)
    if (!(operator_names[op] = PyUnicode_InternFromString(names[op]))) return false;
  return (plans_name = PyUnicode_InternFromString("_plans")) &&
         (operate_name = PyUnicode_InternFromString("_operate")) &&
         PyModule_AddType(module, &base_type) == 0;
}
