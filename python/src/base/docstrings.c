// Gives the extension's functions and types the docstrings and signatures of the .pyi stubs.
// cmake/docstrings.py makes the table. An entry of a method table with a stub needs no text.
#include "base/docstrings.h"

static const struct {
  const char *owner, *name, *text;  // `owner` is a class, or "" for the module
} docstrings[] = {
#include "docstrings.inc"
};

enum { COUNT = sizeof docstrings / sizeof *docstrings };

const char* find_docstring(const char* owner, const char* name) {
  for (size_t i = 0; i < COUNT; i++)
    if (strcmp(docstrings[i].name, name) == 0 && strcmp(docstrings[i].owner, owner) == 0)
      return docstrings[i].text;
  return "";
}

const char* without_signature(const char* docstring) {
  static const char end[] = ")\n--\n\n";
  const char* found = strstr(docstring, end);
  return found ? found + strlen(end) : docstring;
}

static bool document_type(PyTypeObject* type, const char* text) {
  type->tp_doc = text;
  if (PyDict_GetItemString(type->tp_dict, "__doc__") != Py_None) return true;  // it is a property
  PyObject* doc = PyUnicode_FromString(without_signature(text));
  const bool is_set = doc && PyDict_SetItemString(type->tp_dict, "__doc__", doc) == 0;
  Py_XDECREF(doc);
  PyType_Modified(type);
  return is_set;
}

static bool document(PyObject* object, const char* text) {
  if (PyType_Check(object)) return document_type((PyTypeObject*)object, text);
  if (PyCFunction_Check(object))
    ((PyCFunctionObject*)object)->m_ml->ml_doc = text;
  else if (Py_IS_TYPE(object, &PyMethodDescr_Type) || Py_IS_TYPE(object, &PyClassMethodDescr_Type))
    ((PyMethodDescrObject*)object)->d_method->ml_doc = text;
  else if (Py_IS_TYPE(object, &PyGetSetDescr_Type))
    ((PyGetSetDescrObject*)object)->d_getset->doc = text;
  else
    document_function(object, text);
  return true;
}

// For the members that the package adds to a type.
static PyObject* docstring(PyObject* module, PyObject* arguments) {
  const char *owner, *name;
  return PyArg_ParseTuple(arguments, "ss", &owner, &name)
             ? PyUnicode_FromString(find_docstring(owner, name))
             : NULL;
}

bool docstrings_init(PyObject* module) {
  static PyMethodDef functions[] = {METHOD("docstring", docstring, METH_VARARGS, NULL), {0}};
  PyObject* names = PyModule_GetDict(module);
  for (size_t i = 0; i < COUNT; i++) {
    PyTypeObject* owner = (PyTypeObject*)PyDict_GetItemString(names, docstrings[i].owner);
    PyObject* object = PyDict_GetItemString(owner ? owner->tp_dict : names, docstrings[i].name);
    if (object && !document(object, docstrings[i].text)) return false;
  }
  return PyModule_AddFunctions(module, functions) == 0;
}
