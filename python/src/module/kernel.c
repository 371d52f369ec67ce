// warpsmith.Module and warpsmith.Kernel, and the special arguments of a launch.
#include "module/kernel.h"

#include "interop/borrow.h"
#include "module/texture.h"
#include "recipe.h"

enum { MAX_ARGUMENTS = 256 };

typedef struct kernel_object_t {
  PyObject ob_base;
  vectorcallfunc call;
  PyObject *module, *key;  // it is module[key]
  ws_kernel_t* kernel;
} kernel_object_t;

// What strided() and LocalMemory() make.
typedef struct marked_object_t {
  PyObject ob_base;
  ws_value_t value;
} marked_object_t;

static PyTypeObject strided_type, local_memory_type;

ws_kernel_t* kernel_of(PyObject* self) { return ((kernel_object_t*)self)->kernel; }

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

static bool parse_block(const char* name, PyObject* block, ws_launch_desc_t* desc) {
  bool is_empty = false;
  if (!parse_extents("block", block, desc->block, &is_empty)) return false;
  if (is_empty)
    PyErr_Format(PyExc_ValueError, "kernel %s: the block %R has 0 threads", name, block);
  return !is_empty;
}

static bool parse_launch(const char* name, PyObject* const* values, PyObject* keywords,
                         ws_launch_desc_t* desc) {
  enum { GRID, BLOCK, SIZE, SHARED, OPTIONS };
  static const char* const names[] = {"grid", "block", "size", "shared", NULL};
  PyObject* options[OPTIONS] = {NULL};
  if (!parse_keywords(name, values, keywords, names, options)) return false;
  if (options[SIZE] ? options[GRID] != NULL : !options[GRID] || !options[BLOCK]) {
    PyErr_Format(PyExc_TypeError, "a launch of %s needs either size=, or grid= and block=", name);
    return false;
  }
  const int which = options[SIZE] ? SIZE : GRID;
  int64_t* extents = options[SIZE] ? desc->size : desc->grid;
  bool is_empty = false;
  if (!parse_extents(names[which], options[which], extents, &is_empty) ||
      (options[BLOCK] && !parse_block(name, options[BLOCK], desc)))
    return false;
  if (is_empty && extents[0] > 0) extents[0] = 0;  // in C, only x can say so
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

bool parse_kernel_argument(PyObject* object, ws_value_t* out_value, PyObject** keep) {
  const int found = try_operand(object, out_value);
  if (found) return found > 0;
  if (object == Py_None)
    *out_value = ws_value_null();
  else if (Py_IS_TYPE(object, &texture_type))
    *out_value = ws_value_texture(texture_of(object));
  else if (Py_IS_TYPE(object, &strided_type) || Py_IS_TYPE(object, &local_memory_type))
    *out_value = ((marked_object_t*)object)->value;
  else
    return parse_bytes(object, out_value, keep);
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
    is_parsed = parse_kernel_argument(arguments[i], &values[i], &keep);
  PyObject* result = is_parsed ? none_if_ok(ws_kernel_launch(kernel, &desc, count, values)) : NULL;
  Py_XDECREF(keep);
  return result;
}

BORROWING(kernel_call_any, kernel_call)

static void kernel_dealloc(PyObject* self) {
  Py_DECREF(((kernel_object_t*)self)->module);
  Py_DECREF(((kernel_object_t*)self)->key);
  PyObject_Free(self);
}

static PyObject* kernel_reduce(PyObject* self, PyObject* unused) {
  const kernel_object_t* object = (kernel_object_t*)self;
  return call_package("warpsmith._pickle", "reduce_kernel",
                      (PyObject*[]){object->module, object->key}, 2, NULL);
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

// `member` is the offset of one in ws_kernel_info_t.
static PyObject* get_fact(PyObject* self, void* member) {
  ws_kernel_info_t info = {.struct_size = sizeof info};
  if (!ok(ws_kernel_info(kernel_of(self), &info))) return NULL;
  int64_t fact;
  memcpy(&fact, (char*)&info + *(const size_t*)member, sizeof fact);
  return fact < 0 ? Py_NewRef(Py_None) : PyLong_FromLongLong(fact);
}
#define FACT(member)                                                                             \
  {                                                                                              \
#member, get_fact, .doc = NULL, .closure = (size_t[]) { offsetof(ws_kernel_info_t, member) } \
  }

static PyObject* kernel_occupancy(PyObject* self, PyObject* arguments, PyObject* keywords) {
  PyObject* block;
  Py_ssize_t shared = 0;
  ws_launch_desc_t desc = {.struct_size = sizeof desc};
  ws_occupancy_t found = {.struct_size = sizeof found};
  if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "O|n:occupancy",
                                   KEYWORDS("block", "shared"), &block, &shared) ||
      !parse_block(ws_kernel_name(kernel_of(self)), block, &desc))
    return NULL;
  desc.shared = shared;
  if (!ok(ws_kernel_occupancy(kernel_of(self), &desc, &found))) return NULL;
  return found.blocks < 0 ? Py_NewRef(Py_None) : PyFloat_FromDouble(found.fraction);
}

static PyObject* kernel_block_for(PyObject* self, PyObject* size) {
  int64_t extents[3] = {0}, block[3];
  bool is_empty = false;
  if (!parse_extents("size", size, extents, &is_empty) ||
      !ok(ws_kernel_block_for(kernel_of(self), extents, block)))
    return NULL;
  return from_integers(3, block);
}

PyTypeObject kernel_type = {
    TYPE_HEAD("Kernel", kernel_object_t),
    .tp_flags = Py_TPFLAGS_HAVE_VECTORCALL,
    .tp_dealloc = kernel_dealloc,
    .tp_call = PyVectorcall_Call,
    .tp_vectorcall_offset = offsetof(kernel_object_t, call),
    .tp_repr = kernel_repr,
    .tp_getset =
        (PyGetSetDef[]){
            {"name", get_name, .doc = NULL},
            {"signature", get_signature, .doc = NULL},
            FACT(max_threads),
            FACT(registers),
            FACT(shared_bytes),
            FACT(private_bytes),
            {0},
        },
    .tp_methods =
        (PyMethodDef[]){
            METHOD("occupancy", kernel_occupancy, METH_VARARGS | METH_KEYWORDS, NULL),
            METHOD("block_for", kernel_block_for, METH_O, NULL),
            METHOD("__reduce__", kernel_reduce, METH_NOARGS, NULL),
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

static bool keep_module_recipe(PyObject* self, const ws_module_desc_t* desc, PyObject* strings) {
  PyObject* source = desc->binary
                         ? PyBytes_FromStringAndSize(desc->binary, (Py_ssize_t)desc->binary_size)
                         : PyUnicode_FromString(desc->source);
  PyObject* parts = Py_BuildValue("NOnzs", source, strings, desc->option_count, desc->name,
                                  ws_device_id(ws_module_device(module_of(self))));
  if (!parts) return false;
  ((recipe_head_t*)self)->recipe =
      call_package("warpsmith._pickle", "module_recipe", PySequence_Fast_ITEMS(parts),
                   PyTuple_GET_SIZE(parts), NULL);
  Py_DECREF(parts);
  return ((recipe_head_t*)self)->recipe != NULL;
}

static int parse_source(PyObject* object, void* out_desc) {
  ws_module_desc_t* desc = out_desc;
  if (PyUnicode_Check(object)) return PyArg_Parse(object, "s", &desc->source);
  if (!PyBytes_Check(object)) {
    PyErr_Format(PyExc_TypeError, "a module's source is a str, or bytes for PTX or a cubin, not %s",
                 Py_TYPE(object)->tp_name);
    return false;
  }
  desc->binary = PyBytes_AS_STRING(object);
  desc->binary_size = (size_t)PyBytes_GET_SIZE(object);
  return true;
}

static PyObject* module_new(PyTypeObject* type, PyObject* arguments, PyObject* keywords) {
  ws_module_desc_t desc = {.struct_size = sizeof desc};
  PyObject *options = Py_None, *defines = Py_None, *strings;
  if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "O&|$OOO&z:Module",
                                   KEYWORDS("source", "options", "defines", "device", "name"),
                                   parse_source, &desc, &options, &defines, parse_device,
                                   &desc.device, &desc.name))
    return NULL;
  PyObject *pair = call_host("compiler_strings", "(OO)", options, defines), *self = NULL;
  if (pair && PyArg_ParseTuple(pair, "O!n", &PyList_Type, &strings, &desc.option_count))
    self = create_module(type, &desc, strings);
  if (self && !keep_module_recipe(self, &desc, strings)) Py_CLEAR(self);
  Py_XDECREF(pair);
  return self;
}

static void module_dealloc(PyObject* self) {
  ws_module_release(module_of(self));
  Py_XDECREF(((recipe_head_t*)self)->recipe);
  Py_TYPE(self)->tp_free(self);
}

static PyObject* module_subscript(PyObject* self, PyObject* key) {
  const char* name;
  ws_kernel_t* kernel;
  if (!PyArg_Parse(key, "s", &name) || !ok(ws_module_kernel(module_of(self), name, &kernel)))
    return NULL;
  kernel_object_t* object = PyObject_New(kernel_object_t, &kernel_type);
  if (!object) return NULL;
  object->call = kernel_call_any;
  object->module = Py_NewRef(self);
  object->key = Py_NewRef(key);
  object->kernel = kernel;
  return (PyObject*)object;
}

static PyObject* get_device(PyObject* self, void* unused) {
  return from_device(ws_module_device(module_of(self)));
}

static PyObject* get_binary(PyObject* self, void* unused) {
  size_t size;
  const char* binary = ws_module_binary(module_of(self), &size);
  return binary ? PyBytes_FromStringAndSize(binary, (Py_ssize_t)size) : Py_NewRef(Py_None);
}

static PyObject* get_kernel_names(PyObject* self, void* unused) {
  char* names;
  if (!ok(ws_module_kernel_names(module_of(self), &names))) return NULL;
  PyObject* text = PyUnicode_FromString(names);
  PyObject* list = text ? PyUnicode_Splitlines(text, false) : NULL;
  Py_XDECREF(text);
  ws_string_free(names);
  return list;
}

static PyObject* module_symbol(PyObject* self, PyObject* arguments, PyObject* keywords) {
  const char* name;
  const ws_dtype_t* dtype = NULL;
  ws_array_t* array;
  if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "s|O&:symbol", KEYWORDS("name", "dtype"),
                                   &name, parse_dtype, &dtype))
    return NULL;
  return made_array(ws_module_symbol(module_of(self), name, dtype, &array), &array);
}

PyTypeObject module_type = {
    TYPE_HEAD("Module", module_object_t),
    .tp_new = module_new,
    .tp_dealloc = module_dealloc,
    .tp_as_mapping = &(PyMappingMethods){.mp_subscript = module_subscript},
    .tp_getset =
        (PyGetSetDef[]){
            {"device", get_device, .doc = NULL},
            {"kernel_names", get_kernel_names, .doc = NULL},
            {"binary", get_binary, .doc = NULL},
            {0},
        },
    .tp_methods =
        (PyMethodDef[]){
            METHOD("symbol", module_symbol, METH_VARARGS | METH_KEYWORDS, NULL),
            RECIPE_METHOD,
            {0},
        },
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
    .tp_new = local_memory_new,
};

bool kernels_init(PyObject* module) {
  return PyModule_AddType(module, &module_type) == 0 &&
         PyModule_AddType(module, &kernel_type) == 0 &&
         PyModule_AddType(module, &texture_type) == 0 &&
         PyModule_AddType(module, &strided_type) == 0 &&
         PyModule_AddType(module, &local_memory_type) == 0;
}
