// Other libraries' arrays: by address, and as arguments. warpsmith._interop.exchange speaks the
// protocols.
#include "interop/borrow.h"

#include "namespace.h"
#include "runtime/stream.h"

static bool is_foreign(PyObject* object) {
  if (PyTuple_CheckExact(object)) {
    for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(object); i++) {
      PyObject* item = PyTuple_GET_ITEM(object, i);
      if (!PyTuple_CheckExact(item) && is_foreign(item)) return true;
    }
    return false;
  }
  return !is_array(object) && !is_host_array(object) && !PyType_Check(object) &&
         (PyObject_HasAttrString(object, "__dlpack__") ||
          PyObject_HasAttrString(object, "__cuda_array_interface__"));
}

bool has_foreign(PyObject* const* arguments, Py_ssize_t count, PyObject* keywords) {
  for (Py_ssize_t i = 0; i < count + (keywords ? PyTuple_GET_SIZE(keywords) : 0); i++)
    if (is_foreign(arguments[i])) return true;
  return false;
}

PyObject* call_borrowing(PyObject* callable, PyObject* const* arguments, Py_ssize_t count,
                         PyObject* keywords) {
  PyObject* borrowing =
      call_package("warpsmith._interop.exchange", "borrowing", &callable, 1, NULL);
  PyObject* result =
      borrowing ? PyObject_Vectorcall(borrowing, arguments, (size_t)count, keywords) : NULL;
  Py_XDECREF(borrowing);
  return result;
}

PyObject* retry_borrowing(PyObject* callable, PyObject* const* arguments, size_t flags,
                          PyObject* keywords) {
  if (!PyErr_ExceptionMatches(PyExc_TypeError)) return NULL;
  PyObject *type, *value, *traceback;
  PyErr_Fetch(&type, &value, &traceback);
  const bool retries = has_foreign(arguments, PyVectorcall_NARGS(flags), keywords);
  PyErr_Restore(type, value, traceback);
  if (!retries) return NULL;
  PyErr_Clear();
  return call_borrowing(callable, arguments, PyVectorcall_NARGS(flags), keywords);
}

// Once the interpreter is ending, another thread must not enter it, and the owner goes with it.
static void release_owner(void* owner) {
  if (!Py_IsInitialized()) return;
  const PyGILState_STATE state = PyGILState_Ensure();
  Py_DECREF((PyObject*)owner);
  PyGILState_Release(state);
}

static PyObject* from_address(PyObject* module, PyObject* arguments) {
  ws_array_desc_t desc = {.struct_size = sizeof desc};
  ws_foreign_desc_t foreign = {.struct_size = sizeof foreign, .release = release_owner};
  PyObject *owner, *given_strides;
  integers_t shape = {0}, strides = {0};
  int is_read_only;
  Py_ssize_t stream;
  if (!PyArg_ParseTuple(arguments, "OO&O&O&O&Opn", &owner, parse_device, &desc.device,
                        parse_address, &foreign.data, parse_dtype, &desc.dtype, parse_integers,
                        &shape, &given_strides, &is_read_only, &stream) ||
      (given_strides != Py_None && !parse_integers(given_strides, &strides)))
    return NULL;
  if (given_strides != Py_None && strides.count != shape.count)
    return PyErr_Format(PyExc_ValueError, "the strides %R do not fit an array of %d dimensions",
                        given_strides, shape.count);
  desc.ndim = shape.count;
  desc.shape = shape.items;
  foreign.strides = given_strides == Py_None ? NULL : strides.items;
  foreign.is_read_only = is_read_only;
  foreign.stream = stream;
  foreign.context = Py_NewRef(owner);
  ws_array_t* array;
  if (ok(ws_array_from_foreign(&desc, &foreign, &array))) return from_array(array);
  Py_DECREF(owner);
  return NULL;
}

static PyObject* device_of_address(PyObject* module, PyObject* object) {
  void* address;
  ws_device_t* device;
  return parse_address(object, &address) && ok(ws_device_of_address(address, &device))
             ? from_device(device)
             : NULL;
}

// Gives the address.
static PyObject* hand_over(PyObject* module, PyObject* arguments) {
  PyObject* array;
  Py_ssize_t stream;
  uint64_t address;
  return PyArg_ParseTuple(arguments, "O!n", &array_type, &array, &stream) &&
                 ok(ws_array_address(array_of(array), &address)) &&
                 ok(ws_array_hand_over(array_of(array), stream))
             ? PyLong_FromUnsignedLongLong(address)
             : NULL;
}

bool borrow_init(PyObject* module) {
#define ENTRY(name, flags) METHOD(#name, name, flags, NULL)
  static PyMethodDef functions[] = {ENTRY(from_address, METH_VARARGS),
                                    ENTRY(device_of_address, METH_O),
                                    ENTRY(hand_over, METH_VARARGS),
                                    {0}};
  return PyModule_AddFunctions(module, functions) == 0;
}
