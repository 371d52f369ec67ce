// warpsmith.Texture, as a launch sees it.
#ifndef WARPSMITH_PYTHON_TEXTURE_H
#define WARPSMITH_PYTHON_TEXTURE_H

#include "core.h"

typedef struct texture_object_t {
  PyObject ob_base;
  ws_texture_t* texture;
} texture_object_t;

extern PyTypeObject texture_type;

static inline ws_texture_t* texture_of(PyObject* object) {
  return ((texture_object_t*)object)->texture;
}

#endif
