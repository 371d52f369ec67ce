// Objects that stand in for arrays, such as a tracer's placeholders. A function that meets one
// hands the whole call to its method __warpsmith_function__(name, arguments, keywords).
#ifndef WARPSMITH_PYTHON_STAND_IN_H
#define WARPSMITH_PYTHON_STAND_IN_H

#include "core.h"

// The first stand-in among a vectorcall's arguments, borrowed; or NULL, with no exception.
PyObject* find_stand_in(PyObject* const* arguments, Py_ssize_t count, PyObject* keywords);

PyObject* call_stand_in(PyObject* stand_in, const char* name, PyObject* const* arguments,
                        Py_ssize_t count, PyObject* keywords);

#endif
