// warpsmith.Elementwise.
#include "interop/borrow.h"
#include "recipe.h"
#include "records/records.h"

// More than a snippet may have.
enum { MAX_PARAMETERS = 64 };

typedef struct elementwise_object_t {
  recipe_head_t head;
  vectorcallfunc call;
  ws_elementwise_t* function;
} elementwise_object_t;

// Each of `out_objects` becomes an Array, or NULL for an output to allocate.
static bool parse_outputs(PyObject* out, size_t count, PyObject** out_objects) {
  const bool is_tuple = out && PyTuple_Check(out);
  if (out && (is_tuple ? (size_t)PyTuple_GET_SIZE(out) : 1) != count) {
    PyErr_Format(PyExc_TypeError, "out must hold %zu arrays, one for each output", count);
    return false;
  }
  for (size_t i = 0; i < count; i++) {
    PyObject* object = is_tuple ? PyTuple_GET_ITEM(out, i) : out;
    out_objects[i] = object == Py_None ? NULL : object;
    if (out_objects[i] && !is_array(out_objects[i])) {
      PyErr_Format(PyExc_TypeError, "out must be a warpsmith.Array, not %s",
                   Py_TYPE(out_objects[i])->tp_name);
      return false;
    }
  }
  return true;
}

// Takes over the arrays that were allocated.
static PyObject* collect_outputs(size_t count, PyObject* const* given, ws_array_t* const* arrays) {
  if (count == 1) return given[0] ? Py_NewRef(given[0]) : from_result(arrays[0]);
  PyObject* results = PyTuple_New((Py_ssize_t)count);
  for (size_t i = 0; i < count; i++) {
    PyObject* result = collect_outputs(1, given + i, arrays + i);
    if (!result) Py_CLEAR(results);
    if (results)
      PyTuple_SET_ITEM(results, (Py_ssize_t)i, result);
    else
      Py_XDECREF(result);
  }
  return results;
}

static PyObject* elementwise_call(PyObject* self, PyObject* const* arguments, size_t flags,
                                  PyObject* keywords) {
  ws_elementwise_t* function = ((elementwise_object_t*)self)->function;
  const size_t count = (size_t)PyVectorcall_NARGS(flags),
               output_count = ws_elementwise_output_count(function);
  if (count > MAX_PARAMETERS)
    return PyErr_Format(PyExc_TypeError, "%zu inputs are too many", count);
  PyObject *out = NULL, *given[MAX_PARAMETERS];
  if (!parse_keywords("Elementwise", arguments + count, keywords, (const char*[]){"out", NULL},
                      &out) ||
      !parse_outputs(out, output_count, given))
    return NULL;
  ws_value_t inputs[MAX_PARAMETERS];
  ws_array_t* outputs[MAX_PARAMETERS];
  PyObject* keep = NULL;
  bool is_done = true;
  for (size_t i = 0; i < count && is_done; i++)
    is_done = parse_operand_or_record(arguments[i], &inputs[i], &keep);
  for (size_t i = 0; i < output_count; i++) outputs[i] = given[i] ? array_of(given[i]) : NULL;
  is_done = is_done && ok(ws_elementwise_call(function, count, inputs, output_count, outputs));
  Py_XDECREF(keep);
  return is_done ? collect_outputs(output_count, given, outputs) : NULL;
}

// The names are borrowed from the dict.
static bool parse_types(PyObject* object, ws_named_dtype_t* out_types, size_t* out_count) {
  if (object == Py_None) return true;
  if (!PyDict_Check(object) || PyDict_GET_SIZE(object) > MAX_PARAMETERS) {
    PyErr_SetString(PyExc_TypeError, "types is a small dict, such as {'particle': dtype}");
    return false;
  }
  PyObject *name, *dtype;
  for (Py_ssize_t at = 0; *out_count < MAX_PARAMETERS && PyDict_Next(object, &at, &name, &dtype);) {
    ws_named_dtype_t* type = &out_types[(*out_count)++];
    if (!PyArg_Parse(name, "s", &type->name) || !parse_dtype(dtype, &type->dtype)) return false;
  }
  return true;
}

BORROWING(elementwise_call_any, elementwise_call)

static PyObject* elementwise_new(PyTypeObject* type, PyObject* arguments, PyObject* keywords) {
  ws_elementwise_desc_t desc = {.struct_size = sizeof desc};
  ws_named_dtype_t types[MAX_PARAMETERS];
  PyObject* named = Py_None;
  desc.types = types;
  if (!PyArg_ParseTupleAndKeywords(
          arguments, keywords, "sss|$zzO:Elementwise",
          KEYWORDS("inputs", "outputs", "body", "preamble", "name", "types"), &desc.inputs,
          &desc.outputs, &desc.body, &desc.preamble, &desc.name, &named) ||
      !parse_types(named, types, &desc.type_count))
    return NULL;
  elementwise_object_t* self = (elementwise_object_t*)type->tp_alloc(type, 0);
  if (!self) return NULL;
  self->call = elementwise_call_any;
  if (!ok(ws_elementwise_create(&desc, &self->function)) ||
      !keep_recipe(&self->head, arguments, keywords))
    Py_CLEAR(self);
  return (PyObject*)self;
}

static void elementwise_dealloc(PyObject* self) {
  ws_elementwise_release(((elementwise_object_t*)self)->function);
  Py_XDECREF(((recipe_head_t*)self)->recipe);
  Py_TYPE(self)->tp_free(self);
}

static PyTypeObject elementwise_type = {
    TYPE_HEAD("Elementwise", elementwise_object_t),
    .tp_flags = Py_TPFLAGS_HAVE_VECTORCALL,
    .tp_new = elementwise_new,
    .tp_dealloc = elementwise_dealloc,
    .tp_call = PyVectorcall_Call,
    .tp_vectorcall_offset = offsetof(elementwise_object_t, call),
    .tp_methods = (PyMethodDef[]){RECIPE_METHOD, {0}},
};

bool elementwise_init(PyObject* module) { return PyModule_AddType(module, &elementwise_type) == 0; }
