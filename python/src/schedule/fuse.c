// Calling what warpsmith.fuse makes. Each trace of the function is a *variant*.
//
// A call fills *slots*: with its arguments, then with the results of the variant's steps, which
// are the function's arithmetic on numbers and its views of arguments, then with the fusion's
// results. A variant applies if its arguments and steps give what they gave when it was traced.
#include "interop/borrow.h"
#include "namespace.h"
#include "schedule/fusion.h"
#include "schedule/stand_in.h"

enum { MAX_VARIANTS = 256, LOCAL_SLOTS = 32 };

// The members of _tracing.Variant and _tracing.Step.
enum { FUSION, KEYWORD_NAMES, PATTERNS, STEPS, INPUTS, RESULTS, PACK };
enum { STEP_FUNCTION, STEP_SLOTS, STEP_PATTERN };
// A pattern is what array_pattern makes, a number's type, or a tuple of the one value allowed.

// An address for each rank, since a capsule holds only addresses.
static char ranks[WS_MAX_RANK + 1];

typedef struct fused_object_t {
  PyObject ob_base;
  vectorcallfunc call;
  PyObject *function, *tracer, *attributes;
  PyObject* variants;  // a tuple, the newest first
} fused_object_t;

typedef struct call_t {
  PyObject* variant;
  Py_ssize_t given, filled;  // slots; those beyond the given ones are the call's own
  PyObject** slots;
  ws_value_t* inputs;
  ws_array_t** results;
} call_t;

static Py_ssize_t size_of(PyObject* tuple, int member) {
  return PyTuple_GET_SIZE(PyTuple_GET_ITEM(tuple, member));
}

static PyObject* item_of(PyObject* tuple, int member, Py_ssize_t index) {
  return PyTuple_GET_ITEM(PyTuple_GET_ITEM(tuple, member), index);
}

static PyObject* slot_at(const call_t* call, PyObject* tuple, int member, Py_ssize_t index) {
  return call->slots[PyLong_AsSsize_t(item_of(tuple, member, index))];
}

// -1 on an error.
static int matches(PyObject* pattern, PyObject* object) {
  if (PyType_CheckExact(pattern)) return Py_IS_TYPE(object, (PyTypeObject*)pattern);
  if (PyCapsule_CheckExact(pattern))
    return is_array(object) &&
           ws_array_dtype(array_of(object)) == PyCapsule_GetPointer(pattern, NULL) &&
           &ranks[ws_array_ndim(array_of(object))] == PyCapsule_GetContext(pattern);
  PyObject* value = PyTuple_GET_ITEM(pattern, 0);
  if (!Py_IS_TYPE(object, Py_TYPE(value))) return 0;
  if (!PyFloat_CheckExact(value)) return PyObject_RichCompareBool(value, object, Py_EQ);
  const double wanted = PyFloat_AS_DOUBLE(value), given = PyFloat_AS_DOUBLE(object);
  return wanted == given ? !signbit(wanted) == !signbit(given) : isnan(wanted) && isnan(given);
}

static int arguments_match(PyObject* variant, PyObject* const* arguments, Py_ssize_t total,
                           PyObject* keywords) {
  PyObject* names = PyTuple_GET_ITEM(variant, KEYWORD_NAMES);
  int is_match = size_of(variant, PATTERNS) == total;
  if (is_match)
    is_match =
        keywords ? PyObject_RichCompareBool(names, keywords, Py_EQ) : !PyTuple_GET_SIZE(names);
  for (Py_ssize_t i = 0; is_match > 0 && i < total; i++)
    is_match = matches(item_of(variant, PATTERNS, i), arguments[i]);
  return is_match;
}

// A step without a function gives the value in its pattern.
static int steps_match(call_t* call) {
  int is_match = 1;
  for (Py_ssize_t i = 0; is_match > 0 && i < size_of(call->variant, STEPS); i++) {
    PyObject* step = item_of(call->variant, STEPS, i);
    PyObject *function = PyTuple_GET_ITEM(step, STEP_FUNCTION),
             *pattern = PyTuple_GET_ITEM(step, STEP_PATTERN), *operands[2];
    const Py_ssize_t count = Py_MIN(size_of(step, STEP_SLOTS), 2);
    for (Py_ssize_t k = 0; k < count; k++) operands[k] = slot_at(call, step, STEP_SLOTS, k);
    PyObject* result = function == Py_None
                           ? Py_NewRef(PyTuple_GET_ITEM(pattern, 0))
                           : PyObject_Vectorcall(function, operands, (size_t)count, NULL);
    if (!result) return -1;
    call->slots[call->filled++] = result;
    if (function != Py_None) is_match = matches(pattern, result);
  }
  return is_match;
}

static PyObject* pack_results(const call_t* call) {
  PyObject* pack = PyTuple_GET_ITEM(call->variant, PACK);
  if (pack == Py_None) return Py_NewRef(slot_at(call, call->variant, RESULTS, 0));
  PyObject* results = PyTuple_New(size_of(call->variant, RESULTS));
  for (Py_ssize_t i = 0; results && i < PyTuple_GET_SIZE(results); i++)
    PyTuple_SET_ITEM(results, i, Py_NewRef(slot_at(call, call->variant, RESULTS, i)));
  if (results) Py_SETREF(results, PyObject_CallOneArg(pack, results));
  return results;
}

static PyObject* run(call_t* call, bool only_counts) {
  const fusion_object_t* fusion = (fusion_object_t*)PyTuple_GET_ITEM(call->variant, FUSION);
  const size_t count = (size_t)size_of(call->variant, INPUTS);
  for (size_t i = 0; i < count; i++)
    if (!parse_operand(slot_at(call, call->variant, INPUTS, (Py_ssize_t)i), &call->inputs[i]))
      return NULL;
  size_t steps;
  if (only_counts)
    return ok(ws_fusion_count_steps(fusion->fusion, count, call->inputs, &steps))
               ? PyLong_FromSize_t(steps)
               : NULL;
  if (!ok(ws_fusion_call(fusion->fusion, count, call->inputs, fusion->result_count, call->results)))
    return NULL;
  bool has_all = true;
  for (size_t i = 0; i < fusion->result_count; i++)
    has_all &= (call->slots[call->filled++] = from_result(call->results[i])) != NULL;
  return has_all ? pack_results(call) : NULL;
}

// NULL without an exception if a step does not match.
static PyObject* try_variant(PyObject* variant, PyObject* const* arguments, Py_ssize_t total,
                             bool only_counts) {
  PyObject* slots[LOCAL_SLOTS];
  ws_value_t inputs[LOCAL_SLOTS];
  ws_array_t* results[LOCAL_SLOTS];
  call_t call = {variant, total, total, slots, inputs, results};
  const size_t count = (size_t)(total + size_of(variant, STEPS)) +
                       ((fusion_object_t*)PyTuple_GET_ITEM(variant, FUSION))->result_count;
  if (count > LOCAL_SLOTS) {
    if (!(call.inputs = PyMem_Calloc(count, sizeof *inputs + 2 * sizeof(void*))))
      return PyErr_NoMemory();
    call.slots = (PyObject**)(call.inputs + count);
    call.results = (ws_array_t**)(call.slots + count);
  }
  for (Py_ssize_t i = 0; i < total; i++) call.slots[i] = arguments[i];
  PyObject* result = steps_match(&call) > 0 ? run(&call, only_counts) : NULL;
  while (call.filled > call.given) Py_XDECREF(call.slots[--call.filled]);
  if (call.inputs != inputs) PyMem_Free(call.inputs);
  return result;
}

static PyObject* add_variant(fused_object_t* self, PyObject* const* arguments, Py_ssize_t total,
                             PyObject* keywords) {
  PyObject* given = PyTuple_New(total);
  for (Py_ssize_t i = 0; given && i < total; i++)
    PyTuple_SET_ITEM(given, i, Py_NewRef(arguments[i]));
  PyObject* variant = PyObject_CallFunction(self->tracer, "ONN", self->function, given,
                                            keywords ? Py_NewRef(keywords) : PyTuple_New(0));
  if (!variant) return NULL;
  PyObject* newest = PyTuple_Pack(1, variant);
  PyObject* older = PyTuple_GetSlice(self->variants, 0, MAX_VARIANTS - 1);
  PyObject* variants = newest && older ? PySequence_Concat(newest, older) : NULL;
  Py_XDECREF(newest);
  Py_XDECREF(older);
  if (variants)
    Py_SETREF(self->variants, variants);
  else
    Py_CLEAR(variant);
  return variant;
}

static PyObject* dispatch(fused_object_t* self, PyObject* const* arguments, Py_ssize_t count,
                          PyObject* keywords, bool only_counts) {
  const Py_ssize_t total = count + (keywords ? PyTuple_GET_SIZE(keywords) : 0);
  // Another thread may replace them while this one waits.
  PyObject *variants = Py_NewRef(self->variants), *result = NULL;
  for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(variants); i++) {
    PyObject* variant = PyTuple_GET_ITEM(variants, i);
    if (arguments_match(variant, arguments, total, keywords) > 0)
      result = try_variant(variant, arguments, total, only_counts);
    if (result || PyErr_Occurred()) break;
  }
  Py_DECREF(variants);
  if (result || PyErr_Occurred()) return result;
  if (find_stand_in(arguments, count, keywords))  // it is part of a function being traced
    return PyObject_Vectorcall(self->function, arguments, (size_t)count, keywords);
  if (!only_counts && has_foreign(arguments, count, keywords))
    return call_borrowing((PyObject*)self, arguments, count, keywords);
  PyObject* variant = add_variant(self, arguments, total, keywords);
  if (variant) result = try_variant(variant, arguments, total, only_counts);
  Py_XDECREF(variant);
  if (result || PyErr_Occurred()) return result;
  return PyErr_Format(PyExc_TypeError, "%R computes numbers that differ from one run to the next",
                      self->function);
}

static PyObject* fused_call(PyObject* self, PyObject* const* arguments, size_t flags,
                            PyObject* keywords) {
  return dispatch((fused_object_t*)self, arguments, PyVectorcall_NARGS(flags), keywords, false);
}

static PyObject* count_steps(PyObject* self, PyObject* const* arguments, Py_ssize_t count,
                             PyObject* keywords) {
  return dispatch((fused_object_t*)self, arguments, count, keywords, true);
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

static PyObject* fused_new(PyTypeObject* type, PyObject* arguments, PyObject* keywords) {
  PyObject *function, *tracer;
  if (!PyArg_ParseTuple(arguments, "OO", &function, &tracer)) return NULL;
  fused_object_t* self = (fused_object_t*)type->tp_alloc(type, 0);
  if (!self) return NULL;
  self->call = fused_call;
  self->function = Py_NewRef(function);
  self->tracer = Py_NewRef(tracer);
  self->variants = PyTuple_New(0);
  return (PyObject*)self;
}

// Like a bound method, it needs no tp_clear: any cycle also passes through something mutable.
static int fused_traverse(PyObject* object, visitproc visit, void* arg) {
  const fused_object_t* self = (fused_object_t*)object;
  Py_VISIT(self->function);
  Py_VISIT(self->tracer);
  Py_VISIT(self->attributes);
  Py_VISIT(self->variants);
  return 0;
}

static void fused_dealloc(PyObject* object) {
  fused_object_t* self = (fused_object_t*)object;
  PyObject_GC_UnTrack(object);
  Py_XDECREF(self->function);
  Py_XDECREF(self->tracer);
  Py_XDECREF(self->attributes);
  Py_XDECREF(self->variants);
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
        (PyMethodDef[]){
            METHOD("count_steps", count_steps, METH_FASTCALL | METH_KEYWORDS,
                   "How many kernels and reductions a call with these arguments takes."),
            METHOD("__reduce__", fused_reduce, METH_NOARGS, NULL),
            {0}},
};

static PyObject* array_pattern(PyObject* module, PyObject* example) {
  if (!is_array(example)) return PyErr_Format(PyExc_TypeError, "the example must be an array");
  PyObject* pattern = PyCapsule_New((void*)ws_array_dtype(array_of(example)), NULL, NULL);
  if (pattern) PyCapsule_SetContext(pattern, &ranks[ws_array_ndim(array_of(example))]);
  return pattern;
}

bool fuse_init(PyObject* module) {
  static PyMethodDef functions[] = {METHOD("array_pattern", array_pattern, METH_O, NULL), {0}};
  return PyModule_AddType(module, &fusion_type) == 0 &&
         PyModule_AddType(module, &fused_type) == 0 &&
         PyModule_AddFunctions(module, functions) == 0;
}
