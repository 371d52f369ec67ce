// warpsmith.Device. Each device has one object.
#include "core.h"

typedef struct device_object_t {
  PyObject ob_base;
  ws_device_t* device;
} device_object_t;

static PyTypeObject device_type;
static PyObject* objects_by_id;

static ws_device_t* device_of(PyObject* self) { return ((device_object_t*)self)->device; }

PyObject* from_device(ws_device_t* device) {
  PyObject* object = PyDict_GetItemString(objects_by_id, ws_device_id(device));
  if (object) return Py_NewRef(object);
  if (!(object = (PyObject*)PyObject_New(device_object_t, &device_type))) return NULL;
  ((device_object_t*)object)->device = device;
  if (PyDict_SetItemString(objects_by_id, ws_device_id(device), object) < 0) Py_CLEAR(object);
  return object;
}

int parse_device(PyObject* object, void* out_device) {
  ws_device_t** device = out_device;
  *device = Py_IS_TYPE(object, &device_type) ? device_of(object) : NULL;
  if (*device || object == Py_None) return true;
  const char* id;
  if (PyUnicode_Check(object))
    return PyArg_Parse(object, "s", &id) && ok(ws_device_find(id, device));
  PyErr_Format(PyExc_TypeError, "a device is a warpsmith.Device or a name such as 'cuda:0', not %R",
               object);
  return false;
}

static PyObject* device_new(PyTypeObject* type, PyObject* arguments, PyObject* keywords) {
  ws_device_t* device = NULL;
  if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "|O&:Device", KEYWORDS(""), parse_device,
                                   &device))
    return NULL;
  return device || ok(ws_device_current(&device)) ? from_device(device) : NULL;
}

static PyObject* device_str(PyObject* self) {
  return PyUnicode_FromString(ws_device_id(device_of(self)));
}
static PyObject* device_repr(PyObject* self) {
  return PyUnicode_FromFormat("Device('%s')", ws_device_id(device_of(self)));
}
static PyObject* get_kind(PyObject* self, void* unused) {
  return PyUnicode_FromString(ws_device_kind(device_of(self)));
}
static PyObject* get_name(PyObject* self, void* unused) {
  return PyUnicode_FromFormat("%s", ws_device_name(device_of(self)));
}
static PyObject* get_is_gpu(PyObject* self, void* unused) {
  return PyBool_FromLong(ws_device_is_gpu(device_of(self)));
}

static void add_attribute(void* context, const char* name, int64_t number, const char* text) {
  if (PyErr_Occurred()) return;
  PyObject* value = text ? PyUnicode_FromFormat("%s", text) : PyLong_FromLongLong(number);
  if (value) PyDict_SetItemString(context, name, value);
  Py_XDECREF(value);
}

static PyObject* get_attributes(PyObject* self, void* unused) {
  PyObject* attributes = PyDict_New();
  if (attributes &&
      (!ok(ws_device_attributes(device_of(self), add_attribute, attributes)) || PyErr_Occurred()))
    Py_CLEAR(attributes);
  return attributes;
}

static PyObject* get_memory_limit(PyObject* self, void* unused) {
  ws_memory_info_t info = {.struct_size = sizeof info};
  if (!ok(ws_device_memory(device_of(self), &info))) return NULL;
  return info.limit == WS_NO_LIMIT ? Py_NewRef(Py_None) : PyLong_FromUnsignedLongLong(info.limit);
}

static int set_memory_limit(PyObject* self, PyObject* value, void* unused) {
  const bool is_limited = value && value != Py_None;
  const Py_ssize_t limit = is_limited ? PyNumber_AsSsize_t(value, NULL) : 0;
  if (limit >= 0)
    return ok(ws_device_set_memory_limit(device_of(self),
                                         is_limited ? (uint64_t)limit : WS_NO_LIMIT))
               ? 0
               : -1;
  if (!PyErr_Occurred())
    PyErr_Format(PyExc_ValueError, "a memory limit is a number of bytes or None, not %R", value);
  return -1;
}

static PyObject* device_memory(PyObject* self, PyObject* unused) {
  ws_memory_info_t info = {.struct_size = sizeof info};
  if (!ok(ws_device_memory(device_of(self), &info))) return NULL;
  return call_host("MemoryInfo", "(KKK)", (unsigned long long)info.used,
                   (unsigned long long)info.cached, (unsigned long long)info.total);
}

static PyObject* device_supports(PyObject* self, PyObject* object) {
  const ws_dtype_t* dtype;
  return parse_dtype(object, &dtype)
             ? PyBool_FromLong(ws_device_supports(device_of(self), dtype ? dtype : WS_FLOAT64))
             : NULL;
}

static PyObject* device_trim(PyObject* self, PyObject* unused) {
  return none_if_ok(ws_device_trim(device_of(self)));
}
static PyObject* device_synchronize(PyObject* self, PyObject* unused) {
  return none_if_ok(ws_device_synchronize(device_of(self)));
}
static PyObject* device_enter(PyObject* self, PyObject* unused) {
  return ok(ws_device_push(device_of(self))) ? Py_NewRef(self) : NULL;
}
static PyObject* device_exit(PyObject* self, PyObject* unused) {
  return none_if_ok(ws_device_pop(device_of(self)));
}
static PyObject* device_reduce(PyObject* self, PyObject* unused) {
  return Py_BuildValue("O(s)", &device_type, ws_device_id(device_of(self)));
}

static PyGetSetDef properties[] = {
    {"kind", get_kind, .doc = NULL},
    {"name", get_name, .doc = NULL},
    {"is_gpu", get_is_gpu, .doc = NULL},
    {"attributes", get_attributes, .doc = NULL},
    {"memory_limit", get_memory_limit, set_memory_limit, .doc = NULL},
    {0},
};

static PyMethodDef methods[] = {
    METHOD("memory", device_memory, METH_NOARGS, NULL),
    METHOD("supports", device_supports, METH_O, NULL),
    METHOD("trim", device_trim, METH_NOARGS, NULL),
    METHOD("synchronize", device_synchronize, METH_NOARGS, NULL),
    METHOD("__enter__", device_enter, METH_NOARGS, NULL),
    METHOD("__exit__", device_exit, METH_VARARGS, NULL),
    METHOD("__reduce__", device_reduce, METH_NOARGS, NULL),
    {0},
};

static PyTypeObject device_type = {
    TYPE_HEAD("Device", device_object_t),
    .tp_new = device_new,
    .tp_str = device_str,
    .tp_repr = device_repr,
    .tp_getset = properties,
    .tp_methods = methods,
};

static PyObject* list_devices(PyObject* module, PyObject* unused) {
  size_t count;
  ws_device_t* const* devices;
  PyObject* list = ok(ws_device_list(&count, &devices)) ? PyList_New((Py_ssize_t)count) : NULL;
  for (size_t i = 0; list && i < count; i++) {
    PyObject* device = from_device(devices[i]);
    PyList_SET_ITEM(list, (Py_ssize_t)i, device);
    if (!device) Py_CLEAR(list);
  }
  return list;
}

static PyObject* default_device(PyObject* module, PyObject* unused) {
  ws_device_t* device;
  return ok(ws_device_current(&device)) ? from_device(device) : NULL;
}

static PyObject* synchronize(PyObject* module, PyObject* unused) {
  return none_if_ok(ws_device_synchronize(NULL));
}

static PyObject* available_memory(PyObject* module, PyObject* object) {
  ws_device_t* device;
  uint64_t bytes;
  return parse_device(object, &device) && ok(ws_device_available_memory(device, &bytes))
             ? PyLong_FromUnsignedLongLong(bytes)
             : NULL;
}

static PyObject* get_limit(PyObject* module, PyObject* arguments) {
  ws_device_t* device;
  int limit;
  size_t value;
  return PyArg_ParseTuple(arguments, "O&i", parse_device, &device, &limit) &&
                 ok(ws_device_get_limit(device, limit, &value))
             ? PyLong_FromSize_t(value)
             : NULL;
}

static PyObject* set_limit(PyObject* module, PyObject* arguments) {
  ws_device_t* device;
  int limit;
  Py_ssize_t value;
  return PyArg_ParseTuple(arguments, "O&in", parse_device, &device, &limit, &value)
             ? none_if_ok(ws_device_set_limit(device, limit, (size_t)value))
             : NULL;
}

bool devices_init(PyObject* module) {
  static PyMethodDef functions[] = {
      METHOD("devices", list_devices, METH_NOARGS, NULL),
      METHOD("default_device", default_device, METH_NOARGS, NULL),
      METHOD("synchronize", synchronize, METH_NOARGS, NULL),
      METHOD("available_memory", available_memory, METH_O, NULL),
      METHOD("get_limit", get_limit, METH_VARARGS, NULL),
      METHOD("set_limit", set_limit, METH_VARARGS, NULL),
      {0},
  };
  return (objects_by_id = PyDict_New()) && PyModule_AddType(module, &device_type) == 0 &&
         PyModule_AddFunctions(module, functions) == 0;
}
