// The docstrings of the .pyi stubs, in the extension.
#ifndef WARPSMITH_PYTHON_DOCSTRINGS_H
#define WARPSMITH_PYTHON_DOCSTRINGS_H

#include "core.h"

// Call it when the module has all its members.
bool docstrings_init(PyObject* module);
// That of a member of a class, with its signature first. It is empty if there is none.
const char* find_docstring(const char* owner, const char* name);
const char* without_signature(const char* docstring);

// In elementwise/functions.c. It ignores an object that is no elementwise function.
void document_function(PyObject* object, const char* text);

#endif
