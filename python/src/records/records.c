// Arrays of records: fields, single records as values, and declarations. Also pickling.
#include "records/records.h"

// Calls a function of a module of the package, and takes over the tuple of arguments.
static PyObject* call_in(const char* module_name, const char* name, PyObject* arguments) {
  PyObject* module = arguments ? PyImport_ImportModule(module_name) : NULL;
  PyObject* function = module ? PyObject_GetAttrString(module, name) : NULL;
  PyObject* result = function ? PyObject_CallObject(function, arguments) : NULL;
  Py_XDECREF(function);
  Py_XDECREF(module);
  Py_XDECREF(arguments);
  return result;
}

#define CALL_RECORDS(name, ...) call_in("warpsmith._records", name, Py_BuildValue(__VA_ARGS__))

typedef struct names_t {
  PyObject* held;
  size_t count;
  const char** items;
} names_t;

// `names` starts as zero, and must be freed even on failure.
static bool parse_names(PyObject* list, names_t* names) {
  if (!(names->held = PySequence_Tuple(list))) return false;
  names->count = (size_t)PyTuple_GET_SIZE(names->held);
  if (!(names->items = PyMem_Calloc(names->count + 1, sizeof *names->items))) {
    PyErr_NoMemory();
    return false;
  }
  for (size_t i = 0; i < names->count; i++) {
    PyObject* name = PyTuple_GET_ITEM(names->held, (Py_ssize_t)i);
    if (!PyUnicode_Check(name)) {
      PyErr_Format(PyExc_IndexError, "a list of fields holds only names, not %R", name);
      return false;
    }
    if (!PyArg_Parse(name, "s", &names->items[i])) return false;
  }
  return true;
}

static void free_names(names_t* names) {
  Py_XDECREF(names->held);
  PyMem_Free(names->items);
}

PyObject* get_fields(PyObject* self, PyObject* key) {
  ws_array_t* view;
  if (PyUnicode_Check(key)) {
    const char* name;
    if (!PyArg_Parse(key, "s", &name)) return NULL;
    return made_array(ws_array_field(array_of(self), name, &view), &view);
  }
  names_t names = {0};
  PyObject* result = NULL;
  if (parse_names(key, &names))
    result =
        made_array(ws_array_select_fields(array_of(self), names.count, names.items, &view), &view);
  free_names(&names);
  return result;
}

static bool assign_selection(PyObject* self, PyObject* key, PyObject* selection, PyObject* object) {
  ws_value_t value;
  const int found = try_operand(object, &value);
  if (found < 0) return false;
  PyObject* values =
      found ? Py_NewRef(object) : CALL_RECORDS("upload_like", "OO", object, selection);
  names_t names = {0};
  const bool is_done = values && parse_operand(values, &value) && parse_names(key, &names) &&
                       ok(ws_array_assign_fields(array_of(self), names.count, names.items, value));
  free_names(&names);
  Py_XDECREF(values);
  return is_done;
}

int set_fields(PyObject* self, PyObject* key, PyObject* object) {
  PyObject* view = get_fields(self, key);
  const bool is_done = view && (PyUnicode_Check(key) ? assign_object(array_of(view), object)
                                                     : assign_selection(self, key, view, object));
  Py_XDECREF(view);
  return is_done ? 0 : -1;
}

// As try_operand. `dtype` is what a tuple stands for, or NULL.
static int try_record(PyObject* object, const ws_dtype_t* dtype, ws_value_t* out_value,
                      PyObject** keep) {
  PyObject* pair =
      CALL_RECORDS("one_record", "ON", object, dtype ? from_dtype(dtype) : Py_NewRef(Py_None));
  if (!pair) return -1;
  PyObject* bytes;
  int found = pair != Py_None;
  if (found && !*keep) *keep = PyList_New(0);
  if (found && (!*keep || PyList_Append(*keep, pair) < 0 ||
                !PyArg_ParseTuple(pair, "SO&", &bytes, parse_dtype, &dtype)))
    found = -1;
  if (found > 0) {
    *out_value = ws_value_bytes(PyBytes_AS_STRING(bytes), (size_t)PyBytes_GET_SIZE(bytes));
    out_value->dtype = dtype;
  }
  Py_DECREF(pair);
  return found;
}

bool parse_operand_or_record(PyObject* object, ws_value_t* out_value, PyObject** keep) {
  int found = try_operand(object, out_value);
  if (!found) found = try_record(object, NULL, out_value, keep);
  return found ? found > 0 : parse_operand(object, out_value);
}

bool assign_object(ws_array_t* array, PyObject* object) {
  ws_value_t value;
  PyObject* keep = NULL;
  int found = try_operand(object, &value);
  if (!found && holds_records(array))
    found = try_record(object, ws_array_dtype(array), &value, &keep);
  const bool is_done =
      found ? found > 0 && ok(ws_array_assign(array, value)) : upload(array, object, "unsafe");
  Py_XDECREF(keep);
  return is_done;
}

PyObject* view_as(PyObject* self, PyObject* dtype) {
  const ws_dtype_t* target = NULL;
  if (dtype && !parse_dtype(dtype, &target)) {
    if (!PyErr_ExceptionMatches(PyExc_TypeError)) return NULL;
    PyObject *type, *error, *traceback;
    PyErr_Fetch(&type, &error, &traceback);
    PyObject* result = CALL_RECORDS("view_with_axes", "OO", self, dtype);
    if (result == Py_None) {
      Py_DECREF(result);
      PyErr_Restore(type, error, traceback);
      return NULL;
    }
    Py_XDECREF(type);
    Py_XDECREF(error);
    Py_XDECREF(traceback);
    return result;
  }
  ws_array_t *array = array_of(self), *view;
  return made_like(
      self, ws_array_reinterpret(array, target ? target : ws_array_dtype(array), &view), &view);
}

PyObject* record_operand(PyObject* self, PyObject* object) {
  return is_array(object) ? Py_NewRef(object) : CALL_RECORDS("operand", "OO", self, object);
}

PyObject* record_item(PyObject* self) { return CALL_RECORDS("item", "(O)", self); }

static PyObject* c_declaration(PyObject* module, PyObject* arguments, PyObject* keywords) {
  const ws_dtype_t* dtype;
  const char* name;
  char* text;
  if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "O&s:c_declaration",
                                   KEYWORDS("dtype", "name"), parse_dtype, &dtype, &name) ||
      !ok(ws_dtype_declaration(dtype ? dtype : WS_FLOAT64, name, &text)))
    return NULL;
  PyObject* result = PyUnicode_FromString(text);
  ws_string_free(text);
  return result;
}

static PyObject* array_reduce(PyObject* self, PyObject* protocol) {
  return call_in("warpsmith._pickle", "reduce", PyTuple_Pack(2, self, protocol));
}

bool records_init(PyObject* module) {
  static PyMethodDef functions[] = {
      METHOD("c_declaration", c_declaration, METH_VARARGS | METH_KEYWORDS, NULL),
      {0},
  };
  static PyMethodDef reduce = METHOD("__reduce_ex__", array_reduce, METH_O, NULL);
  PyObject* method = PyDescr_NewMethod(&array_type, &reduce);
  const bool is_added =
      method && PyDict_SetItemString(array_type.tp_dict, reduce.ml_name, method) == 0;
  Py_XDECREF(method);
  PyType_Modified(&array_type);
  return is_added && record_dtypes_init() && PyModule_AddFunctions(module, functions) == 0;
}
