// Python's and NumPy's objects to the C API's values, and back.
#include "namespace.h"
#include "records/records.h"

// NumPy has all but the last, which is found on first use.
enum { DTYPE_COUNT = WS_DTYPE_BFLOAT16 + 1 };

static PyObject *host_module, *numpy_dtype_type, *numpy_array_type, *numpy_scalar_type;
static PyObject *numpy_dtypes[DTYPE_COUNT], *scalar_types[DTYPE_COUNT];

static const ws_dtype_t* dtype_at(int code) { return ws_dtype_from_code((ws_dtype_code_t)code); }

static bool know_dtype(int code) {
  if (numpy_dtypes[code]) return true;
  PyObject* dtype = call_host("as_dtype", "(s)", ws_dtype_name(dtype_at(code)));
  if (dtype && (scalar_types[code] = PyObject_GetAttrString(dtype, "type")))
    numpy_dtypes[code] = Py_NewRef(dtype);
  Py_XDECREF(dtype);
  return numpy_dtypes[code] != NULL;
}

bool convert_init(void) {
  PyObject* numpy = PyImport_ImportModule("numpy");
  bool is_ready = numpy && (host_module = PyImport_ImportModule("warpsmith._base.host")) &&
                  (numpy_dtype_type = PyObject_GetAttrString(numpy, "dtype")) &&
                  (numpy_array_type = PyObject_GetAttrString(numpy, "ndarray")) &&
                  (numpy_scalar_type = PyObject_GetAttrString(numpy, "generic"));
  for (int code = 0; code < WS_DTYPE_BFLOAT16 && is_ready; code++) is_ready = know_dtype(code);
  Py_XDECREF(numpy);
  return is_ready;
}

PyObject* call_host(const char* name, const char* format, ...) {
  va_list list;
  va_start(list, format);
  PyObject* arguments = Py_VaBuildValue(format, list);
  va_end(list);
  PyObject* function = arguments ? PyObject_GetAttrString(host_module, name) : NULL;
  PyObject* result = function ? PyObject_CallObject(function, arguments) : NULL;
  Py_XDECREF(function);
  Py_XDECREF(arguments);
  return result;
}

bool is_host_array(PyObject* object) {
  return PyObject_TypeCheck(object, (PyTypeObject*)numpy_array_type);
}

static const ws_dtype_t* find_identical(const PyObject* object) {
  for (int code = 0; code < DTYPE_COUNT; code++)
    if (object == numpy_dtypes[code] || object == scalar_types[code]) return dtype_at(code);
  return NULL;
}

// No NumPy dtype is bfloat16 until its package has been imported.
static bool may_be(int code) {
  return numpy_dtypes[code] ||
         (PyDict_GetItemString(PyImport_GetModuleDict(), "ml_dtypes") && know_dtype(code));
}

static const ws_dtype_t* find_number_dtype(PyObject* numpy_dtype) {
  const ws_dtype_t* dtype = find_identical(numpy_dtype);
  for (int code = 0; code < DTYPE_COUNT && !dtype; code++)
    if (may_be(code) && PyObject_RichCompareBool(numpy_dtypes[code], numpy_dtype, Py_EQ) == 1)
      dtype = dtype_at(code);
  PyErr_Clear();
  return dtype;
}

const ws_dtype_t* find_dtype(PyObject* numpy_dtype) {
  const ws_dtype_t* dtype = find_identical(numpy_dtype);
  if (dtype) return dtype;
  dtype = has_fields(numpy_dtype) ? to_record_dtype(numpy_dtype) : find_number_dtype(numpy_dtype);
  PyErr_Clear();
  return dtype;
}

int parse_dtype(PyObject* object, void* out_dtype) {
  const ws_dtype_t** dtype = out_dtype;
  if ((*dtype = find_identical(object)) || object == Py_None) return true;
  if (PyUnicode_Check(object) && !PyUnicode_CompareWithASCIIString(object, "bfloat16")) {
    *dtype = WS_BFLOAT16;
    return know_dtype(WS_DTYPE_BFLOAT16);
  }
  PyObject* numpy_dtype = PyObject_CallOneArg(numpy_dtype_type, object);
  if (numpy_dtype && has_fields(numpy_dtype))
    *dtype = to_record_dtype(numpy_dtype);
  else if (numpy_dtype && !(*dtype = find_number_dtype(numpy_dtype)))
    PyErr_Format(PyExc_TypeError,
                 "%R is not supported; use bool, an integer type, float16, bfloat16, float32, "
                 "float64, complex64, complex128 or a record of those, in native byte order",
                 numpy_dtype);
  Py_XDECREF(numpy_dtype);
  return *dtype != NULL;
}

bool is_zero_dimensional(PyObject* object) {
  if (is_array(object)) return ws_array_ndim(array_of(object)) == 0;
  if (PyTuple_CheckExact(object) || !is_host_array(object) || PyObject_Length(object) >= 0)
    return false;
  PyErr_Clear();
  return true;
}

static int64_t to_extent(PyObject* object) {
  int overflow = 1;
  const int64_t extent =
      PyLong_CheckExact(object) ? PyLong_AsLongLongAndOverflow(object, &overflow) : 0;
  return overflow ? PyNumber_AsSsize_t(object, PyExc_ValueError) : extent;
}

int parse_integers(PyObject* object, void* out_integers) {
  integers_t* integers = out_integers;
  if (PyLong_CheckExact(object) || !PySequence_Check(object) || is_zero_dimensional(object)) {
    integers->count = 1;
    integers->items[0] = to_extent(object);
    return integers->items[0] != -1 || !PyErr_Occurred();
  }
  PyObject* items = PySequence_Tuple(object);
  if (!items) return false;
  const Py_ssize_t count = PyTuple_GET_SIZE(items);
  bool is_valid = count <= WS_MAX_RANK;
  if (!is_valid)
    PyErr_Format(PyExc_ValueError, "an array has at most %d dimensions, not %zd", WS_MAX_RANK,
                 count);
  for (Py_ssize_t i = 0; i < count && is_valid; i++) {
    integers->items[i] = to_extent(PyTuple_GET_ITEM(items, i));
    is_valid = integers->items[i] != -1 || !PyErr_Occurred();
  }
  integers->count = (int)count;
  Py_DECREF(items);
  return is_valid;
}

int parse_order(PyObject* object, void* out_order) {
  static const char letters[] = {[WS_ROW_MAJOR] = 'C',
                                 [WS_COLUMN_MAJOR] = 'F',
                                 [WS_KEEP_ORDER] = 'K',
                                 [WS_EITHER_ORDER] = 'A'};
  if (object == Py_None) return true;
  const bool is_letter = PyUnicode_Check(object) && PyUnicode_GET_LENGTH(object) == 1;
  for (size_t order = 0; is_letter && order < sizeof letters; order++) {
    if (Py_UNICODE_TOUPPER(PyUnicode_READ_CHAR(object, 0)) != (Py_UCS4)letters[order]) continue;
    *(ws_order_t*)out_order = (ws_order_t)order;
    return true;
  }
  PyErr_Format(PyExc_ValueError, "order must be 'C', 'F', 'A' or 'K', not %R", object);
  return false;
}

int parse_copy_mode(PyObject* object, void* out_mode) {
  const int truth = PyObject_IsTrue(object);
  const ws_copy_mode_t decided = truth ? WS_COPY_ALWAYS : WS_COPY_NEVER;
  *(ws_copy_mode_t*)out_mode = object == Py_None ? WS_COPY_IF_NEEDED : decided;
  return truth >= 0;
}

static int read_integer(PyObject* object, ws_value_t* out_value) {
  int overflow;
  *out_value =
      (ws_value_t){WS_VALUE_INT, .as.integer = PyLong_AsLongLongAndOverflow(object, &overflow)};
  if (!overflow) return 1;
  *out_value = ws_value_uint(PyLong_AsUnsignedLongLong(object));
  if (!PyErr_Occurred()) return 1;
  PyErr_Clear();
  *out_value = (ws_value_t){WS_VALUE_HUGE_INT, .as.real = PyLong_AsDouble(object)};
  return PyErr_Occurred() ? -1 : 1;
}

// A NumPy scalar, or a NumPy array of no dimensions.
static int read_numpy_number(PyObject* object, ws_value_t* out_value) {
  const ws_dtype_t* dtype = find_identical((PyObject*)Py_TYPE(object));
  if (!dtype) {
    PyObject* numpy_dtype = PyObject_GetAttrString(object, "dtype");
    if (!numpy_dtype) return -1;
    dtype = find_number_dtype(numpy_dtype);
    Py_DECREF(numpy_dtype);
  }
  Py_buffer view;
  if (!dtype) return 0;
  if (dtype == WS_BFLOAT16 && !is_host_array(object)) {  // its buffer is a row of bytes
    *out_value = ws_value_float(PyFloat_AsDouble(object));
    out_value->dtype = dtype;
    return PyErr_Occurred() ? -1 : 1;
  }
  if (PyObject_GetBuffer(object, &view, PyBUF_STRIDES) < 0) return -1;
  const bool is_number = view.ndim == 0;
  if (is_number) *out_value = ws_value_typed(dtype, view.buf);
  PyBuffer_Release(&view);
  return is_number;
}

int try_other_operand(PyObject* object, ws_value_t* out_value) {
  if (PyBool_Check(object)) {
    *out_value = ws_value_bool(object == Py_True);
    return 1;
  }
  if (PyLong_Check(object)) return read_integer(object, out_value);
  // NumPy's float64 derives from float, but is not weak.
  if (PyObject_TypeCheck(object, (PyTypeObject*)numpy_scalar_type) || is_host_array(object))
    return read_numpy_number(object, out_value);
  if (PyFloat_Check(object))
    *out_value = ws_value_float(PyFloat_AS_DOUBLE(object));
  else if (PyComplex_Check(object))
    *out_value = ws_value_complex(PyComplex_RealAsDouble(object), PyComplex_ImagAsDouble(object));
  else
    return 0;
  return 1;
}

int parse_operand(PyObject* object, void* out_value) {
  const int found = try_operand(object, out_value);
  if (!found && PyUnicode_Check(object))
    PyErr_Format(PyExc_TypeError,
                 "an operand must be a warpsmith.Array or a number, not str: devices hold no text. "
                 "Download the array with get(), and call NumPy");
  else if (!found)
    PyErr_Format(PyExc_TypeError,
                 "an operand must be a warpsmith.Array or a number, not %s; upload host data with "
                 "warpsmith.asarray",
                 Py_TYPE(object)->tp_name);
  return found > 0;
}

bool is_host_data(PyObject* object) {
  return is_host_array(object) || PyList_Check(object) || PyTuple_Check(object) ||
         PyRange_Check(object);
}

bool is_array_like(PyObject* object) {
  if (is_host_data(object)) return true;
  if (is_array(object) || PyUnicode_Check(object) || PyBytes_Check(object) ||
      PyObject_TypeCheck(object, (PyTypeObject*)numpy_scalar_type) || PyFloat_Check(object) ||
      PyLong_Check(object))
    return false;
  return PySequence_Check(object) ||
         PyObject_HasAttrString((PyObject*)Py_TYPE(object), "__array__");
}

static PyObject* upload_operand(size_t index, size_t count, PyObject* const* objects,
                                PyObject* out) {
  PyObject* like = out && is_array(out) ? out : Py_None;
  for (size_t i = 0; i < count; i++)
    if (is_array(objects[i])) like = objects[i];
  return call_package("warpsmith._basics.creation", "upload_beside",
                      (PyObject*[]){objects[index], like}, 2, NULL);
}

bool parse_operands(size_t count, PyObject* const* objects, PyObject* out, ws_value_t* out_values,
                    PyObject** keep) {
  for (size_t i = 0; i < count; i++) {
    const int found = try_operand(objects[i], &out_values[i]);
    if (found > 0) continue;
    if (found < 0 || !is_array_like(objects[i]))
      return !found && parse_operand(objects[i], &out_values[i]);
    PyObject* array =
        *keep || (*keep = PyList_New(0)) ? upload_operand(i, count, objects, out) : NULL;
    const bool is_kept = array && PyList_Append(*keep, array) == 0;
    Py_XDECREF(array);
    if (!is_kept) return false;
    out_values[i] = ws_value_array(array_of(array));
  }
  return true;
}

PyObject* from_dtype(const ws_dtype_t* dtype) {
  const ws_dtype_code_t code = ws_dtype_code(dtype);
  if (code == WS_DTYPE_RECORD) return from_record_dtype(dtype);
  return know_dtype((int)code) ? Py_NewRef(numpy_dtypes[code]) : NULL;
}

PyObject* from_integers(int count, const int64_t* items) {
  PyObject* tuple = PyTuple_New(count);
  for (int i = 0; tuple && i < count; i++) {
    PyObject* item = PyLong_FromLongLong(items[i]);
    PyTuple_SET_ITEM(tuple, i, item);
    if (!item) Py_CLEAR(tuple);
  }
  return tuple;
}

PyObject* from_number(const ws_value_t* number) {
  switch (number->kind) {
    case WS_VALUE_BOOL: return PyBool_FromLong(number->as.integer);
    case WS_VALUE_INT: return PyLong_FromLongLong(number->as.integer);
    case WS_VALUE_UINT: return PyLong_FromUnsignedLongLong(number->as.natural);
    case WS_VALUE_COMPLEX: return PyComplex_FromDoubles(number->as.parts[0], number->as.parts[1]);
    default: return PyFloat_FromDouble(number->as.real);
  }
}

bool parse_keywords(const char* function, PyObject* const* values, PyObject* keywords,
                    const char* const* names, PyObject** out_values) {
  for (Py_ssize_t i = 0; keywords && i < PyTuple_GET_SIZE(keywords); i++) {
    const char* keyword = PyUnicode_AsUTF8(PyTuple_GET_ITEM(keywords, i));
    if (!keyword) return false;
    int at = 0;
    while (names[at] && (*names[at] != *keyword || strcmp(names[at], keyword) != 0)) at++;
    if (!names[at] || out_values[at]) {
      PyErr_Format(PyExc_TypeError, "%s got %s keyword argument '%s'", function,
                   names[at] ? "a second value for the" : "an unexpected", keyword);
      return false;
    }
    out_values[at] = values[i] == Py_None ? NULL : values[i];
  }
  return true;
}
