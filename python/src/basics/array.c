// warpsmith.Array: its properties and methods.
#include "basics/basics.h"
#include "namespace.h"
#include "records/records.h"

PyObject* array_constructor;

PyObject* with_base(PyObject* result, PyObject* source) {
  if (result && !is_value(result) && ws_array_same_memory(array_of(result), array_of(source)))
    *base_of(result) = Py_NewRef(*base_of(source) ? *base_of(source) : source);
  return result && is_value(result) ? result : in_class_of(result, source);
}

PyObject* upload_if_host(PyObject* object, PyObject* like) {
  if (!is_array_like(object) || is_zero_dimensional(object)) return Py_NewRef(object);
  return call_package("warpsmith._basics.creation", "upload_beside",
                      (PyObject*[]){object, is_array(like) ? like : Py_None}, 2, NULL);
}

PyObject* from_array(ws_array_t* array) {
  array_object_t* self = PyObject_New(array_object_t, &array_type);
  if (!self) {
    ws_array_release(array);
    return NULL;
  }
  self->array = array;
  self->weak_references = NULL;
  self->is_value = false;
  *base_of((PyObject*)self) = *formers_of((PyObject*)self) = NULL;
  return (PyObject*)self;
}

PyObject* from_result(ws_array_t* array) {
  array_object_t* self = (array_object_t*)from_array(array);
  if (self) self->is_value = !ws_array_ndim(array) && !holds_records(array);
  return (PyObject*)self;
}

PyObject* made_like(PyObject* source, ws_status_t status, ws_array_t* const* array) {
  return is_value(source) ? made_result(status, array)
                          : with_base(made_array(status, array), source);
}

PyObject* made_view(PyObject* source, ws_status_t status, ws_array_t* const* view) {
  if (status || !is_value(source)) return with_base(made_array(status, view), source);
  ws_array_t* copy;
  status = ws_array_convert(*view, &WS_DESC(ws_array_desc_t, .order = WS_ROW_MAJOR), WS_COPY_ALWAYS,
                            &copy);
  ws_array_release(*view);
  return made_array(status, &copy);
}

static Py_hash_t array_hash(PyObject* self) {
  if (!is_value(self)) return PyObject_HashNotImplemented(self);
  PyObject* number = array_item(self, NULL);
  PyObject* is_itself = number ? PyObject_RichCompare(number, number, Py_EQ) : NULL;
  // Python hashes a NaN by its identity, and each download makes another.
  const Py_hash_t hash = !is_itself ? -1 : is_itself == Py_True ? PyObject_Hash(number) : 0;
  Py_XDECREF(number);
  Py_XDECREF(is_itself);
  return hash;
}

static void array_dealloc(PyObject* self) {
  if (((array_object_t*)self)->weak_references) PyObject_ClearWeakRefs(self);
  ws_array_release(array_of(self));
  Py_XDECREF(*base_of(self));
  Py_XDECREF(*formers_of(self));
  Py_TYPE(self)->tp_free(self);
}

// Only instances of derived classes are known to the collector, which calls this for them.
static int array_traverse(PyObject* self, visitproc visit, void* arg) {
  Py_VISIT(*base_of(self));
  return 0;
}

static PyObject* array_finalize(PyObject* self, PyObject* model) { Py_RETURN_NONE; }

static PyObject* get_shape(PyObject* self, void* unused) {
  return from_integers(ws_array_ndim(array_of(self)), ws_array_shape(array_of(self)));
}
static PyObject* get_strides(PyObject* self, void* unused) {
  return from_integers(ws_array_ndim(array_of(self)), ws_array_strides(array_of(self)));
}
static PyObject* get_ndim(PyObject* self, void* unused) {
  return PyLong_FromLong(ws_array_ndim(array_of(self)));
}
static PyObject* get_size(PyObject* self, void* unused) {
  return PyLong_FromLongLong(ws_array_size(array_of(self)));
}
static PyObject* get_dtype(PyObject* self, void* unused) {
  return from_dtype(ws_array_dtype(array_of(self)));
}
static PyObject* get_device(PyObject* self, void* unused) {
  return from_device(ws_array_device(array_of(self)));
}
static PyObject* get_itemsize(PyObject* self, void* unused) {
  return PyLong_FromSize_t(ws_dtype_size(ws_array_dtype(array_of(self))));
}

static PyObject* get_nbytes(PyObject* self, void* unused) {
  return PyLong_FromSize_t((size_t)ws_array_size(array_of(self)) *
                           ws_dtype_size(ws_array_dtype(array_of(self))));
}

static PyObject* get_transposed(PyObject* self, void* unused) {
  ws_array_t* view;
  return made_like(self, ws_array_transpose(array_of(self), 0, NULL, &view), &view);
}

static PyObject* get_matrix_transposed(PyObject* self, void* unused) {
  ws_array_t* view;
  return made_view(self, ws_array_matrix_transpose(array_of(self), &view), &view);
}

// `is_imaginary` is NULL for the real part.
static PyObject* get_part(PyObject* self, void* is_imaginary) {
  ws_array_t* view;
  return made_like(self, (is_imaginary ? ws_array_imag : ws_array_real)(array_of(self), &view),
                   &view);
}

static int set_part(PyObject* self, PyObject* value, void* is_imaginary) {
  const char kind = ws_dtype_kind(ws_array_dtype(array_of(self)));
  if (!value || (is_imaginary && kind != 'c')) {
    PyErr_SetString(PyExc_TypeError, value ? "only a complex array has an imaginary part to set"
                                           : "cannot delete a part of an array");
    return -1;
  }
  PyObject* part = get_part(self, is_imaginary);
  const int result = part ? PyObject_SetItem(part, Py_Ellipsis, value) : -1;
  Py_XDECREF(part);
  return result;
}

static PyObject* get_base(PyObject* self, void* unused) {
  return Py_NewRef(*base_of(self) ? *base_of(self) : Py_None);
}

static PyObject* get_flags(PyObject* self, void* unused) {
  const ws_array_t* array = array_of(self);
  return call_host("Flags", "(ONNN)", self,
                   PyBool_FromLong(ws_array_is_contiguous(array, WS_ROW_MAJOR)),
                   PyBool_FromLong(ws_array_is_contiguous(array, WS_COLUMN_MAJOR)),
                   PyBool_FromLong(ws_array_is_writable(array)));
}

// NumPy's methods take f(2, 3) as f((2, 3)).
static PyObject* unwrap_single(PyObject* arguments) {
  return PyTuple_GET_SIZE(arguments) == 1 ? PyTuple_GET_ITEM(arguments, 0) : arguments;
}

static PyObject* array_transpose(PyObject* self, PyObject* arguments) {
  if (!PyTuple_GET_SIZE(arguments) || unwrap_single(arguments) == Py_None)
    return get_transposed(self, NULL);
  integers_t axes;
  ws_array_t* view;
  if (!parse_integers(unwrap_single(arguments), &axes)) return NULL;
  return made_like(self, ws_array_transpose(array_of(self), axes.count, axes.items, &view), &view);
}

static PyObject* array_reshape(PyObject* self, PyObject* arguments, PyObject* keywords) {
  integers_t shape;
  ws_order_t order = WS_ROW_MAJOR;
  ws_copy_mode_t copy = WS_COPY_IF_NEEDED;
  PyObject* single =
      PyTuple_GET_SIZE(arguments) > 1 ? PyTuple_Pack(1, arguments) : Py_NewRef(arguments);
  const bool is_parsed =
      single && PyArg_ParseTupleAndKeywords(single, keywords, "O&|$O&O&:reshape",
                                            KEYWORDS("shape", "order", "copy"), parse_integers,
                                            &shape, parse_order, &order, parse_copy_mode, &copy);
  Py_XDECREF(single);
  ws_array_t* result;
  return is_parsed ? made_view(self,
                               ws_array_reshape(array_of(self), shape.count, shape.items, order,
                                                copy, &result),
                               &result)
                   : NULL;
}

static PyObject* array_view(PyObject* self, PyObject* arguments, PyObject* keywords) {
  PyObject *dtype = NULL, *type = Py_None;
  if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "|OO:view", KEYWORDS("dtype", "type"),
                                   &dtype, &type))
    return NULL;
  if (type != Py_None) return view_as_class(self, dtype, type);
  return dtype && is_array_class(dtype) ? view_as_class(self, NULL, dtype) : view_as(self, dtype);
}

PyObject* convert_array(PyObject* source, const ws_array_desc_t* desc, ws_copy_mode_t copy) {
  ws_array_t* result;
  if (!ok(ws_array_convert(array_of(source), desc, copy, &result))) return NULL;
  if (result != array_of(source)) return made_like(source, WS_OK, &result);
  ws_array_release(result);
  return Py_NewRef(source);
}

static PyObject* array_astype(PyObject* self, PyObject* arguments, PyObject* keywords) {
  ws_array_desc_t desc = {.struct_size = sizeof desc};
  PyObject *order = Py_None, *casting = NULL;
  int copy = true, keeps_subclass;  // it always does
  if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "O&|OUpp$O&:astype",
                                   KEYWORDS("dtype", "order", "casting", "subok", "copy", "device"),
                                   parse_dtype, &desc.dtype, &order, &casting, &keeps_subclass,
                                   &copy, parse_device, &desc.device) ||
      !parse_order(order, &desc.order))
    return NULL;
  if (!desc.dtype) desc.dtype = WS_FLOAT64;
  if (casting) {
    PyObject* checked =
        call_host("check_cast", "(NNO)", get_dtype(self, NULL), from_dtype(desc.dtype), casting);
    if (!checked) return NULL;
    Py_DECREF(checked);
  }
  const bool changes = desc.dtype != ws_array_dtype(array_of(self)) ||
                       (desc.device && desc.device != ws_array_device(array_of(self)));
  return copy || changes || order != Py_None
             ? convert_array(self, &desc, copy ? WS_COPY_ALWAYS : WS_COPY_IF_NEEDED)
             : Py_NewRef(self);
}

static PyObject* array_copy(PyObject* self, PyObject* arguments, PyObject* keywords) {
  ws_array_desc_t desc = {.struct_size = sizeof desc};
  if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "|O&:copy", KEYWORDS("order"), parse_order,
                                   &desc.order))
    return NULL;
  return convert_array(self, &desc, WS_COPY_ALWAYS);
}

static PyObject* array_duplicate(PyObject* self, PyObject* unused) {
  return convert_array(self, &WS_DESC(ws_array_desc_t, .order = WS_KEEP_ORDER), WS_COPY_ALWAYS);
}

static PyObject* array_to_device(PyObject* self, PyObject* arguments, PyObject* keywords) {
  ws_array_desc_t desc = {.struct_size = sizeof desc};
  PyObject* stream = Py_None;
  if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "O&|$O:to_device", KEYWORDS("", "stream"),
                                   parse_device, &desc.device, &stream))
    return NULL;
  if (stream != Py_None)
    return call_package("warpsmith._basics.methods", "to_device_in",
                        (PyObject*[]){self, PyTuple_GET_ITEM(arguments, 0), stream}, 3, NULL);
  return desc.device && desc.device != ws_array_device(array_of(self))
             ? convert_array(self, &desc, WS_COPY_ALWAYS)
             : Py_NewRef(self);
}

static PyObject* array_fill(PyObject* self, PyObject* object) {
  if (holds_records(array_of(self)))
    return assign_object(array_of(self), object) ? Py_NewRef(Py_None) : NULL;
  ws_value_t value;
  return parse_operand(object, &value) ? none_if_ok(ws_array_assign(array_of(self), value)) : NULL;
}

// Takes over `host`, a NumPy array of the array's shape and dtype, and returns it.
static PyObject* transfer(ws_array_t* array, PyObject* host, bool is_upload) {
  _Static_assert(sizeof(Py_ssize_t) == sizeof(int64_t), "strides are passed as they are");
  Py_buffer view;
  if (!host || PyObject_GetBuffer(host, &view, is_upload ? PyBUF_STRIDED_RO : PyBUF_STRIDED) < 0) {
    Py_XDECREF(host);
    return NULL;
  }
  const int64_t* strides = (const int64_t*)view.strides;
  const bool is_done = ok(is_upload ? ws_array_set(array, view.buf, strides)
                                    : ws_array_get(array, view.buf, strides));
  PyBuffer_Release(&view);
  if (!is_done) Py_CLEAR(host);
  return host;
}

bool upload(ws_array_t* array, PyObject* host, const char* casting) {
  PyObject* shape = from_integers(ws_array_ndim(array), ws_array_shape(array));
  PyObject* source = transfer(
      array,
      call_host("upload_source", "(ONNs)", host, shape, from_dtype(ws_array_dtype(array)), casting),
      true);
  Py_XDECREF(source);
  return source != NULL;
}

static PyObject* array_set(PyObject* self, PyObject* host) {
  if (is_array(host)) {
    PyObject* checked =
        call_host("check_kind", "(NN)", get_dtype(host, NULL), get_dtype(self, NULL));
    Py_XDECREF(checked);
    return checked ? array_fill(self, host) : NULL;
  }
  return upload(array_of(self), host, "same_kind") ? Py_NewRef(Py_None) : NULL;
}

static PyObject* array_get(PyObject* self, PyObject* arguments, PyObject* keywords) {
  PyObject* out = Py_None;
  if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "|$O:get", KEYWORDS("out"), &out))
    return NULL;
  return transfer(
      array_of(self),
      call_host("download_target", "(ONN)", out, get_shape(self, NULL), get_dtype(self, NULL)),
      false);
}

static PyObject* array_to_numpy(PyObject* self, PyObject* arguments, PyObject* keywords) {
  PyObject *dtype = Py_None, *copy = Py_None;
  if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "|OO:__array__", KEYWORDS("dtype", "copy"),
                                   &dtype, &copy))
    return NULL;
  return call_host("to_numpy", "(OOO)", self, dtype, copy);
}

PyObject* array_item(PyObject* self, PyObject* unused) {
  if (holds_records(array_of(self))) return record_item(self);
  ws_value_t value;
  return ok(ws_array_item(array_of(self), &value)) ? from_number(&value) : NULL;
}

static PyObject* array_item_at(PyObject* self, PyObject* position) {
  if (!PyTuple_GET_SIZE(position)) return array_item(self, NULL);
  return call_package("warpsmith._basics.methods", "item_at",
                      (PyObject*[]){self, unwrap_single(position)}, 2, NULL);
}

static PyObject* array_has(PyObject* self, PyObject* value) {
  const int truth = array_contains(self, value);
  return truth < 0 ? NULL : PyBool_FromLong(truth);
}

static PyObject* array_complex(PyObject* self, PyObject* unused) {
  return call_host("to_scalar", "(OO)", self, &PyComplex_Type);
}
static PyObject* array_format(PyObject* self, PyObject* specification) {
  return call_host("format_array", "(OO)", self, specification);
}
static PyObject* array_repr(PyObject* self) { return call_host("represent", "(O)", self); }
static PyObject* array_str(PyObject* self) { return call_host("show", "(O)", self); }

static PyGetSetDef properties[] = {
    {"shape", get_shape, array_set_shape, .doc = NULL},
    {"strides", get_strides, .doc = NULL},
    {"ndim", get_ndim, .doc = NULL},
    {"size", get_size, .doc = NULL},
    {"dtype", get_dtype, .doc = NULL},
    {"device", get_device, .doc = NULL},
    {"itemsize", get_itemsize, .doc = NULL},
    {"nbytes", get_nbytes, .doc = NULL},
    {"T", get_transposed, .doc = NULL},
    {"mT", get_matrix_transposed, .doc = NULL},
    {"real", get_part, set_part, .doc = NULL},
    {"imag", get_part, set_part, .doc = NULL, .closure = "imag"},
    {"base", get_base, .doc = NULL},
    {"flags", get_flags, .doc = NULL},
    {0},
};

enum { WITH_KEYWORDS = METH_VARARGS | METH_KEYWORDS };

static PyMethodDef methods[] = {
    METHOD("get", array_get, WITH_KEYWORDS, NULL),
    METHOD("set", array_set, METH_O, NULL),
    METHOD("item", array_item_at, METH_VARARGS, NULL),
    METHOD("fill", array_fill, METH_O, NULL),
    METHOD("copy", array_copy, WITH_KEYWORDS, NULL),
    METHOD("astype", array_astype, WITH_KEYWORDS, NULL),
    METHOD("to_device", array_to_device, WITH_KEYWORDS, NULL),
    METHOD("view", array_view, WITH_KEYWORDS, NULL),
    METHOD("reshape", array_reshape, WITH_KEYWORDS, NULL),
    METHOD("transpose", array_transpose, METH_VARARGS, NULL),
    METHOD("resize", array_resize, METH_FASTCALL | METH_KEYWORDS, NULL),
    METHOD("__class_getitem__", Py_GenericAlias, METH_O | METH_CLASS, NULL),
    METHOD("__array__", array_to_numpy, WITH_KEYWORDS, NULL),
    METHOD("__array_finalize__", array_finalize, METH_O, NULL),
    METHOD("__array_ufunc__", array_ufunc, METH_FASTCALL | METH_KEYWORDS, NULL),
    METHOD("__contains__", array_has, METH_O, NULL),
    METHOD("__complex__", array_complex, METH_NOARGS, NULL),
    METHOD("__format__", array_format, METH_O, NULL),
    METHOD("__copy__", array_duplicate, METH_NOARGS, NULL),
    METHOD("__deepcopy__", array_duplicate, METH_O, NULL),
    {0},
};

static PyObject* array_iterate(PyObject* self) {
  return PyObject_Length(self) < 0 ? NULL : PySeqIter_New(self);
}

static PyObject* array_new(PyTypeObject* type, PyObject* arguments, PyObject* keywords) {
  if (!array_constructor) {
    PyObject* buffers = PyImport_ImportModule("warpsmith._basics.buffers");
    array_constructor = buffers ? PyObject_GetAttrString(buffers, "new_array") : NULL;
    Py_XDECREF(buffers);
    if (!array_constructor) return NULL;
  }
  return as_instance(PyObject_Call(array_constructor, arguments, keywords), type, Py_None);
}

PyTypeObject array_type = {
    TYPE_HEAD("Array", based_object_t),
    .tp_flags = Py_TPFLAGS_BASETYPE,
    .tp_new = array_new,
    .tp_traverse = array_traverse,
    .tp_dealloc = array_dealloc,
    .tp_hash = array_hash,
    .tp_repr = array_repr,
    .tp_str = array_str,
    .tp_as_number = &array_number_methods,
    .tp_as_mapping = &array_mapping_methods,
    .tp_as_sequence = &array_sequence_methods,
    .tp_iter = array_iterate,
    .tp_richcompare = array_compare,
    .tp_weaklistoffset = offsetof(array_object_t, weak_references),
    .tp_getset = properties,
    .tp_methods = methods,
};

static PyObject* extend_array(PyObject* module, PyObject* members) {
  if (PyDict_Update(array_type.tp_dict, members) < 0) return NULL;
  PyType_Modified(&array_type);
  Py_RETURN_NONE;
}

static PyObject* check_value(PyObject* module, PyObject* object) {
  return PyBool_FromLong(is_array(object) && is_value(object));
}

static PyObject* as_result(PyObject* module, PyObject* object) {
  if (!is_array(object) || ws_array_ndim(array_of(object))) return Py_NewRef(object);
  ws_array_retain(array_of(object));
  return from_result(array_of(object));
}

static PyObject* set_writable(PyObject* module, PyObject* arguments) {
  PyObject* array;
  int is_writable;
  if (!PyArg_ParseTuple(arguments, "O!p", &array_type, &array, &is_writable)) return NULL;
  if (is_value(array)) return PyErr_Format(PyExc_ValueError, "a value's flags cannot be set");
  return none_if_ok(ws_array_set_writable(array_of(array), is_writable));
}

bool arrays_init(PyObject* module) {
  static PyMethodDef functions[] = {
      METHOD("is_value", check_value, METH_O, "Whether it is an Array that stands for a scalar."),
      METHOD("as_result", as_result, METH_O,
             "A newly computed array, as a value if it has no axes."),
      METHOD("set_writable", set_writable, METH_VARARGS, NULL),
      METHOD("extend_array", extend_array, METH_O, "Give Array the members of a dict."),
      {0}};
  array_sequence_methods.sq_contains = array_contains;
  return PyModule_AddType(module, &array_type) == 0 && hosted_init(module) &&
         PyModule_AddFunctions(module, functions) == 0;
}
