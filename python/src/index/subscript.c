// Indexing an Array, to read and to assign.
#include "basics/basics.h"
#include "index/indexing.h"
#include "records/records.h"

enum { MAX_INDICES = 2 * WS_MAX_RANK + 1 };

typedef struct subscript_t {
  size_t count, array_count;
  ws_index_t indices[MAX_INDICES];
  PyObject* arrays[MAX_INDICES];
} subscript_t;

// Calls a function of warpsmith._index.subscript.
static PyObject* upload_with(const char* name, PyObject* object, PyObject* like) {
  PyObject* module = PyImport_ImportModule("warpsmith._index.subscript");
  PyObject* array = module ? PyObject_CallMethod(module, name, "OO", object, like) : NULL;
  Py_XDECREF(module);
  return array;
}

PyObject* to_index_array(PyObject* object, PyObject* like) {
  return is_array(object) ? Py_NewRef(object) : upload_with("upload_index", object, like);
}

bool parse_source(PyObject* object, PyObject* like, ws_value_t* out_value, PyObject** keep) {
  const int found = try_operand(object, out_value);
  if (found) return found > 0;
  *keep = upload_with("upload_values", object, like);
  if (*keep) *out_value = ws_value_array(array_of(*keep));
  return *keep != NULL;
}

// A NumPy integer is one, and so is a NumPy array of one with no dimensions. So is a value, which
// makes x[i] a view; checking it on the device would wait as long. A recording cannot read it.
static bool is_integer(PyObject* object) {
  if (PyLong_Check(object)) return !PyBool_Check(object);
  if (is_array(object)) return is_integer_value(object) && !ws_recording_is_open();
  if (!PyIndex_Check(object)) return false;
  PyObject* integer = PyNumber_Index(object);
  if (!integer) PyErr_Clear();
  Py_XDECREF(integer);
  return integer != NULL;
}

static bool add_index(PyObject* self, PyObject* object, subscript_t* subscript) {
  ws_index_t* index = &subscript->indices[subscript->count++];
  if (object == Py_None || object == Py_Ellipsis) {
    *index = (ws_index_t){.kind = object == Py_None ? WS_INDEX_NEW_AXIS : WS_INDEX_ELLIPSIS};
    return true;
  }
  if (PySlice_Check(object)) {
    Py_ssize_t start, stop, step;
    if (PySlice_Unpack(object, &start, &stop, &step) < 0) return false;
    // A bound that Python clamped to the lowest integer must not read as left out.
    *index = ws_index_slice(Py_MAX(start, WS_OMITTED + 1), Py_MAX(stop, WS_OMITTED + 1), step);
    return true;
  }
  if (is_integer(object)) {
    *index = ws_index_at(PyNumber_AsSsize_t(object, PyExc_IndexError));
    return !PyErr_Occurred();
  }
  PyObject* array = to_index_array(object, self);
  if (!array) return false;
  subscript->arrays[subscript->array_count++] = array;
  *index = ws_index_array(array_of(array));
  return true;
}

// The subscript must be released even on failure.
static bool parse_subscript(PyObject* self, PyObject* key, subscript_t* out_subscript) {
  out_subscript->count = out_subscript->array_count = 0;
  if (!PyTuple_Check(key)) return add_index(self, key, out_subscript);
  const Py_ssize_t count = PyTuple_GET_SIZE(key);
  if (count > MAX_INDICES) {
    PyErr_Format(PyExc_IndexError, "too many indices: %zd", count);
    return false;
  }
  for (Py_ssize_t i = 0; i < count; i++)
    if (!add_index(self, PyTuple_GET_ITEM(key, i), out_subscript)) return false;
  return true;
}

static void release_subscript(subscript_t* subscript) {
  for (size_t i = 0; i < subscript->array_count; i++) Py_DECREF(subscript->arrays[i]);
}

// One element is a value: a copy, which cannot be written, since no write would reach the array.
// A record stays a view, as in NumPy. It takes over the view.
static PyObject* from_element(ws_array_t* view) {
  if (ws_array_ndim(view) || holds_records(view)) return from_array(view);
  ws_array_t* copy;
  ws_status_t status = ws_array_convert(view, &WS_DESC(ws_array_desc_t, .order = WS_ROW_MAJOR),
                                        WS_COPY_ALWAYS, &copy);
  ws_array_release(view);
  if (!status) status = ws_array_set_writable(copy, false);
  return made_result(status, &copy);
}

static bool has_ellipsis(const subscript_t* subscript) {
  for (size_t i = 0; i < subscript->count; i++)
    if (subscript->indices[i].kind == WS_INDEX_ELLIPSIS) return true;
  return false;
}

static PyObject* get_item(PyObject* self, PyObject* key) {
  if (is_field_key(key)) return get_fields(self, key);
  subscript_t subscript;
  ws_array_t* result;
  const bool is_done =
      parse_subscript(self, key, &subscript) &&
      ok(ws_array_select(array_of(self), subscript.count, subscript.indices, &result));
  release_subscript(&subscript);
  if (!is_done) return NULL;
  const bool is_element = !ws_array_ndim(result) && !has_ellipsis(&subscript);
  if (subscript.array_count)
    return is_element ? from_result(result) : in_class_of(from_array(result), self);
  return is_element ? from_element(result) : made_view(self, WS_OK, &result);
}

static bool assign(PyObject* self, const subscript_t* subscript, PyObject* object) {
  if (!subscript->array_count) {  // host data goes straight into the view
    ws_array_t* view;
    if (!ok(ws_array_index(array_of(self), subscript->count, subscript->indices, &view)))
      return false;
    const bool is_done = assign_object(view, object);
    ws_array_release(view);
    return is_done;
  }
  ws_value_t source;
  PyObject* keep = NULL;
  const bool is_done =
      parse_source(object, self, &source, &keep) &&
      ok(ws_array_assign_at(array_of(self), subscript->count, subscript->indices, source));
  Py_XDECREF(keep);
  return is_done;
}

static int set_item(PyObject* self, PyObject* key, PyObject* object) {
  if (!object) {
    PyErr_SetString(PyExc_ValueError, "cannot delete an array's elements");
    return -1;
  }
  if (is_field_key(key)) return set_fields(self, key, object);
  subscript_t subscript;
  const bool is_done = parse_subscript(self, key, &subscript) && assign(self, &subscript, object);
  release_subscript(&subscript);
  return is_done ? 0 : -1;
}

static Py_ssize_t length(PyObject* self) {
  if (ws_array_ndim(array_of(self))) return ws_array_shape(array_of(self))[0];
  PyErr_SetString(PyExc_TypeError, "an array of no dimensions has no length");
  return -1;
}

static PyObject* get_row(PyObject* self, Py_ssize_t position) {
  const ws_index_t index = ws_index_at(position);
  ws_array_t* view;
  return ok(ws_array_index(array_of(self), 1, &index, &view)) ? with_base(from_element(view), self)
                                                              : NULL;
}

PyMappingMethods array_mapping_methods = {
    .mp_length = length, .mp_subscript = get_item, .mp_ass_subscript = set_item};
PySequenceMethods array_sequence_methods = {.sq_length = length, .sq_item = get_row};
