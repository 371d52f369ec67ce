// warpsmith.Reduction.
#include "interop/borrow.h"
#include "recipe.h"
#include "reduce/builtin.h"

// More than a snippet may have.
enum { MAX_INPUTS = 64 };

typedef struct reduction_object_t {
  recipe_head_t head;
  vectorcallfunc call;
  ws_reduction_t* reduction;
} reduction_object_t;

static PyObject* reduction_call(PyObject* self, PyObject* const* arguments, size_t flags,
                                PyObject* keywords) {
  enum { AXIS, KEEPDIMS, OUT, OPTION_COUNT };
  ws_reduction_t* reduction = ((reduction_object_t*)self)->reduction;
  const size_t count = (size_t)PyVectorcall_NARGS(flags);
  if (count > MAX_INPUTS) return PyErr_Format(PyExc_TypeError, "%zu inputs are too many", count);
  PyObject* given[OPTION_COUNT] = {NULL};
  integers_t axes;
  ws_reduce_desc_t desc;
  if (!parse_keywords("Reduction", arguments + count, keywords,
                      (const char*[]){"axis", "keepdims", "out", NULL}, given) ||
      !parse_reduce_options(given[AXIS], given[KEEPDIMS], given[OUT], &axes, &desc))
    return NULL;
  ws_value_t inputs[MAX_INPUTS];
  for (size_t i = 0; i < count; i++)
    if (!parse_operand(arguments[i], &inputs[i])) return NULL;
  ws_array_t* result;
  if (!given[OUT])
    return made_result(ws_reduction_call(reduction, count, inputs, &desc, &result), &result);
  return ok(ws_reduction_call_into(reduction, count, inputs, &desc, array_of(given[OUT])))
             ? Py_NewRef(given[OUT])
             : NULL;
}

BORROWING(reduction_call_any, reduction_call)

static PyObject* reduction_new(PyTypeObject* type, PyObject* arguments, PyObject* keywords) {
  ws_reduction_desc_t desc = {.struct_size = sizeof desc};
  if (!PyArg_ParseTupleAndKeywords(
          arguments, keywords, "sssss|$zz:Reduction",
          KEYWORDS("inputs", "output", "map", "combine", "identity", "preamble", "name"),
          &desc.inputs, &desc.output, &desc.map, &desc.combine, &desc.identity, &desc.preamble,
          &desc.name))
    return NULL;
  reduction_object_t* self = (reduction_object_t*)type->tp_alloc(type, 0);
  if (!self) return NULL;
  self->call = reduction_call_any;
  if (!ok(ws_reduction_create(&desc, &self->reduction)) ||
      !keep_recipe(&self->head, arguments, keywords))
    Py_CLEAR(self);
  return (PyObject*)self;
}

static void reduction_dealloc(PyObject* self) {
  ws_reduction_release(((reduction_object_t*)self)->reduction);
  Py_XDECREF(((recipe_head_t*)self)->recipe);
  Py_TYPE(self)->tp_free(self);
}

static PyTypeObject reduction_type = {
    TYPE_HEAD("Reduction", reduction_object_t),
    .tp_flags = Py_TPFLAGS_HAVE_VECTORCALL,
    .tp_new = reduction_new,
    .tp_dealloc = reduction_dealloc,
    .tp_call = PyVectorcall_Call,
    .tp_vectorcall_offset = offsetof(reduction_object_t, call),
    .tp_methods = (PyMethodDef[]){RECIPE_METHOD, {0}},
};

bool reduction_init(PyObject* module) { return PyModule_AddType(module, &reduction_type) == 0; }
