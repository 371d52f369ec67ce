// warpsmith._core.Fusion, through which the tracer describes a function.
#ifndef WARPSMITH_PYTHON_FUSION_H
#define WARPSMITH_PYTHON_FUSION_H

#include "core.h"

typedef struct fusion_object_t {
  PyObject ob_base;
  ws_fusion_t* fusion;
  size_t result_count;
} fusion_object_t;

extern PyTypeObject fusion_type;

#endif
