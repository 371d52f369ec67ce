// The solvers and factorisations on which warpsmith.linalg is built.
#ifndef WARPSMITH_PYTHON_FACTORS_H
#define WARPSMITH_PYTHON_FACTORS_H

#include "core.h"

bool factors_init(PyObject* module);

#endif
