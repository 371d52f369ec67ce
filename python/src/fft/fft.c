#include "fft/fft.h"

static PyObject* fft_axis(PyObject* module, PyObject* arguments) {
  PyObject* array;
  long long axis, length;
  int kind, is_inverse, norm;
  if (!PyArg_ParseTuple(arguments, "O!LLipi:fft_axis", &array_type, &array, &axis, &length, &kind,
                        &is_inverse, &norm))
    return NULL;
  const ws_fft_desc_t desc =
      WS_DESC(ws_fft_desc_t, .kind = (ws_fft_kind_t)kind, .norm = (ws_fft_norm_t)norm,
              .length = length, .is_inverse = is_inverse);
  ws_array_t* result;
  return made_array(ws_fft(array_of(array), axis, &desc, &result), &result);
}

static PyObject* fft_clear_plans(PyObject* module, PyObject* given) {
  ws_device_t* device = NULL;
  if (!parse_device(given, &device)) return NULL;
  ws_fft_clear_plans(device);
  Py_RETURN_NONE;
}

bool fft_init(PyObject* module) {
  static PyMethodDef functions[] = {
      METHOD("fft_axis", fft_axis, METH_VARARGS,
             "fft_axis(array, axis, length, kind, is_inverse, norm, /)\n--\n\nSee ws_fft."),
      METHOD("fft_clear_plans", fft_clear_plans, METH_O,
             "fft_clear_plans(device, /)\n--\n\nSee ws_fft_clear_plans."),
      {0}};
  return PyModule_AddFunctions(module, functions) == 0;
}
