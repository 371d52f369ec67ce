// Reading declarations in PTX.
#ifndef WS_BACKEND_CUDA_PTX_H
#define WS_BACKEND_CUDA_PTX_H

#include "base/text.h"

// Appends the lines of an image's table for the variables that it defines and may use.
void ws_ptx_list_variables(const char* ptx, ws_text_t* table);

// Whether a kernel's parameter, counted from 0, is declared as floating-point.
bool ws_ptx_parameter_is_float(const char* ptx, const char* symbol, size_t index);

#endif
