// Compiling kernels for the CPU with the system's C++ compiler, or with Zig's.
#ifndef WS_BACKEND_CPU_COMPILER_H
#define WS_BACKEND_CPU_COMPILER_H

#include "backend/cpu/code.h"
#include "base/os/platform.h"

#define WS_CPU_ZIG_REMEDY \
  "Run 'pip install \"warpsmith[cpu]\"', or put Zig on PATH, or name it with WARPSMITH_CXX."
#define WS_CPU_COMPILER_REMEDY                                                                     \
  WS_PER_SYSTEM(                                                                                   \
      "Install a C++ compiler (Debian: g++) or run \"pip install 'warpsmith[cpu]'\", or name one " \
      "with WARPSMITH_CXX.",                                                                       \
      WS_CPU_ZIG_REMEDY, WS_CPU_ZIG_REMEDY)

// Appends the compiler's path, if there is one, and logs what was tried.
bool ws_cpu_compiler_find(ws_text_t* path, ws_text_t* log);

// Also sets is_clang and is_zig.
ws_status_t ws_cpu_compiler_identify(ws_cpu_compiler_t* compiler, ws_text_t* identity);

// Makes a shared library. A built-in kernel's symbol is a ws_cpu_entry_t. CUDA source has a
// ws_cpu_kernel_t for each of source->kernels, named ws_kernel_0 and so on.
ws_status_t ws_cpu_compile(const ws_cpu_compiler_t* compiler, const ws_source_t* source,
                           ws_text_t* binary);

#endif
