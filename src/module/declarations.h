// Finding kernels' declarations in CUDA source. This reads the text as it stands, without the
// preprocessor, so what it finds is a guess. Types come from the compiler.
#ifndef WS_MODULE_DECLARATIONS_H
#define WS_MODULE_DECLARATIONS_H

#include "base/string_list.h"
#include "base/token.h"

// Adds each kernel's name, once, to one of the lists.
void ws_declarations_list(const char* source, ws_strings_t* plain, ws_strings_t* templates);

// Adds the type and then the name of each parameter, as written. `kernel` may be qualified, or a
// template's instance.
void ws_declarations_parameters(const char* source, const char* kernel, ws_strings_t* parameters);

// "blur" for "filters::blur<float>".
ws_token_t ws_declarations_base_name(const char* kernel);

// Appends its parameter list on one line, with the parentheses.
void ws_declarations_parameter_list(const char* source, const char* kernel, ws_text_t* text);

// How many declarations of a kernel of that name there are.
int ws_declarations_count(const char* source, const char* kernel);

// The threads that its __launch_bounds__ allows, if that is a number or a macro for one; else 0.
long ws_declarations_thread_bound(const char* source, const char* kernel);

#endif
