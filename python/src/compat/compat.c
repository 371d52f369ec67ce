// warpsmith._adapters: holders of memory, and the functions of warpsmith/address.h.
#include "compat/compat.h"

#include "module/kernel.h"

static PyObject *enter_name, *exit_name;
static int care_count;

bool needs_care(void) { return care_count || ws_latch_backlog(); }

PyObject* raise_translated(PyObject* self) {
  PyObject *type, *error, *traceback;
  PyErr_Fetch(&type, &error, &traceback);
  PyErr_NormalizeException(&type, &error, &traceback);
  PyObject* translated = PyObject_CallMethod(self, "_translate", "(O)", error);
  if (translated == error) {
    PyErr_Restore(Py_NewRef(type), Py_NewRef(error), Py_XNewRef(traceback));
  } else if (translated) {
    PyErr_SetObject((PyObject*)Py_TYPE(translated), translated);
  }
  Py_XDECREF(translated);
  Py_XDECREF(type);
  Py_XDECREF(error);
  Py_XDECREF(traceback);
  return NULL;
}

PyObject* call_in_python(PyObject* self, PyObject* arguments, PyObject* keywords) {
  PyObject* method = PyObject_GetAttrString(self, "_call");
  PyObject* result = method ? PyObject_Call(method, arguments, keywords) : NULL;
  Py_XDECREF(method);
  return result;
}

static bool call_stream(PyObject* stream, PyObject* method) {
  PyObject* result = PyObject_CallMethodNoArgs(stream, method);
  Py_XDECREF(result);
  return result != NULL;
}

bool enter_stream(PyObject* stream) {
  return !stream || stream == Py_None || call_stream(stream, enter_name);
}

PyObject* leave_stream(PyObject* stream, PyObject* result) {
  if (!stream || stream == Py_None) return result;
  PyObject *type, *error, *traceback;
  PyErr_Fetch(&type, &error, &traceback);
  if (!call_stream(stream, exit_name)) Py_CLEAR(result);
  if (type) PyErr_Restore(type, error, traceback);
  return result;
}

static PyObject* get_native(PyObject* self, void* unused) {
  PyObject* native = ((holder_t*)self)->native;
  return native ? Py_NewRef(native) : PyObject_CallMethod(self, "_missing", NULL);
}

static bool parse_held(PyObject* object, ws_value_t* out_value, PyObject** keep) {
  if (object == Py_None) return true;
  if (PyObject_TypeCheck(object, &holder_type)) {
    PyObject* native = held_array(object);
    if (native) return try_operand(native, out_value);
    Py_XDECREF(get_native(object, NULL));
    return !PyErr_Occurred();
  }
  return parse_kernel_argument(object, out_value, keep);
}

bool parse_held_arguments(PyObject* const* objects, size_t count, ws_value_t* out_values,
                          PyObject** keep) {
  bool is_parsed = true;
  for (size_t i = 0; i < count; i++) {
    out_values[i] = (ws_value_t){.kind = WS_VALUE_NULL};
    is_parsed = is_parsed && parse_held(objects[i], &out_values[i], keep);
    if (out_values[i].kind == WS_VALUE_ARRAY) ws_array_retain(out_values[i].as.array);
  }
  return is_parsed;
}

void release_held_arguments(const ws_value_t* values, size_t count, PyObject* keep) {
  for (size_t i = 0; i < count; i++)
    if (values[i].kind == WS_VALUE_ARRAY) ws_array_release(values[i].as.array);
  Py_XDECREF(keep);
}

static int set_native(PyObject* self, PyObject* value, void* unused) {
  if (value && !is_array(value)) {
    PyErr_Format(PyExc_TypeError, "a holder takes a warpsmith.Array, not %s",
                 Py_TYPE(value)->tp_name);
    return -1;
  }
  PyObject* native = Py_XNewRef(value);
  if (value && is_value(value)) {  // the packages have no values, only arrays
    ws_array_retain(array_of(value));
    Py_SETREF(native, from_array(array_of(value)));
    if (!native) return -1;
  }
  Py_XSETREF(((holder_t*)self)->native, native);
  return 0;
}

static PyObject* holder_missing(PyObject* self, PyObject* unused) {
  return PyErr_Format(PyExc_ValueError, "this %s holds no memory", Py_TYPE(self)->tp_name);
}

static void holder_dealloc(PyObject* self) {
  Py_XDECREF(((holder_t*)self)->native);
  Py_TYPE(self)->tp_free(self);
}

PyTypeObject holder_type = {
    ADAPTER_HEAD("Holder", holder_t),
    .tp_flags = Py_TPFLAGS_BASETYPE,
    .tp_new = PyType_GenericNew,
    .tp_dealloc = holder_dealloc,
    .tp_getset = (PyGetSetDef[]){{"_native", get_native, set_native, .doc = NULL}, {0}},
    .tp_methods = (PyMethodDef[]){METHOD("_missing", holder_missing, METH_NOARGS, NULL), {0}},
};

static PyObject* address_of(PyObject* module, PyObject* arguments) {
  PyObject* array;
  uint64_t address;
  return PyArg_ParseTuple(arguments, "O!", &array_type, &array) &&
                 ok(ws_array_address(array_of(array), &address))
             ? PyLong_FromUnsignedLongLong(address)
             : NULL;
}

static PyObject* allocation_of(PyObject* module, PyObject* arguments) {
  PyObject* array;
  ws_array_t* bytes;
  int64_t offset;
  return PyArg_ParseTuple(arguments, "O!", &array_type, &array) &&
                 ok(ws_array_allocation(array_of(array), &bytes, &offset))
             ? Py_BuildValue("NL", from_array(bytes), (long long)offset)
             : NULL;
}

typedef struct view_t {
  ws_array_desc_t desc;
  integers_t shape, given_strides;
  const int64_t* strides;
} view_t;

static bool parse_view(PyObject* shape, PyObject* dtype, PyObject* strides, view_t* view) {
  view->desc = (ws_array_desc_t){sizeof view->desc, .shape = view->shape.items};
  view->strides = NULL;
  if (!parse_integers(shape, &view->shape) || !parse_dtype(dtype, &view->desc.dtype)) return false;
  view->desc.ndim = view->shape.count;
  if (!strides || PyUnicode_Check(strides))
    return !strides || parse_order(strides, &view->desc.order);
  if (!parse_integers(strides, &view->given_strides)) return false;
  view->strides = view->given_strides.items;
  if (view->given_strides.count == view->shape.count) return true;
  PyErr_Format(PyExc_ValueError, "the strides %R do not go with the shape %R", strides, shape);
  return false;
}

static PyObject* overlay(PyObject* module, PyObject* arguments) {
  PyObject *array, *shape, *dtype, *strides = NULL;
  long long offset;
  view_t view;
  ws_array_t* result;
  if (!PyArg_ParseTuple(arguments, "O!LOO|O", &array_type, &array, &offset, &shape, &dtype,
                        &strides) ||
      !parse_view(shape, dtype, strides, &view))
    return NULL;
  return made_array(ws_array_overlay(array_of(array), offset, &view.desc, view.strides, &result),
                    &result);
}

static PyObject* view_address(PyObject* arguments, bool borrows) {
  PyObject *shape, *dtype, *strides = NULL;
  unsigned long long address;
  view_t view;
  ws_array_t* result;
  if (!PyArg_ParseTuple(arguments, "KOO|O", &address, &shape, &dtype, &strides) ||
      !parse_view(shape, dtype, strides, &view))
    return NULL;
  return made_array(
      (borrows ? ws_array_borrow : ws_array_at_address)(address, &view.desc, view.strides, &result),
      &result);
}

static PyObject* at_address(PyObject* module, PyObject* arguments) {
  return view_address(arguments, false);
}
static PyObject* borrow(PyObject* module, PyObject* arguments) {
  return view_address(arguments, true);
}

static PyObject* want_care(PyObject* module, PyObject* is_wanted) {
  care_count += is_wanted == Py_True ? 1 : -1;
  Py_RETURN_NONE;
}

static PyMethodDef functions[] = {
    METHOD("want_care", want_care, METH_O, NULL),
    METHOD("address_of", address_of, METH_VARARGS, NULL),
    METHOD("allocation_of", allocation_of, METH_VARARGS, NULL),
    METHOD("overlay", overlay, METH_VARARGS, NULL),
    METHOD("at_address", at_address, METH_VARARGS, NULL),
    METHOD("borrow", borrow, METH_VARARGS, NULL),
    {0},
};

bool compat_init(PyObject* core) {
  PyObject* module = PyImport_AddModule("warpsmith._adapters");
  return module && (enter_name = PyUnicode_InternFromString("__enter__")) &&
         (exit_name = PyUnicode_InternFromString("__exit__")) &&
         PyModule_AddFunctions(module, functions) == 0 &&
         PyModule_AddType(module, &holder_type) == 0 && compat_arrays_init(module) &&
         compat_indexed_init(module) && compat_enqueue_init(module) &&
         compat_launcher_init(module) && compat_members_init(module) &&
         compat_native_init(module) && compat_opencl_init(module) && compat_sharing_init(module);
}
