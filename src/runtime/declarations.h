// Finding kernels' declarations in CUDA source. This reads the text as it stands, without the
// preprocessor, so what it finds is a guess. Types come from the compiler.
#ifndef WS_RUNTIME_DECLARATIONS_H
#define WS_RUNTIME_DECLARATIONS_H

#include "base/string_list.h"

// Adds each kernel's name, once, to one of the lists.
void ws_declarations_list(const char* source, ws_strings_t* plain, ws_strings_t* templates);

// Adds the type and then the name of each parameter, as written. `kernel` may be qualified, or a
// template's instance.
void ws_declarations_parameters(const char* source, const char* kernel, ws_strings_t* parameters);

// Whether the source declares a __device__ variable that is not constant.
bool ws_declarations_have_variable(const char* source);

#endif
