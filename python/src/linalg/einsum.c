// What warpsmith.einsum and einsum_path are built on.
#include "linalg/factors.h"

typedef struct call_t {
  const char* subscripts;
  PyObject* operands;
  size_t count;
  ws_array_t* arrays[WS_EINSUM_MAX_OPERANDS];
  ws_einsum_desc_t desc;
} call_t;

// The path is None, or the bytes of the descriptor's. The library refuses too many operands unread.
static bool parse_call(PyObject* arguments, call_t* call) {
  const char* path;
  Py_ssize_t path_bytes;
  if (!PyArg_ParseTuple(arguments, "sO!z#", &call->subscripts, &PyTuple_Type, &call->operands,
                        &path, &path_bytes))
    return false;
  call->desc = WS_DESC(ws_einsum_desc_t, .path_length = (size_t)path_bytes / sizeof(int64_t),
                       .path = (const void*)path);
  call->count = (size_t)PyTuple_GET_SIZE(call->operands);
  for (size_t i = 0; i < call->count && i < WS_EINSUM_MAX_OPERANDS; i++)
    if (!parse_array(PyTuple_GET_ITEM(call->operands, i), &call->arrays[i])) return false;
  return true;
}

static PyObject* linalg_einsum(PyObject* module, PyObject* arguments) {
  call_t call;
  ws_array_t* result;
  if (!parse_call(arguments, &call) ||
      !ok(ws_einsum(call.subscripts, call.count, call.arrays, &call.desc, &result)))
    return NULL;
  return ws_array_overlaps(result, call.arrays[0])
             ? made_view(PyTuple_GET_ITEM(call.operands, 0), WS_OK, &result)
             : from_array(result);
}

static PyObject* linalg_einsum_path(PyObject* module, PyObject* arguments) {
  call_t call;
  int64_t pairs[2 * WS_EINSUM_MAX_OPERANDS];
  char* description;
  if (!parse_call(arguments, &call) || !ok(ws_einsum_path(call.subscripts, call.count, call.arrays,
                                                          &call.desc, pairs, &description)))
    return NULL;
  PyObject* result =
      Py_BuildValue("Ns", from_integers(2 * (int)call.count - 2, pairs), description);
  ws_string_free(description);
  return result;
}

bool einsum_init(PyObject* module) {
  static PyMethodDef functions[] = {
      METHOD("linalg_einsum", linalg_einsum, METH_VARARGS,
             "linalg_einsum(subscripts, operands, path, /)\n--\n\nThe result of ws_einsum."),
      METHOD("linalg_einsum_path", linalg_einsum_path, METH_VARARGS,
             "linalg_einsum_path(subscripts, operands, path, /)\n--\n\nThe results of "
             "ws_einsum_path."),
      {0}};
  return PyModule_AddFunctions(module, functions) == 0;
}
