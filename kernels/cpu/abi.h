// How the library calls a kernel that was compiled for the CPU. Both sides include this file.
#ifndef WS_KERNELS_CPU_ABI_H
#define WS_KERNELS_CPU_ABI_H

// The members are named so that no macro in a user's source changes them.
typedef struct ws_cpu_launch_t {
  void** ws_arguments;  // each points to an argument's bytes
  unsigned ws_grid[3], ws_block[3];
} ws_cpu_launch_t;

// Runs blocks first to last - 1 of a ws_cpu_launch_t. Blocks are numbered with x fastest.
typedef void (*ws_cpu_entry_t)(void* launch, __INT64_TYPE__ first, __INT64_TYPE__ last);

#endif
