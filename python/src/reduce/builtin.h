// What the built-in reductions and warpsmith.Reduction share.
#ifndef WARPSMITH_PYTHON_REDUCE_H
#define WARPSMITH_PYTHON_REDUCE_H

#include "core.h"

// Adds the functions to the module, and the methods to Array, which must be ready.
bool reduce_init(PyObject* module);
bool reduction_init(PyObject* module);

// Starts a descriptor, whose axes are kept in `axes`, and checks `out`. Any object may be NULL.
bool parse_reduce_options(PyObject* axis, PyObject* keepdims, PyObject* out, integers_t* axes,
                          ws_reduce_desc_t* out_desc);

#endif
