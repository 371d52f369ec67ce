// Joining and rearranging arrays, and statistics. The package gives these their public signatures.
#include <warpsmith/statistics.h>

#include "namespace.h"
#include "reduce/builtin.h"

static int parse_array(PyObject* object, void* out_array) {
  if (is_array(object))
    *(ws_array_t**)out_array = array_of(object);
  else
    PyErr_Format(PyExc_TypeError, "expected a warpsmith.Array, not %s; use asarray",
                 Py_TYPE(object)->tp_name);
  return is_array(object);
}

// None gives a negative count.
static int parse_axes(PyObject* object, void* out_integers) {
  ((integers_t*)out_integers)->count = -1;
  return object == Py_None || parse_integers(object, out_integers);
}

static const int64_t* items_of(const integers_t* axes) {
  return axes->count < 0 ? NULL : axes->items;
}

#define WITH_INTEGERS(name, parse)                                                               \
  static PyObject* name(PyObject* module, PyObject* arguments) {                                 \
    ws_array_t *x, *result;                                                                      \
    integers_t integers;                                                                         \
    if (!PyArg_ParseTuple(arguments, "O&O&", parse_array, &x, parse, &integers)) return NULL;    \
    return made_view(PyTuple_GET_ITEM(arguments, 0),                                             \
                     ws_array_##name(x, integers.count, items_of(&integers), &result), &result); \
  }
WITH_INTEGERS(expand_dims, parse_integers)
WITH_INTEGERS(squeeze, parse_axes)
WITH_INTEGERS(flip, parse_axes)
WITH_INTEGERS(tile, parse_integers)

static PyObject* move_axes(PyObject* module, PyObject* arguments) {
  ws_array_t *x, *view;
  integers_t from, to;
  if (!PyArg_ParseTuple(arguments, "O&O&O&", parse_array, &x, parse_integers, &from, parse_integers,
                        &to))
    return NULL;
  if (from.count != to.count)
    return PyErr_Format(PyExc_ValueError, "%d source axes cannot move to %d destinations",
                        from.count, to.count);
  return made_like(PyTuple_GET_ITEM(arguments, 0),
                   ws_array_move_axes(x, from.count, from.items, to.items, &view), &view);
}

static PyObject* diagonal(PyObject* module, PyObject* arguments) {
  ws_array_t *x, *view;
  long long offset, rows, columns;
  if (!PyArg_ParseTuple(arguments, "O&LLL", parse_array, &x, &offset, &rows, &columns)) return NULL;
  return made_view(PyTuple_GET_ITEM(arguments, 0),
                   ws_array_diagonal(x, offset, rows, columns, &view), &view);
}

static PyObject* overlaps(PyObject* module, PyObject* arguments) {
  ws_array_t *a, *b;
  if (!PyArg_ParseTuple(arguments, "O&O&", parse_array, &a, parse_array, &b)) return NULL;
  return PyBool_FromLong(ws_array_overlaps(a, b));
}

static PyObject* broadcast_shapes(PyObject* module, PyObject* shapes) {
  integers_t common = {0}, next;
  for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(shapes); i++)
    if (!parse_integers(PyTuple_GET_ITEM(shapes, i), &next) ||
        !ok(ws_broadcast_shapes(&common.count, common.items, next.count, next.items)))
      return NULL;
  return from_integers(common.count, common.items);
}

static PyObject* join(PyObject* module, PyObject* arguments) {
  PyObject* objects;
  long long axis;
  int is_new;
  const ws_dtype_t* dtype;
  if (!PyArg_ParseTuple(arguments, "O!LpO&", &PyTuple_Type, &objects, &axis, &is_new, parse_dtype,
                        &dtype))
    return NULL;
  const size_t count = (size_t)PyTuple_GET_SIZE(objects);
  ws_array_t **arrays = PyMem_Calloc(count + 1, sizeof(ws_array_t*)), *result;
  if (!arrays) return PyErr_NoMemory();
  bool is_done = true;
  for (size_t i = 0; i < count && is_done; i++)
    is_done = parse_array(PyTuple_GET_ITEM(objects, i), &arrays[i]);
  is_done = is_done &&
            ok((is_new ? ws_array_stack : ws_array_concat)(count, arrays, axis, dtype, &result));
  PyMem_Free(arrays);
  return is_done ? from_array(result) : NULL;
}

// A single shift or axis goes with each of the others.
static void spread(integers_t* integers, int count) {
  if (integers->count != 1 || count < 0) return;
  for (int i = 1; i < count; i++) integers->items[i] = integers->items[0];
  integers->count = count;
}

static PyObject* roll(PyObject* module, PyObject* arguments) {
  ws_array_t *x, *result;
  integers_t shifts, axes;
  if (!PyArg_ParseTuple(arguments, "O&O&O&", parse_array, &x, parse_integers, &shifts, parse_axes,
                        &axes))
    return NULL;
  spread(&shifts, axes.count);
  spread(&axes, shifts.count);
  if (axes.count >= 0 && axes.count != shifts.count)
    return PyErr_Format(PyExc_ValueError, "roll got %d shifts for %d axes", shifts.count,
                        axes.count);
  return made_array(ws_array_roll(x, shifts.count, shifts.items, items_of(&axes), &result),
                    &result);
}

// Takes a (width, constant) for each side of each axis.
static PyObject* pad(PyObject* module, PyObject* arguments) {
  ws_array_t *x, *result;
  int mode;
  PyObject* sides;
  if (!PyArg_ParseTuple(arguments, "O&iO!", parse_array, &x, &mode, &PyTuple_Type, &sides))
    return NULL;
  int64_t widths[2 * WS_MAX_RANK];
  ws_value_t constants[2 * WS_MAX_RANK];
  for (int i = 0; i < 2 * ws_array_ndim(x); i++) {
    PyObject* side = PyTuple_GetItem(sides, i);
    long long width;
    if (!side || !PyArg_ParseTuple(side, "LO&", &width, parse_operand, &constants[i])) return NULL;
    widths[i] = width;
  }
  return made_array(ws_array_pad(x, widths, (ws_pad_mode_t)mode, constants, &result), &result);
}

static PyObject* triangle(PyObject* module, PyObject* arguments) {
  ws_array_t *x, *result;
  long long offset;
  int is_upper;
  if (!PyArg_ParseTuple(arguments, "O&Lp", parse_array, &x, &offset, &is_upper)) return NULL;
  return made_array((is_upper ? ws_array_triu : ws_array_tril)(x, offset, &result), &result);
}

static PyObject* diff(PyObject* module, PyObject* arguments) {
  ws_array_t *x, *result;
  long long times, axis;
  if (!PyArg_ParseTuple(arguments, "O&LL", parse_array, &x, &times, &axis)) return NULL;
  return made_array(ws_array_diff(x, times, axis, &result), &result);
}

static PyObject* vector_norm(PyObject* module, PyObject* arguments) {
  ws_array_t *x, *result;
  double order;
  PyObject *axis, *keepdims;
  integers_t axes;
  ws_reduce_desc_t desc;
  if (!PyArg_ParseTuple(arguments, "O&dOO", parse_array, &x, &order, &axis, &keepdims) ||
      !parse_reduce_options(axis == Py_None ? NULL : axis, keepdims, NULL, &axes, &desc))
    return NULL;
  return made_result(ws_vector_norm(x, order, &desc, &result), &result);
}

static PyObject* correlate(PyObject* module, PyObject* arguments) {
  ws_array_t *signal, *taps, *result;
  long long lead, count;
  if (!PyArg_ParseTuple(arguments, "O&O&LL", parse_array, &signal, parse_array, &taps, &lead,
                        &count))
    return NULL;
  return made_array(ws_correlate(signal, taps, lead, count, &result), &result);
}

static PyObject* as_strided(PyObject* module, PyObject* arguments) {
  PyObject* x;
  integers_t shape, strides;
  ws_array_t* view;
  if (!PyArg_ParseTuple(arguments, "O!O&O&", &array_type, &x, parse_integers, &shape,
                        parse_integers, &strides))
    return NULL;
  if (shape.count != strides.count)
    return PyErr_Format(PyExc_ValueError, "%d axes need as many strides, not %d", shape.count,
                        strides.count);
  return made_view(
      x, ws_array_as_strided(array_of(x), shape.count, shape.items, strides.items, &view), &view);
}

bool manipulation_init(PyObject* module) {
#define ENTRY(name) METHOD(#name, name, METH_VARARGS, NULL)
  static PyMethodDef functions[] = {ENTRY(expand_dims),
                                    ENTRY(squeeze),
                                    ENTRY(flip),
                                    ENTRY(tile),
                                    ENTRY(move_axes),
                                    ENTRY(diagonal),
                                    ENTRY(overlaps),
                                    ENTRY(broadcast_shapes),
                                    ENTRY(join),
                                    ENTRY(roll),
                                    ENTRY(pad),
                                    ENTRY(triangle),
                                    ENTRY(diff),
                                    ENTRY(vector_norm),
                                    ENTRY(correlate),
                                    ENTRY(as_strided),
                                    {0}};
  return PyModule_AddFunctions(module, functions) == 0;
}
