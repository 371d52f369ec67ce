// warpsmith.Kernel, for other ways to launch one.
#ifndef WARPSMITH_PYTHON_KERNEL_H
#define WARPSMITH_PYTHON_KERNEL_H

#include "core.h"
#include "recipe.h"

typedef struct module_object_t {
  recipe_head_t head;
  ws_module_t* module;
} module_object_t;

extern PyTypeObject module_type, kernel_type;
ws_kernel_t* kernel_of(PyObject* self);

// `*keep` starts as NULL, and comes to hold what the values point to.
bool parse_kernel_argument(PyObject* object, ws_value_t* out_value, PyObject** keep);

#endif
