// The parts of the array namespace that array.c, creation.c and functions.c set up or share.
#ifndef WARPSMITH_PYTHON_NAMESPACE_H
#define WARPSMITH_PYTHON_NAMESPACE_H

#include "core.h"

bool dlpack_init(PyObject* module);
bool manipulation_init(PyObject* module);

// Calls a function of one of the package's modules, such as "warpsmith._interop.dispatch", as a
// vectorcall.
PyObject* call_package(const char* module, const char* name, PyObject* const* arguments,
                       Py_ssize_t count, PyObject* keywords);

// ---- array_operators.c ----

int array_contains(PyObject* self, PyObject* value);

// ---- functions.c ----

// Array.__array_ufunc__
PyObject* array_ufunc(PyObject* self, PyObject* const* arguments, Py_ssize_t count,
                      PyObject* keywords);

#endif
