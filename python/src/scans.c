// Scans.
#include "core.h"

bool scans_init(PyObject* module) { return true; }
