// Record and vector dtypes.
#include "core.h"

bool records_init(PyObject* module) { return true; }
