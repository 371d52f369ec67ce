// Calls whose arguments include other libraries' arrays, such as PyTorch's or CuPy's.
#ifndef WARPSMITH_PYTHON_BORROW_H
#define WARPSMITH_PYTHON_BORROW_H

#include "core.h"

// NumPy's arrays do not count: they are host data.
bool has_foreign(PyObject* const* arguments, Py_ssize_t count, PyObject* keywords);
// Calls with Arrays over their memory in their place.
PyObject* call_borrowing(PyObject* callable, PyObject* const* arguments, Py_ssize_t count,
                         PyObject* keywords);
// So too, after a vectorcall that has failed, if one of them may be why. Else its exception stands.
// Calls without them thus pay nothing.
PyObject* retry_borrowing(PyObject* callable, PyObject* const* arguments, size_t flags,
                          PyObject* keywords);

// Defines `name`, a vectorcall function that is `plain` and then that retry.
#define BORROWING(name, plain)                                                    \
  static PyObject* name(PyObject* self, PyObject* const* arguments, size_t flags, \
                        PyObject* keywords) {                                     \
    PyObject* result = plain(self, arguments, flags, keywords);                   \
    return result ? result : retry_borrowing(self, arguments, flags, keywords);   \
  }

bool borrow_init(PyObject* module);

#endif
