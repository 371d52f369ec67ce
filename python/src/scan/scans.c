// The built-in scans, and warpsmith.Scan.
#include "index/indexing.h"
#include "interop/borrow.h"
#include "recipe.h"

// More than a snippet may have.
enum { MAX_INPUTS = 64 };

static bool parse_truth(PyObject* object, bool* out_truth) {
  const int truth = object ? PyObject_IsTrue(object) : 0;
  *out_truth = truth > 0;
  return truth >= 0;
}

// The standard's functions need an axis where NumPy's older ones flatten, and have include_initial.
static PyObject* scan(ws_scan_op_t op, const char* name, bool is_standard, PyObject* self,
                      PyObject* const* arguments, Py_ssize_t count, PyObject* keywords) {
  enum { AXIS, DTYPE, OUT, INITIAL, COUNT };
  const char* const names[] = {"axis", "dtype", "out", is_standard ? "include_initial" : NULL,
                               NULL};
  PyObject* given[COUNT] = {NULL};
  axis_t axis;
  ws_scan_desc_t desc = {.struct_size = sizeof desc};
  if (!(self = parse_array_call(name, self, arguments, count, keywords, names,
                                is_standard ? 0 : INITIAL, given)) ||
      !parse_axis(given[AXIS], &axis) ||
      (given[DTYPE] && !parse_dtype(given[DTYPE], &desc.dtype)) ||
      !check_optional_array("out", given[OUT]) ||
      !parse_truth(given[INITIAL], &desc.include_initial))
    return NULL;
  ws_array_t *array = array_of(self), *result;
  desc.axis = axis.pointer;
  if (is_standard && !desc.axis && ws_array_ndim(array) > 1)
    return PyErr_Format(PyExc_ValueError, "%s needs an axis for an array of %d dimensions", name,
                        ws_array_ndim(array));
  if (!given[OUT]) return made_array(ws_scan(op, array, &desc, &result), &result);
  return ok(ws_scan_into(op, array, &desc, array_of(given[OUT]))) ? Py_NewRef(given[OUT]) : NULL;
}

#define DEFINE(name, op, is_standard)                                                 \
  static PyObject* name(PyObject* self, PyObject* const* arguments, Py_ssize_t count, \
                        PyObject* keywords) {                                         \
    return scan(op, #name, is_standard, self, arguments, count, keywords);            \
  }
DEFINE(cumulative_sum, WS_SCAN_SUM, true)
DEFINE(cumulative_prod, WS_SCAN_PROD, true)
DEFINE(cumsum, WS_SCAN_SUM, false)
DEFINE(cumprod, WS_SCAN_PROD, false)

typedef struct scan_object_t {
  recipe_head_t head;
  vectorcallfunc call;
  ws_scanner_t* scanner;
} scan_object_t;

static PyObject* scan_call(PyObject* self, PyObject* const* arguments, size_t flags,
                           PyObject* keywords) {
  enum { AXIS, EXCLUSIVE, SEGMENTS, OUT, COUNT };
  ws_scanner_t* scanner = ((scan_object_t*)self)->scanner;
  const size_t count = (size_t)PyVectorcall_NARGS(flags);
  if (count > MAX_INPUTS) return PyErr_Format(PyExc_TypeError, "%zu inputs are too many", count);
  PyObject* given[COUNT] = {NULL};
  axis_t axis;
  ws_scan_desc_t desc = {.struct_size = sizeof desc};
  if (!parse_keywords("Scan", arguments + count, keywords,
                      (const char*[]){"axis", "exclusive", "segments", "out", NULL}, given) ||
      !parse_axis(given[AXIS], &axis) || !parse_truth(given[EXCLUSIVE], &desc.exclusive) ||
      !check_optional_array("segments", given[SEGMENTS]) ||
      !check_optional_array("out", given[OUT]))
    return NULL;
  desc.axis = axis.pointer;
  desc.segments = given[SEGMENTS] ? array_of(given[SEGMENTS]) : NULL;
  ws_value_t inputs[MAX_INPUTS];
  for (size_t i = 0; i < count; i++)
    if (!parse_operand(arguments[i], &inputs[i])) return NULL;
  ws_array_t* result;
  if (!given[OUT])
    return made_array(ws_scanner_call(scanner, count, inputs, &desc, &result), &result);
  return ok(ws_scanner_call_into(scanner, count, inputs, &desc, array_of(given[OUT])))
             ? Py_NewRef(given[OUT])
             : NULL;
}

BORROWING(scan_call_any, scan_call)

static PyObject* scan_new(PyTypeObject* type, PyObject* arguments, PyObject* keywords) {
  ws_scanner_desc_t desc = {.struct_size = sizeof desc};
  if (!PyArg_ParseTupleAndKeywords(
          arguments, keywords, "sssss|$zz:Scan",
          KEYWORDS("inputs", "output", "map", "combine", "identity", "preamble", "name"),
          &desc.inputs, &desc.output, &desc.map, &desc.combine, &desc.identity, &desc.preamble,
          &desc.name))
    return NULL;
  scan_object_t* self = (scan_object_t*)type->tp_alloc(type, 0);
  if (!self) return NULL;
  self->call = scan_call_any;
  if (!ok(ws_scanner_create(&desc, &self->scanner)) ||
      !keep_recipe(&self->head, arguments, keywords))
    Py_CLEAR(self);
  return (PyObject*)self;
}

static void scan_dealloc(PyObject* self) {
  ws_scanner_release(((scan_object_t*)self)->scanner);
  Py_XDECREF(((recipe_head_t*)self)->recipe);
  Py_TYPE(self)->tp_free(self);
}

static PyTypeObject scan_type = {
    TYPE_HEAD("Scan", scan_object_t),
    .tp_flags = Py_TPFLAGS_HAVE_VECTORCALL,
    .tp_new = scan_new,
    .tp_dealloc = scan_dealloc,
    .tp_call = PyVectorcall_Call,
    .tp_vectorcall_offset = offsetof(scan_object_t, call),
    .tp_methods = (PyMethodDef[]){RECIPE_METHOD, {0}},
};

#define ENTRY(name) METHOD(#name, name, METH_FASTCALL | METH_KEYWORDS, NULL)

bool scans_init(PyObject* module) {
  static PyMethodDef functions[] = {
      ENTRY(cumulative_sum), ENTRY(cumulative_prod), ENTRY(cumsum), ENTRY(cumprod), {0}};
  static PyMethodDef methods[] = {ENTRY(cumsum), ENTRY(cumprod), {0}};
  return add_functions_and_methods(module, functions, methods) &&
         PyModule_AddType(module, &scan_type) == 0;
}
