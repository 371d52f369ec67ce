// Records, for the rest of the extension.
#ifndef WARPSMITH_PYTHON_RECORDS_H
#define WARPSMITH_PYTHON_RECORDS_H

#include "core.h"
#include "warpsmith/fields.h"

static inline bool holds_records(const ws_array_t* array) {
  return ws_dtype_code(ws_array_dtype(array)) == WS_DTYPE_RECORD;
}

// ---- record_dtypes.c ----

bool record_dtypes_init(void);
// Whether a NumPy dtype is structured. It sets no exception.
bool has_fields(PyObject* numpy_dtype);
const ws_dtype_t* to_record_dtype(PyObject* numpy_dtype);
PyObject* from_record_dtype(const ws_dtype_t* dtype);

// ---- records.c ----

// Whether an index is a field's name, or a list of them.
static inline bool is_field_key(PyObject* key) {
  return PyUnicode_Check(key) ||
         (PyList_Check(key) && PyList_GET_SIZE(key) && PyUnicode_Check(PyList_GET_ITEM(key, 0)));
}
PyObject* get_fields(PyObject* self, PyObject* key);
int set_fields(PyObject* self, PyObject* key, PyObject* object);

// As parse_operand, but a NumPy record is one too. `*keep` starts as NULL, and holds its bytes.
bool parse_operand_or_record(PyObject* object, ws_value_t* out_value, PyObject** keep);

// array[...] = object, where that is an Array, a number, or anything that NumPy makes an array of.
// For records, that includes a tuple.
bool assign_object(ws_array_t* array, PyObject* object);

// Array.view. A dtype with a shape, such as (float32, 4), adds its axes at the end.
PyObject* view_as(PyObject* self, PyObject* dtype);

// What to compare an Array of records with: a NumPy record or a tuple becomes an Array on its
// device, and anything else is itself.
PyObject* record_operand(PyObject* self, PyObject* object);

// Array.item for records: a tuple.
PyObject* record_item(PyObject* self);

#endif
