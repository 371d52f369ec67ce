// What array.c shares with the other files that make views or upload operands.
#ifndef WARPSMITH_PYTHON_BASICS_BASICS_H
#define WARPSMITH_PYTHON_BASICS_BASICS_H

#include "core.h"

bool hosted_init(PyObject* module);

// Passes on `result`, which may be NULL. If it is a view of `source`, it gains its base.
PyObject* with_base(PyObject* result, PyObject* source);

// A new reference to the object. Host data is uploaded first, to the device of `like` if that is an
// Array.
PyObject* upload_if_host(PyObject* object, PyObject* like);

#endif
