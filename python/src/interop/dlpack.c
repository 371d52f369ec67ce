// DLPack's capsules. warpsmith._interop.dlpack speaks the protocol around them.
#include <warpsmith/dlpack.h>

#include "namespace.h"

// Each by whether the tensor is unversioned.
static const char* const fresh_names[] = {"dltensor_versioned", "dltensor"};
static const char* const used_names[] = {"used_dltensor_versioned", "used_dltensor"};

// The protocol has its own exception for what cannot be shared.
static bool is_shared(ws_status_t status) {
  if (status != WS_ERROR_TYPE && status != WS_ERROR_VALUE) return ok(status);
  PyErr_Format(PyExc_BufferError, "%s", ws_last_error());
  return false;
}

// NULL unless the capsule holds a tensor that nobody has taken.
static void* find_tensor(PyObject* capsule, bool* out_is_unversioned) {
  *out_is_unversioned = PyCapsule_IsValid(capsule, fresh_names[true]);
  const char* name = fresh_names[*out_is_unversioned];
  return PyCapsule_IsValid(capsule, name) ? PyCapsule_GetPointer(capsule, name) : NULL;
}

static void delete_capsule(PyObject* capsule) {
  bool is_unversioned;
  void* tensor = find_tensor(capsule, &is_unversioned);
  ws_dlpack_delete(tensor, is_unversioned);
}

static PyObject* to_capsule(PyObject* module, PyObject* arguments) {
  PyObject* source;
  int is_unversioned;
  Py_ssize_t stream;
  ws_dlpack_desc_t desc = {.struct_size = sizeof desc};
  if (!PyArg_ParseTuple(arguments, "O!pnO&", &array_type, &source, &is_unversioned, &stream,
                        parse_copy_mode, &desc.copy))
    return NULL;
  desc.is_unversioned = is_unversioned;
  desc.stream = stream;
  void* tensor;
  if (!is_shared(ws_dlpack_export(array_of(source), &desc, &tensor))) return NULL;
  PyObject* capsule = PyCapsule_New(tensor, fresh_names[is_unversioned], delete_capsule);
  if (!capsule) ws_dlpack_delete(tensor, is_unversioned);
  return capsule;
}

static PyObject* from_capsule(PyObject* module, PyObject* arguments) {
  PyObject* capsule;
  Py_ssize_t stream;
  if (!PyArg_ParseTuple(arguments, "On", &capsule, &stream)) return NULL;
  ws_dlpack_desc_t desc = {.struct_size = sizeof desc, .stream = stream};
  void* tensor = find_tensor(capsule, &desc.is_unversioned);
  if (!tensor)
    return PyErr_Format(PyExc_BufferError, "__dlpack__ gave %R, not an unused tensor", capsule);
  ws_array_t* array;
  if (!is_shared(ws_dlpack_import(tensor, &desc, &array))) return NULL;
  PyCapsule_SetName(capsule, used_names[desc.is_unversioned]);
  return from_array(array);
}

static PyObject* dlpack_describe(PyObject* module, PyObject* object) {
  ws_device_t* device;
  int32_t type, number;
  if (!parse_device(object, &device) || (!device && !ok(ws_device_current(&device)))) return NULL;
  ws_dlpack_describe_device(device, &type, &number);
  return Py_BuildValue("ii", type, number);
}

static PyObject* dlpack_find(PyObject* module, PyObject* arguments) {
  int type, number;
  ws_device_t* device;
  if (!PyArg_ParseTuple(arguments, "ii", &type, &number)) return NULL;
  return is_shared(ws_dlpack_find_device(type, number, &device)) ? from_device(device) : NULL;
}

static PyObject* current_stream_handle(PyObject* module, PyObject* object) {
  ws_device_t* device;
  ws_stream_t* stream;
  return parse_device(object, &device) && ok(ws_stream_get_current(device, &stream))
             ? PyLong_FromVoidPtr(ws_stream_handle(stream))
             : NULL;
}

bool dlpack_init(PyObject* module) {
#define ENTRY(name, flags) METHOD(#name, name, flags, NULL)
  static PyMethodDef functions[] = {
      ENTRY(to_capsule, METH_VARARGS),      ENTRY(from_capsule, METH_VARARGS),
      ENTRY(dlpack_describe, METH_O),       ENTRY(dlpack_find, METH_VARARGS),
      ENTRY(current_stream_handle, METH_O), {0}};
  return PyModule_AddFunctions(module, functions) == 0;
}
