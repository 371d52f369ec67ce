// Matrix products.
#include "core.h"

bool products_init(PyObject* module) { return true; }
