// The extension module warpsmith._core, which adapts the public C API to Python.
// Functions that return bool or a pointer have set an exception where they return false or NULL.
#ifndef WARPSMITH_PYTHON_CORE_H
#define WARPSMITH_PYTHON_CORE_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <warpsmith.h>

// A function's entry in a method table, whatever its calling convention.
#define METHOD(name, function, flags, doc) \
  { name, (PyCFunction)(void (*)(void))(function), flags, doc }
#define KEYWORDS(...) ((char*[]){__VA_ARGS__, NULL})
// Starts a static type's initialiser.
#define TYPE_HEAD(name, type)                                            \
  .ob_base = {PyObject_HEAD_INIT(NULL) 0}, .tp_name = "warpsmith." name, \
  .tp_basicsize = sizeof(type)

// ---- errors.c ----

bool errors_init(PyObject* module);
bool raise_status(ws_status_t status);
static inline bool ok(ws_status_t status) { return status == WS_OK || raise_status(status); }
static inline PyObject* none_if_ok(ws_status_t status) {
  return ok(status) ? Py_NewRef(Py_None) : NULL;
}

// ---- convert.c. The parse_ functions suit the "O&" format. ----

typedef struct integers_t {
  int count;
  int64_t items[WS_MAX_RANK];
} integers_t;

bool convert_init(void);
// Calls a function of warpsmith._base.host.
PyObject* call_host(const char* name, const char* format, ...);
bool is_host_array(PyObject* object);
// Whether it is an array, ours or NumPy's, of no dimensions.
bool is_zero_dimensional(PyObject* object);

int parse_dtype(PyObject* object, void* out_dtype);        // None gives NULL
int parse_integers(PyObject* object, void* out_integers);  // one, or a sequence
int parse_order(PyObject* object, void* out_order);
int parse_copy_mode(PyObject* object, void* out_mode);
int parse_operand(PyObject* object, void* out_value);  // an Array or a number

// Whether it is a list, a tuple, a range or a NumPy array.
bool is_host_data(PyObject* object);
// Whether it is that, or anything else that NumPy reads as an array: a deque, or a pandas Series.
bool is_array_like(PyObject* object);
// As parse_operand, but host data is uploaded to the device of the other operands, or of `out`,
// which may be NULL. `*keep` starts as NULL, and receives what holds the uploads.
bool parse_operands(size_t count, PyObject* const* objects, PyObject* out, ws_value_t* out_values,
                    PyObject** keep);
// The less common cases of try_operand.
int try_other_operand(PyObject* object, ws_value_t* out_value);
// The library's dtype for a NumPy dtype, or NULL, with no exception.
const ws_dtype_t* find_dtype(PyObject* numpy_dtype);

PyObject* from_dtype(const ws_dtype_t* dtype);
PyObject* from_integers(int count, const int64_t* items);
PyObject* from_number(const ws_value_t* number);

// Sorts a vectorcall's keyword arguments into `out_values`, in the order of `names`.
bool parse_keywords(const char* function, PyObject* const* values, PyObject* keywords,
                    const char* const* names, PyObject** out_values);

// ---- methods.c ----

// Sorts the arguments of a function, or of its method, by `names`, and returns the Array that comes
// first. `self` is that Array or the module. None gives NULL.
PyObject* parse_array_call(const char* function, PyObject* self, PyObject* const* arguments,
                           Py_ssize_t count, PyObject* keywords, const char* const* names,
                           int positional, PyObject** out_values);

// Adds functions to the module, and methods to Array.
bool add_functions_and_methods(PyObject* module, PyMethodDef* functions, PyMethodDef* methods);

// ---- device.c ----

bool devices_init(PyObject* module);
int parse_device(PyObject* object, void* out_device);  // None gives NULL
PyObject* from_device(ws_device_t* device);

// ---- array.c and its neighbours ----

typedef struct array_object_t {
  PyObject ob_base;
  ws_array_t* array;
  PyObject* weak_references;
  bool is_value;  // it has no dimensions, and stands where NumPy has a scalar
} array_object_t;

extern PyTypeObject array_type;
extern PyNumberMethods array_number_methods;
extern PyMappingMethods array_mapping_methods;
extern PySequenceMethods array_sequence_methods;

// What calling the class Array calls. It is NULL until that is first needed.
extern PyObject* array_constructor;

// Whether its class is derived from Array. All such classes are made at run time.
static inline bool is_derived_array(PyObject* object) {
  return PyType_HasFeature(Py_TYPE(object), Py_TPFLAGS_HEAPTYPE) &&
         PyType_IsSubtype(Py_TYPE(object), &array_type);
}
static inline bool is_array(PyObject* object) {
  return Py_IS_TYPE(object, &array_type) || is_derived_array(object);
}
static inline ws_array_t* array_of(PyObject* object) { return ((array_object_t*)object)->array; }

// 1 for an Array or a number, 0 for anything else, and -1 on an error.
static inline int try_operand(PyObject* object, ws_value_t* out_value) {
  if (is_array(object))
    *out_value = (ws_value_t){WS_VALUE_ARRAY, .as.array = array_of(object)};
  else if (PyFloat_CheckExact(object))
    *out_value = (ws_value_t){WS_VALUE_FLOAT, .as.real = PyFloat_AS_DOUBLE(object)};
  else
    return try_other_operand(object, out_value);
  return 1;
}

bool arrays_init(PyObject* module);
// Takes over the array.
PyObject* from_array(ws_array_t* array);
// Wraps the array that a call made, or raises its error.
static inline PyObject* made_array(ws_status_t status, ws_array_t* const* array) {
  return ok(status) ? from_array(*array) : NULL;
}
// These two are for what is computed: with no dimensions, that is a value.
PyObject* from_result(ws_array_t* array);

static inline PyObject* made_result(ws_status_t status, ws_array_t* const* array) {
  return ok(status) ? from_result(*array) : NULL;
}

static inline bool is_value(PyObject* array) { return ((array_object_t*)array)->is_value; }
// Takes over a new array, or NULL, and gives its elements as an instance of `type`, whose
// __array_finalize__ has been shown `model`.
PyObject* as_instance(PyObject* array, PyTypeObject* type, PyObject* model);
// Takes over a new array, or NULL, and gives it the class of `model` if that is a derived one.
static inline PyObject* in_class_of(PyObject* array, PyObject* model) {
  return is_derived_array(model) ? as_instance(array, Py_TYPE(model), model) : array;
}
static inline bool is_integer_value(PyObject* array) {
  const char kind = ws_dtype_kind(ws_array_dtype(array_of(array)));
  return is_value(array) && (kind == 'i' || kind == 'u');
}
// For a view of `source`. That of a value is a copy, so that nothing reaches the value through it.
PyObject* made_view(PyObject* source, ws_status_t status, ws_array_t* const* view);
// For the same elements in another form, which are a value if `source` is one.
PyObject* made_like(PyObject* source, ws_status_t status, ws_array_t* const* array);

// Gives `source` itself where no copy was made.
PyObject* convert_array(PyObject* source, const ws_array_desc_t* desc, ws_copy_mode_t copy);
// Uploads host data by value; `casting` is NumPy's word for the conversions allowed.
bool upload(ws_array_t* array, PyObject* host, const char* casting);
PyObject* array_compare(PyObject* self, PyObject* other, int comparison);
PyObject* array_item(PyObject* self, PyObject* unused);

bool streams_init(PyObject* module);
bool creation_init(PyObject* module);
bool functions_init(PyObject* module);
bool elementwise_init(PyObject* module);
bool kernels_init(PyObject* module);
bool schedule_init(PyObject* module);
bool records_init(PyObject* module);
bool random_init(PyObject* module);
bool products_init(PyObject* module);
bool sorting_init(PyObject* module);
bool indexing_init(PyObject* module);
bool scans_init(PyObject* module);
bool scipy_init(void);

#endif
