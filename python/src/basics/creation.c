// Making arrays. warpsmith._basics.creation gives these their public signatures.
#include "basics/basics.h"
#include "namespace.h"

// The dtype, device and order that each function takes first.
#define DESC_FORMAT "O&O&O&"
#define DESC_TARGETS(desc) \
  parse_dtype, &(desc).dtype, parse_device, &(desc).device, parse_order, &(desc).order

static const ws_array_desc_t* with_shape(ws_array_desc_t* desc, const integers_t* shape) {
  desc->ndim = shape->count;
  desc->shape = shape->items;
  return desc;
}

static PyObject* empty(PyObject* module, PyObject* arguments) {
  ws_array_desc_t desc = {.struct_size = sizeof desc};
  integers_t shape;
  ws_array_t* array;
  if (!PyArg_ParseTuple(arguments, DESC_FORMAT "O&", DESC_TARGETS(desc), parse_integers, &shape))
    return NULL;
  return made_array(ws_array_empty(with_shape(&desc, &shape), &array), &array);
}

static PyObject* full(PyObject* module, PyObject* arguments) {
  ws_array_desc_t desc = {.struct_size = sizeof desc};
  integers_t shape;
  ws_value_t value;
  ws_array_t* array;
  if (!PyArg_ParseTuple(arguments, DESC_FORMAT "O&O&", DESC_TARGETS(desc), parse_integers, &shape,
                        parse_operand, &value))
    return NULL;
  return made_array(ws_array_full(with_shape(&desc, &shape), value, &array), &array);
}

static PyObject* eye(PyObject* module, PyObject* arguments) {
  ws_array_desc_t desc = {.struct_size = sizeof desc};
  integers_t shape;
  long long diagonal;
  ws_array_t* array;
  if (!PyArg_ParseTuple(arguments, DESC_FORMAT "O&L", DESC_TARGETS(desc), parse_integers, &shape,
                        &diagonal))
    return NULL;
  return made_array(ws_array_eye(with_shape(&desc, &shape), diagonal, &array), &array);
}

static PyObject* empty_like(PyObject* module, PyObject* arguments) {
  ws_array_desc_t desc = {.struct_size = sizeof desc};
  PyObject* like;
  ws_array_t* array;
  if (!PyArg_ParseTuple(arguments, DESC_FORMAT "O!", DESC_TARGETS(desc), &array_type, &like))
    return NULL;
  return made_array(ws_array_empty_like(array_of(like), &desc, &array), &array);
}

static PyObject* arange(PyObject* module, PyObject* arguments) {
  ws_array_desc_t desc = {.struct_size = sizeof desc};
  ws_value_t start, stop, step;
  ws_array_t* array;
  if (!PyArg_ParseTuple(arguments, DESC_FORMAT "O&O&O&", DESC_TARGETS(desc), parse_operand, &start,
                        parse_operand, &stop, parse_operand, &step))
    return NULL;
  return made_array(ws_array_arange(&desc, start, stop, step, &array), &array);
}

static PyObject* linspace(PyObject* module, PyObject* arguments) {
  ws_array_desc_t desc = {.struct_size = sizeof desc};
  ws_value_t start, stop;
  long long count;
  int endpoint;
  ws_array_t* array;
  if (!PyArg_ParseTuple(arguments, DESC_FORMAT "O&O&Lp", DESC_TARGETS(desc), parse_operand, &start,
                        parse_operand, &stop, &count, &endpoint))
    return NULL;
  return made_array(ws_array_linspace(&desc, start, stop, count, endpoint, &array), &array);
}

static PyObject* convert(PyObject* module, PyObject* arguments) {
  ws_array_desc_t desc = {.struct_size = sizeof desc};
  PyObject* source;
  ws_copy_mode_t copy;
  if (!PyArg_ParseTuple(arguments, DESC_FORMAT "O!O&", DESC_TARGETS(desc), &array_type, &source,
                        parse_copy_mode, &copy))
    return NULL;
  if (!is_value(source) || copy == WS_COPY_NEVER) return convert_array(source, &desc, copy);
  ws_array_t* array;
  return made_array(ws_array_convert(array_of(source), &desc, WS_COPY_ALWAYS, &array), &array);
}

static PyObject* from_host(PyObject* module, PyObject* arguments) {
  ws_array_desc_t desc = {.struct_size = sizeof desc};
  PyObject* host;
  Py_buffer view;
  if (!PyArg_ParseTuple(arguments, DESC_FORMAT "O", DESC_TARGETS(desc), &host) ||
      PyObject_GetBuffer(host, &view, PyBUF_STRIDED_RO) < 0)
    return NULL;
  desc.ndim = view.ndim;
  desc.shape = (const int64_t*)view.shape;
  ws_array_t* array;
  PyObject* result =
      made_array(ws_array_from_host(&desc, view.buf, (const int64_t*)view.strides, &array), &array);
  PyBuffer_Release(&view);
  return result;
}

static PyObject* broadcast_to(PyObject* module, PyObject* arguments) {
  PyObject* source;
  integers_t shape;
  ws_array_t* view;
  if (!PyArg_ParseTuple(arguments, "O!O&", &array_type, &source, parse_integers, &shape))
    return NULL;
  return with_base(
      made_array(ws_array_broadcast_to(array_of(source), shape.count, shape.items, &view), &view),
      source);
}

static PyObject* load(PyObject* module, PyObject* arguments) {
  PyObject* path;
  ws_device_t* device;
  ws_array_t* array;
  if (!PyArg_ParseTuple(arguments, "O&O&", PyUnicode_FSConverter, &path, parse_device, &device))
    return NULL;
  PyObject* result = made_array(ws_npy_load(PyBytes_AS_STRING(path), device, &array), &array);
  Py_DECREF(path);
  return result;
}

static PyObject* save(PyObject* module, PyObject* arguments) {
  PyObject *path, *source;
  if (!PyArg_ParseTuple(arguments, "O&O!", PyUnicode_FSConverter, &path, &array_type, &source))
    return NULL;
  PyObject* result = none_if_ok(ws_npy_save(PyBytes_AS_STRING(path), array_of(source)));
  Py_DECREF(path);
  return result;
}

bool creation_init(PyObject* module) {
#define ENTRY(name) METHOD(#name, name, METH_VARARGS, NULL)
  static PyMethodDef functions[] = {ENTRY(empty),      ENTRY(full),      ENTRY(eye),
                                    ENTRY(empty_like), ENTRY(arange),    ENTRY(linspace),
                                    ENTRY(convert),    ENTRY(from_host), ENTRY(broadcast_to),
                                    ENTRY(load),       ENTRY(save),      {0}};
  return PyModule_AddFunctions(module, functions) == 0 && manipulation_init(module) &&
         dlpack_init(module);
}
