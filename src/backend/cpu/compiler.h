// Compiling kernels for the CPU with the system's C++ compiler.
#ifndef WS_BACKEND_CPU_COMPILER_H
#define WS_BACKEND_CPU_COMPILER_H

#include "backend/backend.h"

#define WS_CPU_COMPILER_REMEDY \
  "Install a C++ compiler (Debian: g++), or name one with WARPSMITH_CXX."

// Appends the compiler's path, if there is one, and logs what was tried.
bool ws_cpu_compiler_find(ws_text_t* path, ws_text_t* log);

ws_status_t ws_cpu_compiler_identify(const char* compiler, ws_text_t* identity);

// Makes a shared library. Each kernel's symbol is a ws_cpu_entry_t.
ws_status_t ws_cpu_compile(const char* compiler, const ws_source_t* source, ws_image_t* image,
                           void** out_module);

#endif
