// warpsmith.Module and warpsmith.Kernel, and the special arguments of a launch.
#include "core.h"

enum { MAX_ARGUMENTS = 256 };

typedef struct module_object_t {
  PyObject ob_base;
  ws_module_t* module;
} module_object_t;

typedef struct kernel_object_t {
  PyObject ob_base;
  vectorcallfunc call;
  ws_module_t* module;
  ws_kernel_t* kernel;
} kernel_object_t;

// What strided() and LocalMemory() make.
typedef struct marked_object_t {
  PyObject ob_base;
  ws_value_t value;
} marked_object_t;

static PyTypeObject strided_type, local_memory_type;

static ws_kernel_t* kernel_of(PyObject* self) { return ((kernel_object_t*)self)->kernel; }

static bool parse_extents(const char* name, PyObject* object, int64_t* out_extents,
                          bool* out_is_empty) {
  integers_t extents;
  if (!parse_integers(object, &extents)) return false;
  if (extents.count < 1 || extents.count > 3) {
    PyErr_Format(PyExc_ValueError, "%s has 1 to 3 extents, in x, y, z order, not %R", name, object);
    return false;
  }
  for (int axis = 0; axis < extents.count; axis++)
    *out_is_empty |= (out_extents[axis] = extents.items[axis]) == 0;
  return true;
}

static bool parse_launch(const char* name, PyObject* const* values, PyObject* keywords,
                         ws_launch_desc_t* desc) {
  enum { GRID, BLOCK, SHARED, OPTIONS };
  static const char* const names[] = {"grid", "block", "shared", NULL};
  PyObject* options[OPTIONS] = {NULL};
  if (!parse_keywords(name, values, keywords, names, options)) return false;
  if (!options[GRID] || !options[BLOCK]) {
    PyErr_Format(PyExc_TypeError, "a launch of %s needs grid= and block=", name);
    return false;
  }
  bool no_blocks = false, no_threads = false;
  if (!parse_extents("grid", options[GRID], desc->grid, &no_blocks) ||
      !parse_extents("block", options[BLOCK], desc->block, &no_threads))
    return false;
  if (no_blocks && desc->grid[0] > 0) desc->grid[0] = 0;  // in C, only x can say so
  if (no_threads) {
    PyErr_Format(PyExc_ValueError, "kernel %s: the block %R has 0 threads", name, options[BLOCK]);
    return false;
  }
  if (options[SHARED]) desc->shared = PyNumber_AsSsize_t(options[SHARED], PyExc_ValueError);
  return desc->shared != -1 || !PyErr_Occurred();
}

// Anything that is no array or number goes as bytes, which `*keep` then holds. The library refuses
// what does not fit, with the parameter's name; an object that has no bytes goes as none.
static bool parse_bytes(PyObject* object, ws_value_t* out_value, PyObject** keep) {
  PyObject *bytes, *dtype, *pair = call_host("argument_bytes", "(O)", object);
  if (pair && !*keep) *keep = PyList_New(0);
  const bool is_parsed = pair && *keep && PyList_Append(*keep, pair) == 0 &&
                         PyArg_ParseTuple(pair, "OO", &bytes, &dtype);
  if (is_parsed) {
    *out_value = bytes == Py_None
                     ? ws_value_bytes(NULL, 0)
                     : ws_value_bytes(PyBytes_AS_STRING(bytes), (size_t)PyBytes_GET_SIZE(bytes));
    out_value->dtype = dtype == Py_None ? NULL : find_dtype(dtype);
  }
  Py_XDECREF(pair);
  return is_parsed;
}

static bool parse_argument(PyObject* object, ws_value_t* out_value, PyObject** keep) {
  const int found = try_operand(object, out_value);
  if (found) return found > 0;
  if (!Py_IS_TYPE(object, &strided_type) && !Py_IS_TYPE(object, &local_memory_type))
    return parse_bytes(object, out_value, keep);
  *out_value = ((marked_object_t*)object)->value;
  return true;
}

static PyObject* kernel_call(PyObject* self, PyObject* const* arguments, size_t flags,
                             PyObject* keywords) {
  ws_kernel_t* kernel = kernel_of(self);
  const size_t count = (size_t)PyVectorcall_NARGS(flags);
  if (count > MAX_ARGUMENTS)
    return PyErr_Format(PyExc_TypeError, "%zu arguments are too many for kernel %s", count,
                        ws_kernel_signature(kernel));
  ws_launch_desc_t desc = {.struct_size = sizeof desc};
  ws_value_t values[MAX_ARGUMENTS];
  PyObject* keep = NULL;
  bool is_parsed = parse_launch(ws_kernel_name(kernel), arguments + count, keywords, &desc);
  for (size_t i = 0; i < count && is_parsed; i++)
    is_parsed = parse_argument(arguments[i], &values[i], &keep);
  PyObject* result = is_parsed ? none_if_ok(ws_kernel_launch(kernel, &desc, count, values)) : NULL;
  Py_XDECREF(keep);
  return result;
}

static void kernel_dealloc(PyObject* self) {
  ws_module_release(((kernel_object_t*)self)->module);
  PyObject_Free(self);
}

static PyObject* get_name(PyObject* self, void* unused) {
  return PyUnicode_FromFormat("%s", ws_kernel_name(kernel_of(self)));
}
static PyObject* get_signature(PyObject* self, void* unused) {
  return PyUnicode_FromFormat("%s", ws_kernel_signature(kernel_of(self)));
}
static PyObject* kernel_repr(PyObject* self) {
  return PyUnicode_FromFormat("<warpsmith.Kernel %s>", ws_kernel_signature(kernel_of(self)));
}

static PyTypeObject kernel_type = {
    TYPE_HEAD("Kernel", kernel_object_t),
    .tp_doc = "A module's kernel. Launch it with kernel(*arguments, grid=, block=, shared=0).",
    .tp_flags = Py_TPFLAGS_HAVE_VECTORCALL,
    .tp_dealloc = kernel_dealloc,
    .tp_call = PyVectorcall_Call,
    .tp_vectorcall_offset = offsetof(kernel_object_t, call),
    .tp_repr = kernel_repr,
    .tp_getset =
        (PyGetSetDef[]){
            {"name", get_name, .doc = "Its name in the source."},
            {"signature", get_signature, .doc = "Its name and parameters, as text."},
            {0},
        },
};

static ws_module_t* module_of(PyObject* self) { return ((module_object_t*)self)->module; }

// `strings` is a list of bytes: the options, then the defines.
static PyObject* create_module(PyTypeObject* type, ws_module_desc_t* desc, PyObject* strings) {
  const size_t count = (size_t)PyList_GET_SIZE(strings);
  const char** items = PyMem_Calloc(count + 1, sizeof *items);
  if (!items) return PyErr_NoMemory();
  for (size_t i = 0; i < count; i++) items[i] = PyBytes_AS_STRING(PyList_GET_ITEM(strings, i));
  desc->options = items;
  desc->defines = items + desc->option_count;
  desc->define_count = count - desc->option_count;
  PyObject* self = type->tp_alloc(type, 0);
  if (self && !ok(ws_module_create(desc, &((module_object_t*)self)->module))) Py_CLEAR(self);
  PyMem_Free(items);
  return self;
}

static PyObject* module_new(PyTypeObject* type, PyObject* arguments, PyObject* keywords) {
  ws_module_desc_t desc = {.struct_size = sizeof desc};
  PyObject *options = Py_None, *defines = Py_None, *strings;
  if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "s|$OOO&z:Module",
                                   KEYWORDS("source", "options", "defines", "device", "name"),
                                   &desc.source, &options, &defines, parse_device, &desc.device,
                                   &desc.name))
    return NULL;
  PyObject *pair = call_host("compiler_strings", "(OO)", options, defines), *self = NULL;
  if (pair && PyArg_ParseTuple(pair, "O!n", &PyList_Type, &strings, &desc.option_count))
    self = create_module(type, &desc, strings);
  Py_XDECREF(pair);
  return self;
}

static void module_dealloc(PyObject* self) {
  ws_module_release(module_of(self));
  Py_TYPE(self)->tp_free(self);
}

static PyObject* module_subscript(PyObject* self, PyObject* key) {
  const char* name;
  ws_kernel_t* kernel;
  if (!PyArg_Parse(key, "s", &name) || !ok(ws_module_kernel(module_of(self), name, &kernel)))
    return NULL;
  kernel_object_t* object = PyObject_New(kernel_object_t, &kernel_type);
  if (!object) return NULL;
  ws_module_retain(module_of(self));
  object->call = kernel_call;
  object->module = module_of(self);
  object->kernel = kernel;
  return (PyObject*)object;
}

static PyObject* get_device(PyObject* self, void* unused) {
  return from_device(ws_module_device(module_of(self)));
}

static PyTypeObject module_type = {
    TYPE_HEAD("Module", module_object_t),
    .tp_doc =
        "Module(source, *, options=None, defines=None, device=None, name=None)\n--\n\n"
        "Compiled CUDA or OpenCL C source. module['name'] is one of its kernels.",
    .tp_new = module_new,
    .tp_dealloc = module_dealloc,
    .tp_as_mapping = &(PyMappingMethods){.mp_subscript = module_subscript},
    .tp_getset =
        (PyGetSetDef[]){{"device", get_device, .doc = "The device that it was compiled for."}, {0}},
};

static PyObject* mark(PyTypeObject* type, ws_value_t value) {
  marked_object_t* self = PyObject_New(marked_object_t, type);
  if (self) self->value = value;
  if (self && value.kind == WS_VALUE_STRIDED) ws_array_retain(value.as.array);
  return (PyObject*)self;
}

static PyObject* strided_new(PyTypeObject* type, PyObject* arguments, PyObject* keywords) {
  PyObject* view;
  if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "O!:strided", KEYWORDS(""), &array_type,
                                   &view))
    return NULL;
  return mark(type, ws_value_strided(array_of(view)));
}

static void strided_dealloc(PyObject* self) {
  ws_array_release(((marked_object_t*)self)->value.as.array);
  PyObject_Free(self);
}

static PyTypeObject strided_type = {
    TYPE_HEAD("strided", marked_object_t),
    .tp_doc =
        "strided(view, /)\n--\n\nPasses a view to a kernel that handles its strides. The pointer "
        "is to its first element.",
    .tp_new = strided_new,
    .tp_dealloc = strided_dealloc,
};

static PyObject* local_memory_new(PyTypeObject* type, PyObject* arguments, PyObject* keywords) {
  Py_ssize_t size;
  if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "n:LocalMemory", KEYWORDS("nbytes"), &size))
    return NULL;
  return size < 0 ? PyErr_Format(PyExc_ValueError, "local memory cannot have %zd bytes", size)
                  : mark(type, ws_value_local_memory((size_t)size));
}

static PyTypeObject local_memory_type = {
    TYPE_HEAD("LocalMemory", marked_object_t),
    .tp_doc =
        "LocalMemory(nbytes)\n--\n\nFills an OpenCL kernel's local pointer with that many bytes "
        "for each work-group.",
    .tp_new = local_memory_new,
};

bool kernels_init(PyObject* module) {
  return PyModule_AddType(module, &module_type) == 0 &&
         PyModule_AddType(module, &kernel_type) == 0 &&
         PyModule_AddType(module, &strided_type) == 0 &&
         PyModule_AddType(module, &local_memory_type) == 0;
}
