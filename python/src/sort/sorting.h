// What the adapters for sorting and searching share.
#ifndef WARPSMITH_PYTHON_SORTING_H
#define WARPSMITH_PYTHON_SORTING_H

#include "core.h"

// For the "O&" format: an Array, as a borrowed ws_array_t*.
int parse_device_array(PyObject* object, void* out_array);
// A tuple's Arrays, borrowed, with room for as many more. Free it with PyMem_Free.
ws_array_t** arrays_in(PyObject* tuple);
// A tuple that takes over the arrays, and leaves out those that are NULL.
PyObject* tuple_of_arrays(size_t count, ws_array_t* const* arrays);

bool searching_init(PyObject* module);

#endif
