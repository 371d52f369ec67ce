// NumPy's structured dtypes to the library's records, and back. Both ways are remembered.
#include "records/records.h"

static PyObject *numpy_dtype_type, *records_by_dtype, *dtypes_by_record;

bool record_dtypes_init(void) {
  PyObject* numpy = PyImport_ImportModule("numpy");
  numpy_dtype_type = numpy ? PyObject_GetAttrString(numpy, "dtype") : NULL;
  Py_XDECREF(numpy);
  return numpy_dtype_type && (records_by_dtype = PyDict_New()) && (dtypes_by_record = PyDict_New());
}

bool has_fields(PyObject* numpy_dtype) {
  PyObject* names = PyObject_GetAttrString(numpy_dtype, "names");
  const bool has = names && PyTuple_Check(names);
  Py_XDECREF(names);
  PyErr_Clear();
  return has;
}

static bool parse_field_dtype(PyObject* name, PyObject* base, const ws_dtype_t** out_dtype) {
  if (has_fields(base)) return (*out_dtype = to_record_dtype(base)) != NULL;
  if (!(*out_dtype = find_dtype(base)))
    PyErr_Format(PyExc_TypeError,
                 "the field %R has %R, which is not supported; a field holds numbers in native "
                 "byte order, or records",
                 name, base);
  return *out_dtype != NULL;
}

static bool parse_field(PyObject* fields, PyObject* name, ws_field_t* out_field,
                        integers_t* out_shape) {
  PyObject *entry = PyObject_GetItem(fields, name), *dtype, *title, *base = NULL, *shape = NULL;
  Py_ssize_t offset = 0;
  const bool is_parsed = entry && PyArg_ParseTuple(entry, "On|O", &dtype, &offset, &title) &&
                         PyArg_Parse(name, "s", &out_field->name) &&
                         (shape = PyObject_GetAttrString(dtype, "shape")) &&
                         parse_integers(shape, out_shape) &&
                         (base = PyObject_GetAttrString(dtype, "base")) &&
                         parse_field_dtype(name, base, &out_field->dtype);
  out_field->offset = (size_t)offset;
  out_field->ndim = out_shape->count;
  out_field->shape = out_shape->items;
  Py_XDECREF(entry);
  Py_XDECREF(base);
  Py_XDECREF(shape);
  return is_parsed;
}

static const ws_dtype_t* make_record(PyObject* names, PyObject* fields, PyObject* itemsize) {
  const size_t count = (size_t)PyTuple_GET_SIZE(names);
  ws_field_t* items = PyMem_Calloc(count + 1, sizeof *items);
  integers_t* shapes = PyMem_Calloc(count + 1, sizeof *shapes);
  const ws_dtype_t* record = NULL;
  bool is_parsed = (items && shapes) || PyErr_NoMemory();
  for (size_t i = 0; i < count && is_parsed; i++)
    is_parsed = parse_field(fields, PyTuple_GET_ITEM(names, (Py_ssize_t)i), &items[i], &shapes[i]);
  if (is_parsed)
    ok(ws_dtype_from_fields(
        &WS_DESC(ws_fields_desc_t, .field_count = count, .fields = items,
                 .placement = WS_PLACE_AT_OFFSETS, .size = PyLong_AsSize_t(itemsize)),
        &record));
  PyMem_Free(items);
  PyMem_Free(shapes);
  return record;
}

const ws_dtype_t* to_record_dtype(PyObject* numpy_dtype) {
  PyObject* known = PyDict_GetItemWithError(records_by_dtype, numpy_dtype);
  if (known) return PyLong_AsVoidPtr(known);
  if (PyErr_Occurred() || Py_EnterRecursiveCall(" in a record's fields")) return NULL;
  PyObject* names = PyObject_GetAttrString(numpy_dtype, "names");
  PyObject* fields = names ? PyObject_GetAttrString(numpy_dtype, "fields") : NULL;
  PyObject* itemsize = fields ? PyObject_GetAttrString(numpy_dtype, "itemsize") : NULL;
  const ws_dtype_t* record = itemsize ? make_record(names, fields, itemsize) : NULL;
  Py_LeaveRecursiveCall();
  // The key is our own dtype, since the caller may yet rename the fields of theirs.
  PyObject* key = record ? from_record_dtype(record) : NULL;
  PyObject* pointer = key ? PyLong_FromVoidPtr((void*)record) : NULL;
  if (!pointer || PyDict_SetItem(records_by_dtype, key, pointer) < 0) record = NULL;
  Py_XDECREF(names);
  Py_XDECREF(fields);
  Py_XDECREF(itemsize);
  Py_XDECREF(key);
  Py_XDECREF(pointer);
  return record;
}

// Takes over the item.
static bool append(PyObject* list, PyObject* item) {
  const bool is_added = item && PyList_Append(list, item) == 0;
  Py_XDECREF(item);
  return is_added;
}

// NumPy's flag for aligned structs takes no part in equality. It is set where it explains padding.
static PyObject* make_numpy_dtype(const ws_dtype_t* record) {
  PyObject *names = PyList_New(0), *formats = PyList_New(0), *offsets = PyList_New(0);
  bool is_listed = names && formats && offsets;
  size_t filled = 0;
  for (size_t i = 0; i < ws_dtype_field_count(record) && is_listed; i++) {
    const ws_field_t* field = ws_dtype_field(record, i);
    size_t bytes = ws_dtype_size(field->dtype);
    for (int axis = 0; axis < field->ndim; axis++) bytes *= (size_t)field->shape[axis];
    filled += bytes;
    is_listed = append(names, PyUnicode_FromString(field->name)) &&
                append(formats, Py_BuildValue("NN", from_dtype(field->dtype),
                                              from_integers(field->ndim, field->shape))) &&
                append(offsets, PyLong_FromSize_t(field->offset));
  }
  const bool is_aligned = ws_dtype_alignment(record) > 1 && filled < ws_dtype_size(record);
  PyObject* dtype = is_listed ? PyObject_CallFunction(numpy_dtype_type, "{sOsOsOsn}O", "names",
                                                      names, "formats", formats, "offsets", offsets,
                                                      "itemsize", (Py_ssize_t)ws_dtype_size(record),
                                                      is_aligned ? Py_True : Py_False)
                              : NULL;
  Py_XDECREF(names);
  Py_XDECREF(formats);
  Py_XDECREF(offsets);
  return dtype;
}

PyObject* from_record_dtype(const ws_dtype_t* dtype) {
  PyObject* key = PyLong_FromVoidPtr((void*)dtype);
  PyObject* result = key ? Py_XNewRef(PyDict_GetItemWithError(dtypes_by_record, key)) : NULL;
  if (key && !result && !PyErr_Occurred()) {
    result = make_numpy_dtype(dtype);
    if (result && PyDict_SetItem(dtypes_by_record, key, result) < 0) Py_CLEAR(result);
  }
  Py_XDECREF(key);
  return result;
}
