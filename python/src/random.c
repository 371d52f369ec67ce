// Random numbers.
#include "core.h"

bool random_init(PyObject* module) { return true; }
