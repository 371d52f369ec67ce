// warpsmith.Texture.
#include "module/texture.h"

// Its place among `names`, or -1.
static int choose(PyObject* object, const char* const* names, const char* rule) {
  for (int i = 0; PyUnicode_Check(object) && names[i]; i++)
    if (PyUnicode_CompareWithASCIIString(object, names[i]) == 0) return i;
  PyErr_Format(PyExc_ValueError, "%s, not %R", rule, object);
  return -1;
}

static int parse_filter(PyObject* object, void* out_filter) {
  static const char* const names[] = {"nearest", "linear", NULL};
  const int found = choose(object, names, "filter is 'nearest' or 'linear'");
  if (found >= 0) *(ws_filter_t*)out_filter = (ws_filter_t)found;
  return found >= 0;
}

// The last mode given also serves the axes after it.
static int parse_address(PyObject* object, void* out_modes) {
  static const char* const names[] = {"clamp", "border", "wrap", "mirror", NULL};
  const Py_ssize_t count = PyTuple_Check(object) || PyList_Check(object) ? Py_SIZE(object) : 0;
  for (int axis = 0; axis < 3; axis++) {
    const int found = choose(
        count && count <= 3 ? PySequence_Fast_GET_ITEM(object, Py_MIN(axis, count - 1)) : object,
        names,
        "address is 'clamp', 'border', 'wrap' or 'mirror', or up to three of them in x, y, z "
        "order");
    if (found < 0) return false;
    ((ws_address_mode_t*)out_modes)[axis] = (ws_address_mode_t)found;
  }
  return true;
}

static int parse_channels(PyObject* object, void* out_channels) {
  if (object == Py_None) return true;
  if (!PyArg_Parse(object, "i", out_channels)) return false;
  if (!*(int*)out_channels)
    PyErr_SetString(PyExc_ValueError, "a texture has 1, 2 or 4 channels, not 0");
  return *(int*)out_channels != 0;
}

// Host data goes to `device`, or to the current one if that is NULL.
static PyObject* as_array(PyObject* source, ws_device_t* device) {
  if (is_array(source)) return Py_NewRef(source);
  PyObject* package = PyImport_ImportModule("warpsmith");
  PyObject* asarray = package ? PyObject_GetAttrString(package, "asarray") : NULL;
  PyObject* keywords =
      Py_BuildValue("{sN}", "device", device ? from_device(device) : Py_NewRef(Py_None));
  PyObject* array =
      asarray && keywords ? PyObject_VectorcallDict(asarray, &source, 1, keywords) : NULL;
  Py_XDECREF(keywords);
  Py_XDECREF(asarray);
  Py_XDECREF(package);
  return array;
}

static PyObject* texture_new(PyTypeObject* type, PyObject* arguments, PyObject* keywords) {
  ws_texture_desc_t desc = {.struct_size = sizeof desc};
  PyObject* source;
  int normalized = false, scaled = false;
  if (!PyArg_ParseTupleAndKeywords(
          arguments, keywords, "O|$O&O&O&pp:Texture",
          KEYWORDS("array", "channels", "filter", "address", "normalized", "scaled"), &source,
          parse_channels, &desc.channels, parse_filter, &desc.filter, parse_address, desc.address,
          &normalized, &scaled))
    return NULL;
  desc.normalized = normalized;
  desc.scaled = scaled;
  PyObject *array = as_array(source, NULL), *self = array ? type->tp_alloc(type, 0) : NULL;
  if (self && !ok(ws_texture_create(array_of(array), &desc, &((texture_object_t*)self)->texture)))
    Py_CLEAR(self);
  Py_XDECREF(array);
  return self;
}

static void texture_dealloc(PyObject* self) {
  ws_texture_release(texture_of(self));
  Py_TYPE(self)->tp_free(self);
}

static PyObject* texture_set(PyObject* self, PyObject* source) {
  PyObject* array = as_array(source, ws_texture_device(texture_of(self)));
  PyObject* result = array ? none_if_ok(ws_texture_set(texture_of(self), array_of(array))) : NULL;
  Py_XDECREF(array);
  return result;
}

static PyObject* texture_to_array(PyObject* self, PyObject* unused) {
  ws_array_t* array;
  return made_array(ws_texture_to_array(texture_of(self), &array), &array);
}

static PyObject* get_device(PyObject* self, void* unused) {
  return from_device(ws_texture_device(texture_of(self)));
}
static PyObject* get_dtype(PyObject* self, void* unused) {
  return from_dtype(ws_texture_dtype(texture_of(self)));
}
static PyObject* get_channels(PyObject* self, void* unused) {
  return PyLong_FromLong(ws_texture_channels(texture_of(self)));
}
static PyObject* get_size(PyObject* self, void* unused) {
  return from_integers(ws_texture_ndim(texture_of(self)), ws_texture_size(texture_of(self)));
}

static PyObject* texture_repr(PyObject* self) {
  const ws_texture_t* texture = texture_of(self);
  PyObject* size = get_size(self, NULL);
  PyObject* text =
      size ? PyUnicode_FromFormat("<warpsmith.Texture size=%R channels=%d dtype=%s on %s>", size,
                                  ws_texture_channels(texture),
                                  ws_dtype_name(ws_texture_dtype(texture)),
                                  ws_device_id(ws_texture_device(texture)))
           : NULL;
  Py_XDECREF(size);
  return text;
}

PyTypeObject texture_type = {
    TYPE_HEAD("Texture", texture_object_t),
    .tp_new = texture_new,
    .tp_dealloc = texture_dealloc,
    .tp_repr = texture_repr,
    .tp_methods =
        (PyMethodDef[]){
            METHOD("set", texture_set, METH_O, NULL),
            METHOD("to_array", texture_to_array, METH_NOARGS, NULL),
            {0},
        },
    .tp_getset =
        (PyGetSetDef[]){
            {"device", get_device, .doc = NULL},
            {"dtype", get_dtype, .doc = NULL},
            {"channels", get_channels, .doc = NULL},
            {"size", get_size, .doc = NULL},
            {0},
        },
};
