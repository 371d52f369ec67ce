// Pinned memory, and the methods of Array that copy without waiting.
#include <warpsmith/compat.h>
#include <warpsmith/transfer.h>

#include "runtime/stream.h"

typedef struct pinned_object_t {
  PyObject ob_base;
  void* data;
  Py_ssize_t size;
} pinned_object_t;

static PyObject* pinned_new(PyTypeObject* type, PyObject* arguments, PyObject* keywords) {
  Py_ssize_t size;
  ws_device_t* device;
  int is_write_combined = false;
  if (!PyArg_ParseTuple(arguments, "nO&|p", &size, parse_device, &device, &is_write_combined))
    return NULL;
  pinned_object_t* self = (pinned_object_t*)type->tp_alloc(type, 0);
  if (!self) return NULL;
  self->size = size;
  if (!ok(ws_pinned_allocate_as(device, (size_t)size, is_write_combined, &self->data)))
    Py_CLEAR(self);
  return (PyObject*)self;
}

static void pinned_dealloc(PyObject* self) {
  ws_pinned_free(((pinned_object_t*)self)->data);
  Py_TYPE(self)->tp_free(self);
}

static int pinned_get_buffer(PyObject* self, Py_buffer* view, int flags) {
  const pinned_object_t* pinned = (pinned_object_t*)self;
  return PyBuffer_FillInfo(view, self, pinned->data, pinned->size, false, flags);
}

static PyTypeObject pinned_type = {
    TYPE_HEAD("_core.PinnedMemory", pinned_object_t),
    .tp_doc = "The bytes behind an array of pinned_empty.",
    .tp_new = pinned_new,
    .tp_dealloc = pinned_dealloc,
    .tp_as_buffer = &(PyBufferProcs){.bf_getbuffer = pinned_get_buffer},
};

static PyObject* register_pinned(PyObject* module, PyObject* arguments) {
  void* data;
  Py_ssize_t size;
  ws_device_t* device;
  if (!PyArg_ParseTuple(arguments, "O&nO&", parse_address, &data, &size, parse_device, &device))
    return NULL;
  return none_if_ok(ws_pinned_register(device, data, (size_t)size));
}

static PyObject* unregister_pinned(PyObject* module, PyObject* address) {
  void* data;
  if (!parse_address(address, &data)) return NULL;
  ws_pinned_free(data);
  Py_RETURN_NONE;
}

static PyObject* held_pinned_blocks(PyObject* module, PyObject* object) {
  ws_device_t* device;
  return parse_device(object, &device) && (device || ok(ws_device_current(&device)))
             ? PyLong_FromSize_t(ws_pinned_held_blocks(device))
             : NULL;
}

// A conversion would make a copy that is not pinned, so the dtype and shape must be the array's.
static bool check_host(ws_array_t* array, PyObject* host) {
  PyObject* module = PyImport_ImportModule("warpsmith._runtime.devices");
  PyObject* checked =
      module ? PyObject_CallMethod(module, "check_async_host", "(ONN)", host,
                                   from_integers(ws_array_ndim(array), ws_array_shape(array)),
                                   from_dtype(ws_array_dtype(array)))
             : NULL;
  Py_XDECREF(module);
  Py_XDECREF(checked);
  return checked != NULL;
}

static bool copy_async(ws_array_t* array, PyObject* host, bool is_upload) {
  Py_buffer view;
  if (!check_host(array, host) ||
      PyObject_GetBuffer(host, &view, is_upload ? PyBUF_STRIDED_RO : PyBUF_STRIDED) < 0)
    return false;
  const int64_t* strides = (const int64_t*)view.strides;
  const bool is_queued = ok(is_upload ? ws_array_set_async(array, view.buf, strides)
                                      : ws_array_get_async(array, view.buf, strides));
  PyBuffer_Release(&view);
  return is_queued;
}

static PyObject* set_async(PyObject* self, PyObject* host) {
  return copy_async(array_of(self), host, true) ? Py_NewRef(Py_None) : NULL;
}

static PyObject* get_async(PyObject* self, PyObject* out) {
  return copy_async(array_of(self), out, false) ? Py_NewRef(out) : NULL;
}

bool transfers_init(PyObject* module) {
  static PyMethodDef methods[] = {
      METHOD("set_async", set_async, METH_O, NULL),
      METHOD("get_async", get_async, METH_O, NULL),
      {0},
  };
  static PyMethodDef functions[] = {
      METHOD("register_pinned", register_pinned, METH_VARARGS, NULL),
      METHOD("held_pinned_blocks", held_pinned_blocks, METH_O, NULL),
      METHOD("unregister_pinned", unregister_pinned, METH_O, NULL),
      {0},
  };
  return PyModule_AddType(module, &pinned_type) == 0 &&
         add_functions_and_methods(module, functions, methods);
}
