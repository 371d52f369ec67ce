// Clang checks the alignment of a number that is read or written, but not that of a vector or a
// struct that is copied whole. Its intermediate code says what each copy needs.
#ifndef WS_BACKEND_CPU_COPIES_H
#define WS_BACKEND_CPU_COPIES_H

#include "base/text.h"

// Appends LLVM's text, with a call of ws_check_alignment for both sides of each copy.
void ws_cpu_check_copies(const char* code, ws_text_t* checked);

#endif
