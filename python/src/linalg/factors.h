// The solvers and factorisations on which warpsmith.linalg is built, and einsum.
#ifndef WARPSMITH_PYTHON_FACTORS_H
#define WARPSMITH_PYTHON_FACTORS_H

#include "core.h"

bool factors_init(PyObject* module);
bool einsum_init(PyObject* module);

// For the "O&" format.
int parse_array(PyObject* object, void* out_array);

#endif
