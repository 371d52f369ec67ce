// Kernels that launch kernels, on the CPU.
#ifndef WS_BACKEND_CPU_CHILDREN_H
#define WS_BACKEND_CPU_CHILDREN_H

#include "backend/cpu/code.h"

// Appends CUDA source, with each launch as a call of ws_child (kernels/cpu/cuda_children.h).
void ws_cpu_rewrite_launches(const char* source, ws_text_t* text);

// The launches that a grid has made, the latest first.
typedef struct ws_cpu_pending_t ws_cpu_pending_t;

// See ws_spawn in kernels/cpu/cuda_abi.h.
int ws_cpu_spawn(ws_cpu_run_t* run, const ws_cpu_child_t* child);

// Runs a kernel, and then all that it and its descendants launch.
ws_status_t ws_cpu_run_family(const ws_cpu_function_t* function, const ws_geometry_t* geometry,
                              ws_raw_arguments_t arguments);

#endif
