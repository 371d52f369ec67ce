// Loaded programs on the CPU, from the inside.
#ifndef WS_BACKEND_CPU_CODE_H
#define WS_BACKEND_CPU_CODE_H

#include <stdatomic.h>

#include "backend/backend.h"
#include "base/elf.h"
#include "base/os/shared_object.h"
#include "base/token.h"
#include "cpu/abi.h"
#include "cpu/cuda_abi.h"

enum { WS_CPU_MAX_THREADS = 1024, WS_CPU_MAX_SHARED = 227 << 10 };
// In check mode, this much follows each shared array and each variable that starts as zero.
enum { WS_CPU_GAP = 128 << 10 };

#define WS_CPU_DYNAMIC_SHARED "ws_dynamic_shared"
// Starts the name that a line table gives a header of ours.
#define WS_CPU_HEADER_PREFIX "warpsmith-headers/"

typedef struct ws_cpu_function_t ws_cpu_function_t;

typedef struct ws_cpu_module_t {
  ws_shared_object_t* library;
  ws_text_t file;  // the library's, if it is CUDA source
  uintptr_t base;  // where that is loaded
  _Atomic(ws_cpu_function_t*) functions;
} ws_cpu_module_t;

// What a ws_function_t's handle points to.
struct ws_cpu_function_t {
  ws_cpu_entry_t entry;
  const ws_cpu_kernel_t* kernel;  // NULL for a built-in one
  const ws_cpu_module_t* module;
  ws_cpu_function_t* next;
};

// The compiler's path, and its kind. The back end finds them out.
typedef struct ws_cpu_compiler_t {
  ws_text_t path;
  bool is_clang;
  bool is_zig;  // which holds Clang and its linker
} ws_cpu_compiler_t;
extern ws_cpu_compiler_t ws_cpu_compiler;

// A variable's name in the source, without its scope. Empty if the library or the compiler made it.
ws_token_t ws_cpu_variable_name(const char* symbol);

#endif
