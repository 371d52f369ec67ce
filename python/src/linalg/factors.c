#include "linalg/factors.h"

enum { MAX_RESULTS = 3 };

// What is wrong with a matrix's shape or values is NumPy's LinAlgError, which is a ValueError.
static PyObject* raise_for_matrices(ws_status_t status) {
  if (status != WS_ERROR_VALUE) return none_if_ok(status);
  PyObject* message = PyUnicode_FromString(ws_last_error());
  PyObject* module = message ? PyImport_ImportModule("numpy.linalg") : NULL;
  PyObject* type = module ? PyObject_GetAttrString(module, "LinAlgError") : NULL;
  if (type) PyErr_SetObject(type, message);
  Py_XDECREF(type);
  Py_XDECREF(module);
  Py_XDECREF(message);
  return NULL;
}

// A tuple of the results that the call gave, which it takes over.
static PyObject* made_results(ws_status_t status, ws_array_t* const* results) {
  if (status) return raise_for_matrices(status);
  Py_ssize_t count = 0;
  for (int i = 0; i < MAX_RESULTS; i++) count += results[i] != NULL;
  PyObject* tuple = PyTuple_New(count);
  for (int i = 0, place = 0; i < MAX_RESULTS; i++) {
    if (!results[i]) continue;
    PyObject* item = tuple ? from_result(results[i]) : NULL;
    if (!tuple) ws_array_release(results[i]);
    if (item)
      PyTuple_SET_ITEM(tuple, place++, item);
    else
      Py_CLEAR(tuple);
  }
  return tuple;
}

// Each row: the name, the Python parameters, and the call. Up to two arrays are a and b, and up to
// two switches p and q.
#define FUNCTIONS(X)                                                         \
  X(solve, "a, b", TWO(""), (a, b, r))                                       \
  X(solve_triangular, "a, b, is_upper, is_unit", TWO("pp"), (a, b, p, q, r)) \
  X(inv, "a", ONE(""), (a, r))                                               \
  X(det, "a", ONE(""), (a, r))                                               \
  X(slogdet, "a", ONE(""), (a, r, r + 1))                                    \
  X(lu_factor, "a", ONE(""), (a, r, r + 1))                                  \
  X(cholesky, "a", ONE(""), (a, r))                                          \
  X(qr, "a, is_complete, wants_q", ONE("pp"), (a, p, q ? r : NULL, r + 1))   \
  X(qr_reflectors, "a", ONE(""), (a, r, r + 1))                              \
  X(eigh, "a, wants_vectors", ONE("p"), (a, r, p ? r + 1 : NULL))            \
  X(eig, "a, wants_vectors", ONE("p"), (a, r, p ? r + 1 : NULL))             \
  X(svd, "a, is_complete, wants_vectors", ONE("pp"), (a, p, q ? r : NULL, r + 1, q ? r + 2 : NULL))

int parse_array(PyObject* object, void* out_array) {
  if (is_array(object))
    *(ws_array_t**)out_array = array_of(object);
  else
    PyErr_Format(PyExc_TypeError, "expected a warpsmith.Array, not %s", Py_TYPE(object)->tp_name);
  return is_array(object);
}

#define ONE(switches) "O&" switches, parse_array, &a
#define TWO(switches) "O&O&" switches, parse_array, &a, parse_array, &b
#define DEFINE(name, parameters, format, call)                            \
  static PyObject* linalg_##name(PyObject* module, PyObject* arguments) { \
    ws_array_t *a, *b = NULL, *r[MAX_RESULTS] = {NULL};                   \
    int p, q;                                                             \
    (void)b;                                                              \
    if (!PyArg_ParseTuple(arguments, format, &p, &q)) return NULL;        \
    return made_results(ws_##name call, r);                               \
  }
FUNCTIONS(DEFINE)

static PyObject* lapack_library(PyObject* module, PyObject* arguments, PyObject* keywords) {
  ws_device_t* device = NULL;
  const char* path;
  if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "|O&:lapack_library", KEYWORDS("device"),
                                   parse_device, &device) ||
      !ok(ws_lapack_library(device, &path)))
    return NULL;
  return path ? PyUnicode_DecodeFSDefault(path) : Py_NewRef(Py_None);
}

#define ENTRY(name, parameters, format, call)          \
  METHOD("linalg_" #name, linalg_##name, METH_VARARGS, \
         "linalg_" #name "(" parameters ", /)\n--\n\nThe results of ws_" #name ", as a tuple."),

bool factors_init(PyObject* module) {
  static PyMethodDef functions[] = {
      METHOD("lapack_library", lapack_library, METH_VARARGS | METH_KEYWORDS, NULL),
      FUNCTIONS(ENTRY){0}};
  return PyModule_AddFunctions(module, functions) == 0;
}
