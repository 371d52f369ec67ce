// warpsmith._adapters: linked modules, and the functions of warpsmith/native.h.
#include "compat/compat.h"
#include "module/kernel.h"
#include "module/texture.h"

// Reads (code, options): a source or a binary's bytes, and a tuple of str. Free desc->options.
static bool parse_unit(PyObject* unit, ws_module_desc_t* desc) {
  PyObject *code, *options;
  *desc = (ws_module_desc_t){.struct_size = sizeof *desc};
  if (!PyArg_Parse(unit, "(OO!)", &code, &PyTuple_Type, &options)) return false;
  if (PyBytes_Check(code)) {
    desc->binary = PyBytes_AS_STRING(code);
    desc->binary_size = (size_t)PyBytes_GET_SIZE(code);
  } else if (!PyArg_Parse(code, "s", &desc->source)) {
    return false;
  }
  desc->option_count = (size_t)PyTuple_GET_SIZE(options);
  const char** items = PyMem_Calloc(desc->option_count + 1, sizeof *items);
  if (!(desc->options = items)) return PyErr_NoMemory();
  for (size_t i = 0; i < desc->option_count; i++)
    if (!PyArg_Parse(PyTuple_GET_ITEM(options, i), "s", &items[i])) return false;
  return true;
}

static PyObject* link_module(PyObject* module, PyObject* arguments) {
  PyObject *units, *self = NULL;
  ws_device_t* device;
  if (!PyArg_ParseTuple(arguments, "O!O&", &PyTuple_Type, &units, parse_device, &device))
    return NULL;
  const size_t count = (size_t)PyTuple_GET_SIZE(units);
  if (!count) return PyErr_Format(PyExc_ValueError, "there is nothing to link");
  ws_module_desc_t* descs = PyMem_Calloc(count, sizeof *descs);
  const ws_module_desc_t** listed = PyMem_Calloc(count, sizeof(void*));
  bool is_ready = descs && listed;
  if (!is_ready) PyErr_NoMemory();
  for (size_t i = 0; i < count && is_ready; i++) {
    listed[i] = &descs[i];
    is_ready = parse_unit(PyTuple_GET_ITEM(units, i), &descs[i]);
  }
  if (is_ready && (self = module_type.tp_alloc(&module_type, 0))) {
    descs->device = device;
    descs->is_linked = true;
    descs->unit_count = count - 1;
    descs->units = listed + 1;
    if (!ok(ws_module_create(descs, &((module_object_t*)self)->module))) Py_CLEAR(self);
  }
  for (size_t i = 0; descs && i < count; i++) PyMem_Free((void*)descs[i].options);
  PyMem_Free(descs);
  PyMem_Free(listed);
  return self;
}

static PyObject* module_log(PyObject* module, PyObject* arguments) {
  module_object_t* built;
  char* log;
  if (!PyArg_ParseTuple(arguments, "O!", &module_type, &built) ||
      !ok(ws_module_log(built->module, &log)))
    return NULL;
  PyObject* text = PyUnicode_DecodeUTF8(log, (Py_ssize_t)strlen(log), "replace");
  ws_string_free(log);
  return text;
}

static PyObject* cuda_compile(PyObject* module, PyObject* arguments) {
  PyObject *unit, *bytes = NULL;
  int is_linked;
  ws_module_desc_t desc;
  char* binary = NULL;
  size_t size;
  if (!PyArg_ParseTuple(arguments, "O!p", &PyTuple_Type, &unit, &is_linked)) return NULL;
  const bool is_parsed = parse_unit(unit, &desc);
  desc.is_linked = is_linked;
  if (is_parsed && ok(ws_cuda_compile(&desc, &binary, &size)))
    bytes = PyBytes_FromStringAndSize(binary, (Py_ssize_t)size);
  ws_string_free(binary);
  PyMem_Free((void*)desc.options);
  return bytes;
}

static PyObject* made_handle(ws_status_t status, void* const* handle) {
  return ok(status) ? PyLong_FromVoidPtr(*handle) : NULL;
}

int parse_handle(PyObject* object, void* out_handle) {
  return (*(void**)out_handle = PyLong_AsVoidPtr(object)) || !PyErr_Occurred();
}

static PyObject* cuda_context(PyObject* module, PyObject* arguments) {
  ws_device_t* device;
  int makes_current;
  void* context;
  if (!PyArg_ParseTuple(arguments, "O&p", parse_device, &device, &makes_current)) return NULL;
  return made_handle(ws_cuda_context(device, makes_current, &context), &context);
}

static PyObject* can_access_peer(PyObject* module, PyObject* arguments) {
  ws_device_t *device, *peer;
  bool can;
  return PyArg_ParseTuple(arguments, "O&O&", parse_device, &device, parse_device, &peer) &&
                 ok(ws_cuda_can_access_peer(device, peer, &can))
             ? PyBool_FromLong(can)
             : NULL;
}

static PyObject* set_peer_access(PyObject* module, PyObject* arguments) {
  ws_device_t *device, *peer;
  int is_allowed;
  if (!PyArg_ParseTuple(arguments, "O&O&p", parse_device, &device, parse_device, &peer,
                        &is_allowed))
    return NULL;
  return none_if_ok(ws_cuda_set_peer_access(device, peer, is_allowed));
}

static PyObject* opencl_device_id(PyObject* module, PyObject* object) {
  ws_device_t* device;
  void* id;
  return parse_device(object, &device) ? made_handle(ws_opencl_device_id(device, &id), &id) : NULL;
}

static PyObject* opencl_context(PyObject* module, PyObject* object) {
  ws_device_t* device;
  void* context;
  if (!parse_device(object, &device)) return NULL;
  return made_handle(ws_opencl_context(device, &context), &context);
}

static PyObject* add_sub_device(PyObject* module, PyObject* arguments) {
  ws_device_t *parent, *part;
  void* id;
  return PyArg_ParseTuple(arguments, "O&O&", parse_device, &parent, parse_handle, &id) &&
                 ok(ws_opencl_add_sub_device(parent, id, &part))
             ? from_device(part)
             : NULL;
}

static PyObject* array_memory(PyObject* module, PyObject* arguments) {
  PyObject* array;
  void* memory;
  int64_t offset;
  return PyArg_ParseTuple(arguments, "O!", &array_type, &array) &&
                 ok(ws_opencl_array_memory(array_of(array), &memory, &offset))
             ? Py_BuildValue("NL", PyLong_FromVoidPtr(memory), (long long)offset)
             : NULL;
}

static PyObject* wrap_memory(PyObject* module, PyObject* arguments) {
  ws_device_t* device;
  void* memory;
  ws_array_t* array;
  if (!PyArg_ParseTuple(arguments, "O&O&", parse_device, &device, parse_handle, &memory))
    return NULL;
  return made_array(ws_opencl_wrap_memory(device, memory, &array), &array);
}

static void release_object(void* object) {
  if (!Py_IsInitialized()) return;
  const PyGILState_STATE state = PyGILState_Ensure();
  Py_DECREF((PyObject*)object);
  PyGILState_Release(state);
}

static PyObject* wrap_host(PyObject* module, PyObject* arguments) {
  ws_device_t* device;
  Py_buffer view;
  ws_array_t* array;
  if (!PyArg_ParseTuple(arguments, "O&w*", parse_device, &device, &view)) return NULL;
  const ws_status_t status =
      ws_opencl_wrap_host(device, view.buf, (size_t)view.len, release_object, view.obj, &array);
  if (!status) Py_INCREF(view.obj);
  PyBuffer_Release(&view);
  return made_array(status, &array);
}

static PyObject* copy_async(PyObject* arguments, bool writes) {
  PyObject *object, *result = NULL;
  Py_buffer view;
  if (!PyArg_ParseTuple(arguments, writes ? "O!y*" : "O!w*", &array_type, &object, &view))
    return NULL;
  ws_array_t* array = array_of(object);
  if (view.len != ws_array_size(array) * (int64_t)ws_dtype_size(ws_array_dtype(array)))
    PyErr_SetString(PyExc_ValueError, "the two sides of a copy must have one size");
  else
    result = none_if_ok(writes ? ws_opencl_write_async(array, view.buf)
                               : ws_opencl_read_async(array, view.buf));
  PyBuffer_Release(&view);
  return result;
}

static PyObject* write_async(PyObject* module, PyObject* all) { return copy_async(all, true); }
static PyObject* read_async(PyObject* module, PyObject* all) { return copy_async(all, false); }

static PyObject* create_image(PyObject* module, PyObject* arguments) {
  PyObject* array;
  ws_texture_desc_t desc = {.struct_size = sizeof desc};
  ws_opencl_image_desc_t image = {.struct_size = sizeof image};
  int scaled;
  if (!PyArg_ParseTuple(arguments, "O!ipIII", &array_type, &array, &desc.channels, &scaled,
                        &image.kind, &image.order, &image.type))
    return NULL;
  desc.scaled = scaled;
  PyObject* self = texture_type.tp_alloc(&texture_type, 0);
  if (self && !ok(ws_opencl_image_create(array_of(array), &desc, &image,
                                         &((texture_object_t*)self)->texture)))
    Py_CLEAR(self);
  return self;
}

bool compat_native_init(PyObject* module) {
  static PyMethodDef functions[] = {
      METHOD("link_module", link_module, METH_VARARGS, NULL),
      METHOD("module_log", module_log, METH_VARARGS, NULL),
      METHOD("cuda_compile", cuda_compile, METH_VARARGS, NULL),
      METHOD("cuda_context", cuda_context, METH_VARARGS, NULL),
      METHOD("can_access_peer", can_access_peer, METH_VARARGS, NULL),
      METHOD("set_peer_access", set_peer_access, METH_VARARGS, NULL),
      METHOD("opencl_device_id", opencl_device_id, METH_O, NULL),
      METHOD("opencl_context", opencl_context, METH_O, NULL),

      METHOD("add_sub_device", add_sub_device, METH_VARARGS, NULL),
      METHOD("array_memory", array_memory, METH_VARARGS, NULL),
      METHOD("wrap_memory", wrap_memory, METH_VARARGS, NULL),
      METHOD("wrap_host", wrap_host, METH_VARARGS, NULL),
      METHOD("write_async", write_async, METH_VARARGS, NULL),
      METHOD("read_async", read_async, METH_VARARGS, NULL),
      METHOD("create_image", create_image, METH_VARARGS, NULL),
      {0},
  };
  return PyModule_AddFunctions(module, functions) == 0;
}
