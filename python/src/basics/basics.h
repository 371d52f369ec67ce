// What array.c shares with the other files that make views or upload operands.
#ifndef WARPSMITH_PYTHON_BASICS_BASICS_H
#define WARPSMITH_PYTHON_BASICS_BASICS_H

#include "core.h"

typedef struct based_object_t {
  array_object_t array;
  PyObject* base;  // the Array that this is a view of, which itself has none; or NULL
  // NULL, or a dict with an Array for each layout that this has had. Another thread's call may
  // still be using one of their handles.
  PyObject* formers;
} based_object_t;

static inline PyObject** base_of(PyObject* self) { return &((based_object_t*)self)->base; }
static inline PyObject** formers_of(PyObject* self) { return &((based_object_t*)self)->formers; }

// Whether it is the class Array, or one derived from it.
static inline bool is_array_class(PyObject* object) {
  return PyType_Check(object) && PyType_IsSubtype((PyTypeObject*)object, &array_type);
}

// A view that is an instance of `type`. A NULL dtype keeps the array's own.
PyObject* view_as_class(PyObject* self, PyObject* dtype, PyObject* type);

int array_set_shape(PyObject* self, PyObject* value, void* unused);
PyObject* array_resize(PyObject* self, PyObject* const* arguments, Py_ssize_t count,
                       PyObject* keywords);

bool hosted_init(PyObject* module);

// Passes on `result`, which may be NULL. If it is a view of `source`, it gains its base.
PyObject* with_base(PyObject* result, PyObject* source);

// A new reference to the object. Host data is uploaded first, to the device of `like` if that is an
// Array.
PyObject* upload_if_host(PyObject* object, PyObject* like);

#endif
