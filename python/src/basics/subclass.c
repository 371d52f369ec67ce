// Classes derived from warpsmith.Array.
#include "basics/basics.h"
#include "records/records.h"

PyObject* as_instance(PyObject* array, PyTypeObject* type, PyObject* model) {
  if (!array || Py_IS_TYPE(array, type)) return array;
  based_object_t* self = (based_object_t*)type->tp_alloc(type, 0);
  if (self) {
    ws_array_retain(array_of(array));
    self->array.array = array_of(array);
    self->array.is_value = is_value(array);
    self->base = Py_XNewRef(*base_of(array));
  }
  Py_DECREF(array);
  PyObject* done =
      self ? PyObject_CallMethod((PyObject*)self, "__array_finalize__", "(O)", model) : NULL;
  if (!done) Py_CLEAR(self);
  Py_XDECREF(done);
  return (PyObject*)self;
}

PyObject* view_as_class(PyObject* self, PyObject* dtype, PyObject* type) {
  if (!is_array_class(type))
    return PyErr_Format(PyExc_ValueError, "type must be Array or a class derived from it, not %R",
                        type);
  ws_array_retain(array_of(self));
  PyObject* plain = from_array(array_of(self));
  if (!plain) return NULL;
  ((array_object_t*)plain)->is_value = is_value(self);
  *base_of(plain) = Py_NewRef(*base_of(self) ? *base_of(self) : self);
  PyObject* view = view_as(plain, dtype);
  Py_DECREF(plain);
  return as_instance(view, (PyTypeObject*)type, self);
}
