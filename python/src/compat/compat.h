// The module warpsmith._adapters: the parts of the replacements that lie on the path of an
// operator or a launch, and raw memory.
#ifndef WARPSMITH_PYTHON_COMPAT_H
#define WARPSMITH_PYTHON_COMPAT_H

#include <warpsmith/address.h>
#include <warpsmith/compat.h>

#include "core.h"

#define ADAPTER_HEAD(name, type) TYPE_HEAD("_adapters." name, type)

// The base of everything that stands for device memory.
typedef struct holder_t {
  PyObject ob_base;
  PyObject* native;  // an Array, or NULL
} holder_t;

extern PyTypeObject holder_type;

// A holder's Array, borrowed. NULL for any other object, and for an empty holder.
static inline PyObject* held_array(PyObject* object) {
  return PyObject_TypeCheck(object, &holder_type) ? ((holder_t*)object)->native : NULL;
}

// Whether every operator and launch must go through Python, since commands are held back, or memory
// may be on another device.
bool needs_care(void);

int parse_handle(PyObject* object, void* out_handle);

// Replaces the pending exception with what self._translate makes of it. Returns NULL.
PyObject* raise_translated(PyObject* self);

// Leaves a call that is not plain to self._call.
PyObject* call_in_python(PyObject* self, PyObject* arguments, PyObject* keywords);

// These bracket work for a warpsmith.Stream, which may be NULL or None. The second returns
// `result`.
bool enter_stream(PyObject* stream);
PyObject* leave_stream(PyObject* stream, PyObject* result);

// Reads holders, None, Arrays, numbers, and objects with bytes. The values stay valid, whatever
// other threads do, until release_held_arguments, which must follow even on failure.
bool parse_held_arguments(PyObject* const* objects, size_t count, ws_value_t* out_values,
                          PyObject** keep);
void release_held_arguments(const ws_value_t* values, size_t count, PyObject* keep);

// The stream of the first of the replacements' arrays in a tuple, borrowed, or NULL.
PyObject* find_stream(PyObject* arguments);

bool compat_init(PyObject* core);
bool compat_arrays_init(PyObject* module);
bool compat_launcher_init(PyObject* module);
bool compat_enqueue_init(PyObject* module);
bool compat_indexed_init(PyObject* module);
bool compat_members_init(PyObject* module);
bool compat_native_init(PyObject* module);
bool compat_opencl_init(PyObject* module);
bool compat_sharing_init(PyObject* module);

#endif
