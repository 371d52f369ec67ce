// What indexing, its functions and scans share.
#ifndef WARPSMITH_PYTHON_INDEXING_H
#define WARPSMITH_PYTHON_INDEXING_H

#include "sort/sorting.h"

// ---- indexing.c ----

// An optional axis, as the C API takes it.
typedef struct axis_t {
  int64_t value;
  const int64_t* pointer;  // to the value, or NULL for None
} axis_t;

int parse_axis(PyObject* object, void* out_axis);

// Whether `object`, which may be NULL, is an Array. `name` is its parameter's.
bool check_optional_array(const char* name, PyObject* object);

// ---- array_index.c ----

// A new reference to an Array: the object, or its positions or mask on the device of `like`.
PyObject* to_index_array(PyObject* object, PyObject* like);
// The source of an assignment to `like`. Host data becomes a new Array in `*keep`, which starts as
// NULL.
bool parse_source(PyObject* object, PyObject* like, ws_value_t* out_value, PyObject** keep);

#endif
