// Pickling an object as the call that made it.
#ifndef WARPSMITH_PYTHON_RECIPE_H
#define WARPSMITH_PYTHON_RECIPE_H

#include "namespace.h"

// The start of such an object. Its dealloc releases the recipe.
typedef struct recipe_head_t {
  PyObject ob_base;
  PyObject* recipe;  // what __reduce__ gives
} recipe_head_t;

static inline bool keep_recipe(recipe_head_t* self, PyObject* arguments, PyObject* keywords) {
  PyObject* parts[] = {(PyObject*)Py_TYPE(self), arguments, keywords ? keywords : Py_None};
  self->recipe = call_package("warpsmith._pickle", "recipe", parts, 3, NULL);
  return self->recipe != NULL;
}

static inline PyObject* give_recipe(PyObject* self, PyObject* unused) {
  return Py_NewRef(((recipe_head_t*)self)->recipe);
}

#define RECIPE_METHOD METHOD("__reduce__", give_recipe, METH_NOARGS, NULL)

#endif
