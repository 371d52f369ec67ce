// warpsmith.random.Generator.
#include "namespace.h"

typedef struct generator_object_t {
  PyObject ob_base;
  ws_generator_t* generator;
  ws_device_t* device;  // NULL for the current one
} generator_object_t;

static generator_object_t* object_of(PyObject* self) { return (generator_object_t*)self; }

// A method's parameters, in NumPy's order: first those of its distribution, then these.
enum { SIZE, DTYPE, MAX_NAMES = 7 };

typedef struct signature_t {
  const char* method;
  ws_distribution_t distribution;
  int parameter_count, positional;
  const char* names[MAX_NAMES + 1];
  int out, device, endpoint;  // counted from size; 0 where there is none
  double defaults[2];
  int algorithm;  // the place of NumPy's `method`, counted likewise
} signature_t;

// NumPy's high may be 2**64, which no C integer holds. The integer before it is then the endpoint.
static bool include_huge_high(PyObject* high, ws_value_t* value, ws_random_desc_t* desc) {
  if (value->kind != WS_VALUE_HUGE_INT || desc->endpoint) return true;
  PyObject* one = PyLong_FromLong(1);
  PyObject* last = one ? PyNumber_Subtract(high, one) : NULL;
  const bool is_read = last && parse_operand(last, value);
  Py_XDECREF(one);
  Py_XDECREF(last);
  desc->endpoint = true;
  return is_read;
}

static bool parse_parameters(const signature_t* signature, PyObject* const* given,
                             ws_value_t* values, ws_random_desc_t* desc) {
  const bool is_integers = signature->distribution == WS_RANDOM_INTEGERS;
  if (is_integers && !given[0]) {
    PyErr_SetString(PyExc_TypeError, "integers needs its argument 'low'");
    return false;
  }
  const int count = is_integers && !given[1] ? 1 : signature->parameter_count;
  for (int i = 0; i < count; i++) {
    values[i] = ws_value_float(signature->defaults[i]);
    if (given[i] && !parse_operand(given[i], &values[i])) return false;
    // NumPy takes a bound such as 1e6.
    const double real = values[i].kind == WS_VALUE_FLOAT ? values[i].as.real : 0.5;
    if (is_integers && real > -0x1p63 && real < 0x1p63 && real == (double)(int64_t)real)
      values[i] = ws_value_int((int64_t)real);
  }
  desc->parameter_count = (size_t)count;
  desc->parameters = values;
  return !is_integers || include_huge_high(given[count - 1], &values[count - 1], desc);
}

// Makes a call again, after its parameters from the host have been uploaded. It takes over `named`,
// a dict of all the arguments, which may be NULL.
static PyObject* call_uploaded(PyObject* self, const char* name, PyObject* named) {
  PyObject* method = named ? PyUnicode_FromString(name) : NULL;
  PyObject* result = method ? call_package("warpsmith._random.parameters", "draw_uploaded",
                                           (PyObject*[]){self, method, named}, 3, NULL)
                            : NULL;
  Py_XDECREF(named);
  Py_XDECREF(method);
  return result;
}

static PyObject* by_name(const signature_t* signature, PyObject* const* given) {
  PyObject* named = PyDict_New();
  for (int i = 0; named && signature->names[i]; i++)
    if (given[i] && PyDict_SetItemString(named, signature->names[i], given[i]) < 0) Py_CLEAR(named);
  return named;
}

static PyObject* draw(const signature_t* signature, PyObject* self, PyObject* const* arguments,
                      Py_ssize_t count, PyObject* keywords) {
  if (count > signature->positional)
    return PyErr_Format(PyExc_TypeError, "%s takes at most %d positional arguments, but got %zd",
                        signature->method, signature->positional, count);
  PyObject* given[MAX_NAMES] = {NULL};
  for (Py_ssize_t i = 0; i < count; i++) given[i] = arguments[i] == Py_None ? NULL : arguments[i];
  if (!parse_keywords(signature->method, arguments + count, keywords, signature->names, given))
    return NULL;
  for (int i = 0; i < signature->parameter_count; i++)
    if (given[i] && is_array_like(given[i]) && !is_zero_dimensional(given[i]))
      return call_uploaded(self, signature->method, by_name(signature, given));
  PyObject* const* options = given + signature->parameter_count;
  PyObject *out = options[signature->out], *device = options[signature->device];
  PyObject* endpoint = signature->endpoint ? options[signature->endpoint] : NULL;
  const int has_endpoint = endpoint ? PyObject_IsTrue(endpoint) : 0;
  PyObject* algorithm = signature->algorithm ? options[signature->algorithm] : NULL;
  if (algorithm &&
      !(PyUnicode_Check(algorithm) && (!PyUnicode_CompareWithASCIIString(algorithm, "zig") ||
                                       !PyUnicode_CompareWithASCIIString(algorithm, "inv"))))
    return PyErr_Format(PyExc_ValueError, "method must be 'zig' or 'inv', not %R", algorithm);
  if (out && !is_array(out))
    return PyErr_Format(PyExc_TypeError, "out must be a warpsmith.Array, not %s",
                        Py_TYPE(out)->tp_name);

  ws_random_desc_t desc = WS_DESC(ws_random_desc_t, .distribution = signature->distribution,
                                  .endpoint = has_endpoint > 0, .device = object_of(self)->device);
  ws_value_t values[2];
  integers_t shape;
  if (has_endpoint < 0 || !parse_parameters(signature, given, values, &desc) ||
      (options[SIZE] && !parse_integers(options[SIZE], &shape)) ||
      (options[DTYPE] && !parse_dtype(options[DTYPE], &desc.dtype)) ||
      (device && !parse_device(device, &desc.device)))
    return NULL;
  if (options[SIZE]) {
    desc.ndim = shape.count;
    desc.shape = shape.items;
  }
  ws_generator_t* generator = object_of(self)->generator;
  ws_array_t* result;
  if (!out) return made_result(ws_random_draw(generator, &desc, &result), &result);
  return ok(ws_random_draw_into(generator, &desc, array_of(out))) ? Py_NewRef(out) : NULL;
}

#define OPTIONS "size", "dtype", "out", "device"
#define PLAIN(law) WS_RANDOM_##law, 0, 3, {OPTIONS}, 2, 3, 0, {0, 0}, 0
#define WITH_METHOD(law) \
  WS_RANDOM_##law, 0, 4, {"size", "dtype", "method", "out", "device"}, 3, 4, 0, {0, 0}, 2
#define ONE(law, name) WS_RANDOM_##law, 1, 2, {name, OPTIONS}, 2, 3, 0, {1, 0}, 0
#define TWO(law, first, second) WS_RANDOM_##law, 2, 3, {first, second, OPTIONS}, 2, 3, 0, {0, 1}, 0
#define BOUNDS                                                                                   \
  WS_RANDOM_INTEGERS, 2, 5, {"low", "high", "size", "dtype", "endpoint", "out", "device"}, 3, 4, \
      2, {0, 0}, 0

#define DRAWS(X)                                    \
  X(random, PLAIN(UNIFORM))                         \
  X(standard_normal, PLAIN(NORMAL))                 \
  X(standard_exponential, WITH_METHOD(EXPONENTIAL)) \
  X(uniform, TWO(UNIFORM, "low", "high"))           \
  X(normal, TWO(NORMAL, "loc", "scale"))            \
  X(exponential, ONE(EXPONENTIAL, "scale")) X(poisson, ONE(POISSON, "lam")) X(integers, BOUNDS)

#define DEFINE(name, members)                                                                     \
  static PyObject* generator_##name(PyObject* self, PyObject* const* arguments, Py_ssize_t count, \
                                    PyObject* keywords) {                                         \
    static const signature_t signature = {#name, members};                                        \
    return draw(&signature, self, arguments, count, keywords);                                    \
  }
DRAWS(DEFINE)

static PyObject* generator_key(PyObject* self, PyObject* arguments, PyObject* keywords) {
  const ws_value_t high = ws_value_uint(UINT64_MAX);
  ws_random_desc_t desc =
      WS_DESC(ws_random_desc_t, .distribution = WS_RANDOM_INTEGERS, .parameter_count = 1,
              .parameters = &high, .endpoint = true, .dtype = WS_UINT64);
  PyObject* size = Py_None;
  integers_t shape = {0};
  if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "|O$O&:key", KEYWORDS("size", "device"),
                                   &size, parse_device, &desc.device) ||
      (size != Py_None && !parse_integers(size, &shape)))
    return NULL;
  desc.ndim = shape.count;
  desc.shape = shape.items;
  if (!desc.device) desc.device = object_of(self)->device;
  ws_array_t* result;
  return made_array(ws_random_draw(object_of(self)->generator, &desc, &result), &result);
}

static PyObject* generator_permutation(PyObject* self, PyObject* arguments, PyObject* keywords) {
  PyObject* x;
  long long axis = 0;
  ws_device_t* device = NULL;
  if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "O|L$O&:permutation",
                                   KEYWORDS("x", "axis", "device"), &x, &axis, parse_device,
                                   &device))
    return NULL;
  ws_generator_t* generator = object_of(self)->generator;
  ws_array_t* result;
  if (is_array(x) && device && device != ws_array_device(array_of(x)))
    return PyErr_Format(PyExc_ValueError, "permutation got an array on %s, but device is %s",
                        ws_device_id(ws_array_device(array_of(x))), ws_device_id(device));
  if (is_array(x))
    return made_array(ws_random_permute(generator, array_of(x), axis, &result), &result);
  if (is_array_like(x) && !is_zero_dimensional(x))
    return call_uploaded(self, "permutation",
                         Py_BuildValue("{sOsLsz}", "x", x, "axis", axis, "device",
                                       device ? ws_device_id(device) : NULL));
  if (!PyIndex_Check(x))
    return PyErr_Format(PyExc_TypeError, "permutation needs an integer or an array, not %s",
                        Py_TYPE(x)->tp_name);
  const Py_ssize_t count = PyNumber_AsSsize_t(x, PyExc_ValueError);
  if (count == -1 && PyErr_Occurred()) return NULL;
  return made_array(
      ws_random_permutation(generator, device ? device : object_of(self)->device, count, &result),
      &result);
}

static PyObject* generator_shuffle(PyObject* self, PyObject* arguments, PyObject* keywords) {
  PyObject* x;
  long long axis = 0;
  ws_array_t* shuffled;
  if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "O|L:shuffle", KEYWORDS("x", "axis"), &x,
                                   &axis))
    return NULL;
  if (PyList_Check(x) && !axis)
    return call_package("warpsmith._random.sampling", "shuffle_list", (PyObject*[]){self, x}, 2,
                        NULL);
  if (!is_array(x))
    return PyErr_Format(
        PyExc_TypeError,
        "shuffle needs a warpsmith.Array, or a list and axis 0, not %s; use permutation for a copy",
        Py_TYPE(x)->tp_name);
  if (!ok(ws_random_permute(object_of(self)->generator, array_of(x), axis, &shuffled))) return NULL;
  const ws_status_t status = ws_array_assign(array_of(x), ws_value_array(shuffled));
  ws_array_release(shuffled);
  return none_if_ok(status);
}

static int parse_natural(PyObject* object, void* out_number) {
  PyObject* integer = PyNumber_Index(object);
  if (!integer) return false;
  *(uint64_t*)out_number = PyLong_AsUnsignedLongLong(integer);
  Py_DECREF(integer);
  if (!PyErr_Occurred()) return true;
  PyErr_Format(PyExc_ValueError, "expected an integer from 0 to 2**64 - 1, not %R", object);
  return false;
}

static PyObject* generator_new(PyTypeObject* type, PyObject* arguments, PyObject* keywords) {
  // A BitGenerator holds a generator, whose stream all that are made from it share.
  const Py_ssize_t count = PyTuple_GET_SIZE(arguments);
  PyObject* source = NULL;
  if (count + (keywords ? PyDict_GET_SIZE(keywords) : 0) == 1)
    source =
        count ? PyTuple_GET_ITEM(arguments, 0) : PyDict_GetItemString(keywords, "bit_generator");
  if (source && !PyIndex_Check(source))
    return call_package("warpsmith._random.seeding", "generator_of", &source, 1, NULL);
  uint64_t seed, position = 0;
  ws_device_t* device = NULL;
  if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "O&|O&O&:Generator",
                                   KEYWORDS("seed", "position", "device"), parse_natural, &seed,
                                   parse_natural, &position, parse_device, &device))
    return NULL;
  generator_object_t* self = object_of(type->tp_alloc(type, 0));
  if (!self) return NULL;
  self->device = device;
  if (!ok(ws_generator_create(seed, &self->generator)) ||
      !ok(ws_generator_set_position(self->generator, position)))
    Py_CLEAR(self);
  return (PyObject*)self;
}

static void generator_dealloc(PyObject* self) {
  ws_generator_release(object_of(self)->generator);
  Py_TYPE(self)->tp_free(self);
}

static PyObject* generator_reduce(PyObject* self, PyObject* unused) {
  const generator_object_t* object = object_of(self);
  return Py_BuildValue("O(KKz)", Py_TYPE(self),
                       (unsigned long long)ws_generator_seed(object->generator),
                       (unsigned long long)ws_generator_position(object->generator),
                       object->device ? ws_device_id(object->device) : NULL);
}

static PyObject* generator_repr(PyObject* self) {
  const ws_generator_t* generator = object_of(self)->generator;
  return PyUnicode_FromFormat("Generator(seed=%llu, position=%llu)",
                              (unsigned long long)ws_generator_seed(generator),
                              (unsigned long long)ws_generator_position(generator));
}

static PyObject* get_seed(PyObject* self, void* unused) {
  return PyLong_FromUnsignedLongLong(ws_generator_seed(object_of(self)->generator));
}

static int set_seed(PyObject* self, PyObject* value, void* unused) {
  uint64_t seed;
  if (!value) PyErr_SetString(PyExc_AttributeError, "a generator's seed cannot be deleted");
  if (!value || !parse_natural(value, &seed)) return -1;
  ws_generator_set_seed(object_of(self)->generator, seed);
  return 0;
}

static PyObject* get_device(PyObject* self, void* unused) {
  return object_of(self)->device ? from_device(object_of(self)->device) : Py_NewRef(Py_None);
}

static PyObject* get_position(PyObject* self, void* unused) {
  return PyLong_FromUnsignedLongLong(ws_generator_position(object_of(self)->generator));
}

static int set_position(PyObject* self, PyObject* value, void* unused) {
  uint64_t position;
  if (!value) PyErr_SetString(PyExc_AttributeError, "a generator's position cannot be deleted");
  return value && parse_natural(value, &position) &&
                 ok(ws_generator_set_position(object_of(self)->generator, position))
             ? 0
             : -1;
}

#define ENTRY(name, members) METHOD(#name, generator_##name, METH_FASTCALL | METH_KEYWORDS, NULL),

static PyMethodDef methods[] = {
    METHOD("key", generator_key, METH_VARARGS | METH_KEYWORDS, NULL),
    METHOD("permutation", generator_permutation, METH_VARARGS | METH_KEYWORDS, NULL),
    METHOD("shuffle", generator_shuffle, METH_VARARGS | METH_KEYWORDS, NULL),
    METHOD("__reduce__", generator_reduce, METH_NOARGS, NULL),
    DRAWS(ENTRY){0},
};

static PyGetSetDef properties[] = {
    {"seed", get_seed, set_seed, .doc = NULL},
    {"device", get_device, NULL, .doc = NULL},
    {"position", get_position, set_position, .doc = NULL},
    {0},
};

static PyTypeObject generator_type = {
    TYPE_HEAD("random.Generator", generator_object_t),
    .tp_new = generator_new,
    .tp_dealloc = generator_dealloc,
    .tp_repr = generator_repr,
    .tp_methods = methods,
    .tp_getset = properties,
};

static PyObject* extend_generator(PyObject* module, PyObject* members) {
  if (PyDict_Update(generator_type.tp_dict, members) < 0) return NULL;
  PyType_Modified(&generator_type);
  Py_RETURN_NONE;
}

bool random_init(PyObject* module) {
  static PyMethodDef functions[] = {
      METHOD("extend_generator", extend_generator, METH_O, "Give Generator the members of a dict."),
      {0}};
  return PyModule_AddType(module, &generator_type) == 0 &&
         PyModule_AddFunctions(module, functions) == 0;
}
