// Indexing an Array, to read and to assign.
#include "core.h"

enum { MAX_INDICES = 2 * WS_MAX_RANK + 1 };

static bool parse_index(PyObject* object, ws_index_t* out_index) {
  if (object == Py_None || object == Py_Ellipsis) {
    *out_index = (ws_index_t){.kind = object == Py_None ? WS_INDEX_NEW_AXIS : WS_INDEX_ELLIPSIS};
    return true;
  }
  if (PySlice_Check(object)) {
    Py_ssize_t start, stop, step;
    if (PySlice_Unpack(object, &start, &stop, &step) < 0) return false;
    // A bound that Python clamped to the lowest integer must not read as left out.
    *out_index = ws_index_slice(Py_MAX(start, WS_OMITTED + 1), Py_MAX(stop, WS_OMITTED + 1), step);
    return true;
  }
  const bool has_axes = (is_array(object) || is_host_array(object)) && !is_zero_dimensional(object);
  if (PyBool_Check(object) || has_axes || !PyIndex_Check(object)) {
    PyErr_Format(PyExc_IndexError, "an index must be an integer, a slice, None or ..., not %s",
                 Py_TYPE(object)->tp_name);
    return false;
  }
  *out_index = ws_index_at(PyNumber_AsSsize_t(object, PyExc_IndexError));
  return !PyErr_Occurred();
}

static bool make_view(PyObject* self, PyObject* key, ws_array_t** out_view) {
  ws_index_t indices[MAX_INDICES];
  const Py_ssize_t count = PyTuple_Check(key) ? PyTuple_GET_SIZE(key) : 1;
  if (count > MAX_INDICES) {
    PyErr_Format(PyExc_IndexError, "too many indices: %zd", count);
    return false;
  }
  for (Py_ssize_t i = 0; i < count; i++)
    if (!parse_index(PyTuple_Check(key) ? PyTuple_GET_ITEM(key, i) : key, &indices[i]))
      return false;
  return ok(ws_array_index(array_of(self), (size_t)count, indices, out_view));
}

static PyObject* get_item(PyObject* self, PyObject* key) {
  ws_array_t* view;
  return make_view(self, key, &view) ? from_array(view) : NULL;
}

static int set_item(PyObject* self, PyObject* key, PyObject* object) {
  if (!object) {
    PyErr_SetString(PyExc_ValueError, "cannot delete an array's elements");
    return -1;
  }
  ws_array_t* view;
  if (!make_view(self, key, &view)) return -1;
  ws_value_t value;
  const int found = try_operand(object, &value);
  const bool is_done =
      found ? found > 0 && ok(ws_array_assign(view, value)) : upload(view, object, "unsafe");
  ws_array_release(view);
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
  return made_array(ws_array_index(array_of(self), 1, &index, &view), &view);
}

PyMappingMethods array_mapping_methods = {
    .mp_length = length, .mp_subscript = get_item, .mp_ass_subscript = set_item};
PySequenceMethods array_sequence_methods = {.sq_length = length, .sq_item = get_row};
