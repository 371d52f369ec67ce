// warpsmith.Kernel, for other ways to launch one.
#ifndef WARPSMITH_PYTHON_KERNEL_H
#define WARPSMITH_PYTHON_KERNEL_H

#include "core.h"

extern PyTypeObject kernel_type;
ws_kernel_t* kernel_of(PyObject* self);

// `*keep` starts as NULL, and comes to hold what the values point to.
bool parse_kernel_argument(PyObject* object, ws_value_t* out_value, PyObject** keep);

#endif
