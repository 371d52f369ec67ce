// Sorting, searching, sets and counts.
#include "core.h"

bool sorting_init(PyObject* module) { return true; }
