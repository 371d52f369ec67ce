// What the library and a CUDA kernel on the CPU know of each other. Both sides include this file,
// after abi.h.
#ifndef WS_KERNELS_CPU_CUDA_ABI_H
#define WS_KERNELS_CPU_CUDA_ABI_H

enum { WS_CPU_WARP_SIZE = 32, WS_CPU_RANGES = 8 };

// Whom a thread waits for: its block, the lanes of a mask, or whichever lanes come to that line. A
// step is the last of those before a volatile access, and orders the whole warp's accesses.
enum { WS_CPU_WAIT_BLOCK, WS_CPU_WAIT_LANES, WS_CPU_WAIT_CONVERGED, WS_CPU_WAIT_STEP };

// An exchange is an atomic that can take a lock.
enum { WS_CPU_READ, WS_CPU_WRITE, WS_CPU_ATOMIC, WS_CPU_EXCHANGE };

typedef struct ws_cpu_site_t {
  const char* ws_file;
  int ws_line;
} ws_cpu_site_t;

// What a thread learns from a wait. It holds until that thread's next one.
typedef struct ws_cpu_meeting_t {
  const unsigned long long* ws_values;  // what each lane of the warp brought
  unsigned ws_lanes;                    // those that came
  int ws_votes;                         // the threads of a block that brought other than 0
} ws_cpu_meeting_t;

// A launch from inside a kernel, which runs once that kernel's whole grid has ended.
typedef struct ws_cpu_child_t {
  ws_cpu_entry_t ws_entry;  // it has one argument, of these bytes
  const void* ws_argument;
  __SIZE_TYPE__ ws_size;
  const char* ws_name;
  unsigned ws_grid[3], ws_block[3];
  __SIZE_TYPE__ ws_shared;
  int ws_is_tail;  // it follows the grid's other launches, and theirs
} ws_cpu_child_t;

// One worker's share of a launch. A kernel's ws_cpu_entry_t takes this.
typedef struct ws_cpu_run_t ws_cpu_run_t;
struct ws_cpu_run_t {
  ws_cpu_launch_t ws_launch;
  unsigned ws_tail[3];  // the threads that run along each axis, in the last block along it
  int ws_is_silent;     // printf prints nothing

  // The kernel sets these.
  __INT64_TYPE__ ws_block_number;
  const void* ws_call;
  void (*ws_run_thread)(const void* ws_call, unsigned ws_x, unsigned ws_y, unsigned ws_z);
  char* ws_shared;  // where this worker has ws_dynamic_shared

  // The library's services. A thread is given by its number in the block, with x fastest.
  // After a block's first wait, the library runs that block's later threads.
  const ws_cpu_meeting_t* (*ws_wait)(ws_cpu_run_t* ws_run, unsigned ws_thread, int ws_whom,
                                     unsigned ws_mask, unsigned long long ws_value,
                                     ws_cpu_site_t ws_site);
  // The thread that waited first has ended, or none has begun. Returns when all have ended.
  void (*ws_finish)(ws_cpu_run_t* ws_run);
  // Does not return.
  void (*ws_fail)(ws_cpu_run_t* ws_run, unsigned ws_thread, ws_cpu_site_t ws_site,
                  const char* ws_what);
  // These give four channels of 32 bits: floats, or integers if the texture reads as those.
  void (*ws_sample)(unsigned long long ws_texture, int ws_ndim, float ws_x, float ws_y, float ws_z,
                    unsigned* ws_channels);
  void (*ws_fetch)(unsigned long long ws_texture, int ws_index, unsigned* ws_channels);
  // Gives 0, or CUDA's code for the error.
  int (*ws_spawn)(ws_cpu_run_t* ws_run, const ws_cpu_child_t* ws_child);
  // For check mode. `ws_code` is the return address of the call that reports the access.
  void (*ws_access)(ws_cpu_run_t* ws_run, unsigned ws_thread, const void* ws_address,
                    __SIZE_TYPE__ ws_size, int ws_how, const void* ws_code);
  void (*ws_misaligned)(ws_cpu_run_t* ws_run, unsigned ws_thread, const void* ws_address,
                        __SIZE_TYPE__ ws_alignment, const void* ws_code);
  // These work where the instrumentation does not see it.
  int (*ws_exchange)(void* ws_address, void* ws_expected, const void* ws_value,
                     __SIZE_TYPE__ ws_size);
  void* (*ws_move)(void* ws_to, const void* ws_from, __SIZE_TYPE__ ws_size);
  void* (*ws_set)(void* ws_to, int ws_byte, __SIZE_TYPE__ ws_size);
};

// Memory that any thread may use. A checked program has WS_CPU_RANGES of these, in ws_ranges,
// and asks the library only about other addresses.
typedef struct ws_cpu_range_t {
  __UINTPTR_TYPE__ ws_start, ws_end;
} ws_cpu_range_t;

// A module exports one for each kernel.
typedef struct ws_cpu_kernel_t {
  ws_cpu_entry_t ws_entry;
  const char* ws_name;
  const unsigned long long* ws_signature;  // the length of a list of codes, then the list
} ws_cpu_kernel_t;

#endif
