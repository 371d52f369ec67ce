// Terms are integers here. A destination of -1 asks for a new term.
#include "schedule/fusion.h"

#include "reduce/builtin.h"

static ws_fusion_t* fusion_of(PyObject* self) { return ((fusion_object_t*)self)->fusion; }

static PyObject* made_term(ws_status_t status, const ws_term_t* term) {
  return ok(status) ? PyLong_FromLong(*term) : NULL;
}

// The caller frees them.
static ws_term_t* parse_terms(PyObject* tuple) {
  ws_term_t* terms = PyMem_New(ws_term_t, PyTuple_GET_SIZE(tuple) + 1);
  if (!terms) PyErr_NoMemory();
  for (Py_ssize_t i = 0; terms && i < PyTuple_GET_SIZE(tuple); i++)
    terms[i] = (ws_term_t)PyLong_AsLong(PyTuple_GET_ITEM(tuple, i));
  if (!PyErr_Occurred()) return terms;
  PyMem_Free(terms);
  return NULL;
}

static PyObject* add_parameter(PyObject* self, PyObject* example) {
  ws_value_t value;
  ws_term_t term;
  if (!parse_operand(example, &value)) return NULL;
  return made_term(value.kind == WS_VALUE_ARRAY
                       ? ws_fusion_array(fusion_of(self), ws_array_dtype(value.as.array),
                                         ws_array_ndim(value.as.array), &term)
                       : ws_fusion_number(fusion_of(self), value, &term),
                   &term);
}

static PyObject* add_constant(PyObject* self, PyObject* constant) {
  ws_value_t value;
  ws_term_t term;
  if (!parse_operand(constant, &value)) return NULL;
  return made_term(ws_fusion_constant(fusion_of(self), value, &term), &term);
}

// Past the last one if there is none.
static ws_op_t find_op(const char* name) {
  ws_op_t op = 0;
  while (ws_op_name(op) && strcmp(ws_op_name(op), name) != 0) op++;
  return op;
}

static PyObject* arity(PyObject* self, PyObject* name) {
  const char* text = PyUnicode_AsUTF8(name);
  return text ? PyLong_FromSize_t(ws_op_arity(find_op(text))) : NULL;
}

static PyObject* apply(PyObject* self, PyObject* arguments) {
  const char* name;
  PyObject* inputs;
  ws_term_t term;
  if (!PyArg_ParseTuple(arguments, "sO!i", &name, &PyTuple_Type, &inputs, &term)) return NULL;
  const ws_op_t op = find_op(name);
  ws_term_t* terms = parse_terms(inputs);
  if (!terms) return NULL;
  const size_t count = (size_t)PyTuple_GET_SIZE(inputs);
  const ws_status_t status = term < 0
                                 ? ws_fusion_apply(fusion_of(self), op, count, terms, &term)
                                 : ws_fusion_apply_into(fusion_of(self), op, count, terms, term);
  PyMem_Free(terms);
  return made_term(status, &term);
}

static PyObject* reduce(PyObject* self, PyObject* arguments) {
  const char* name;
  PyObject *axis, *keepdims, *dtype;
  ws_term_t array, term;
  double correction;
  integers_t axes;
  ws_reduce_desc_t desc;
  if (!PyArg_ParseTuple(arguments, "siOOOdi", &name, &array, &axis, &keepdims, &dtype, &correction,
                        &term) ||
      !parse_reduce_options(axis == Py_None ? NULL : axis, keepdims, NULL, &axes, &desc) ||
      !parse_dtype(dtype, &desc.dtype))
    return NULL;
  desc.correction = correction;
  ws_reduce_op_t op = 0;
  while (ws_reduce_op_name(op) && strcmp(ws_reduce_op_name(op), name) != 0) op++;
  return made_term(term < 0 ? ws_fusion_reduce(fusion_of(self), op, array, &desc, &term)
                            : ws_fusion_reduce_into(fusion_of(self), op, array, &desc, term),
                   &term);
}

static PyObject* assign(PyObject* self, PyObject* arguments) {
  ws_term_t destination, value;
  if (!PyArg_ParseTuple(arguments, "ii", &destination, &value)) return NULL;
  return none_if_ok(ws_fusion_assign(fusion_of(self), destination, value));
}

static PyObject* cast(PyObject* self, PyObject* arguments) {
  ws_term_t term;
  const ws_dtype_t* dtype = NULL;
  if (!PyArg_ParseTuple(arguments, "iO&", &term, parse_dtype, &dtype)) return NULL;
  return made_term(ws_fusion_cast(fusion_of(self), term, dtype, &term), &term);
}

static PyObject* describe(PyObject* self, PyObject* arguments) {
  ws_term_t term;
  const ws_dtype_t* dtype;
  int ndim;
  if (!PyArg_ParseTuple(arguments, "i", &term) ||
      !ok(ws_fusion_describe(fusion_of(self), term, &dtype, &ndim)))
    return NULL;
  return Py_BuildValue("Ni", from_dtype(dtype), ndim);
}

static PyObject* finish(PyObject* self, PyObject* results) {
  ws_term_t* terms = parse_terms(results);
  if (!terms) return NULL;
  const size_t count = (size_t)PyTuple_GET_SIZE(results);
  const ws_status_t status = ws_fusion_finish(fusion_of(self), count, terms);
  PyMem_Free(terms);
  if (!status) ((fusion_object_t*)self)->result_count = count;
  return none_if_ok(status);
}

static PyObject* fusion_new(PyTypeObject* type, PyObject* arguments, PyObject* keywords) {
  const char* name;
  if (!PyArg_ParseTuple(arguments, "s", &name)) return NULL;
  fusion_object_t* self = (fusion_object_t*)type->tp_alloc(type, 0);
  if (self && !ok(ws_fusion_create(name, &self->fusion))) Py_CLEAR(self);
  return (PyObject*)self;
}

static void fusion_dealloc(PyObject* self) {
  ws_fusion_release(fusion_of(self));
  Py_TYPE(self)->tp_free(self);
}

static PyMethodDef methods[] = {
    METHOD("parameter", add_parameter, METH_O, NULL),
    METHOD("constant", add_constant, METH_O, NULL),
    METHOD("arity", arity, METH_O, NULL),
    METHOD("apply", apply, METH_VARARGS, NULL),
    METHOD("reduce", reduce, METH_VARARGS, NULL),
    METHOD("assign", assign, METH_VARARGS, NULL),
    METHOD("cast", cast, METH_VARARGS, NULL),
    METHOD("describe", describe, METH_VARARGS, NULL),
    METHOD("finish", finish, METH_VARARGS, NULL),
    {0},
};

PyTypeObject fusion_type = {
    TYPE_HEAD("_core.Fusion", fusion_object_t),
    .tp_new = fusion_new,
    .tp_dealloc = fusion_dealloc,
    .tp_methods = methods,
};
