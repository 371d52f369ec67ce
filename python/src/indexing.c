// Indexing by arrays and masks.
#include "core.h"

bool indexing_init(PyObject* module) { return true; }
