// Changing an Array's own shape and size: x.shape = ... and x.resize(...).
#include "basics/basics.h"
#include "namespace.h"

// The handle that `self` keeps for a view's layout: an earlier one, or from now on this view.
static ws_array_t* kept_handle(PyObject* self, ws_array_t* view) {
  const int ndim = ws_array_ndim(view);
  ws_array_retain(view);
  PyObject* holder = from_array(view);
  PyObject* key = holder ? Py_BuildValue("NN", from_integers(ndim, ws_array_shape(view)),
                                         from_integers(ndim, ws_array_strides(view)))
                         : NULL;
  PyObject* kept = key ? PyDict_SetDefault(*formers_of(self), key, holder) : NULL;
  Py_XDECREF(key);
  Py_XDECREF(holder);
  return kept ? array_of(kept) : NULL;
}

static void replace_handle(PyObject* self, ws_array_t* handle) {
  ws_array_t* old = array_of(self);
  ws_array_retain(((array_object_t*)self)->array = handle);
  ws_array_release(old);
}

// Gives `self` another layout of its elements.
static bool become_view(PyObject* self, ws_array_t* view) {
  if (!*formers_of(self) && !(*formers_of(self) = PyDict_New())) return false;
  ws_array_t* kept = kept_handle(self, array_of(self)) ? kept_handle(self, view) : NULL;
  if (!kept || !ok(ws_array_set_writable(kept, ws_array_is_writable(view)))) return false;
  replace_handle(self, kept);
  return true;
}

int array_set_shape(PyObject* self, PyObject* value, void* unused) {
  if (!value || is_value(self)) {
    PyErr_SetString(PyExc_AttributeError,
                    value ? "a value's shape cannot be set" : "a shape cannot be deleted");
    return -1;
  }
  integers_t shape;
  ws_array_t* view;
  if (!parse_integers(value, &shape) ||
      !ok(ws_array_reshape(array_of(self), shape.count, shape.items, WS_ROW_MAJOR, WS_COPY_NEVER,
                           &view)))
    return -1;
  const bool is_done = become_view(self, view);
  ws_array_release(view);
  return is_done ? 0 : -1;
}

// As in NumPy, a name and the call itself are the two references that it allows.
PyObject* array_resize(PyObject* self, PyObject* const* arguments, Py_ssize_t count,
                       PyObject* keywords) {
  PyObject* refcheck = NULL;
  if (!parse_keywords("resize", arguments + count, keywords, (const char*[]){"refcheck", NULL},
                      &refcheck))
    return NULL;
  const int checks = refcheck ? PyObject_IsTrue(refcheck) : 1;
  PyObject* is_held = checks > 0 && Py_REFCNT(self) > 2 ? Py_True : Py_False;
  PyObject* extents = checks < 0 ? NULL : PyTuple_New(count);
  if (!extents) return NULL;
  for (Py_ssize_t i = 0; i < count; i++) PyTuple_SET_ITEM(extents, i, Py_NewRef(arguments[i]));
  PyObject* shape = count > 1 ? extents : count ? arguments[0] : Py_None;
  PyObject* resized = call_package("warpsmith._index.editing", "resized",
                                   (PyObject*[]){self, shape, is_held}, 3, NULL);
  Py_DECREF(extents);
  if (!resized) return NULL;
  const bool is_view = ws_array_same_memory(array_of(resized), array_of(self));
  const bool is_done = !is_view || become_view(self, array_of(resized));
  if (!is_view) {
    replace_handle(self, array_of(resized));
    Py_CLEAR(*formers_of(self));
  }
  Py_DECREF(resized);
  return is_done ? Py_NewRef(Py_None) : NULL;
}
