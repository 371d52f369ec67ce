// Fused functions.
#include "core.h"

bool fuse_init(PyObject* module) { return true; }
