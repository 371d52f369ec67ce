// How a block holds lines: their stages, their threads and their memory.
#ifndef WS_OPS_FFT_BLOCK_H
#define WS_OPS_FFT_BLOCK_H

#include "ops/fft/plan.h"

enum { WS_FFT_SECTOR_BYTES = 32 };  // the least that a GPU's memory moves

// The most points that a pass can have, at least 64. Lines that lie across memory must be shorter,
// since a block needs several to use all that it fetches.
int ws_fft_longest_line(const ws_device_t* device, const ws_dtype_t* dtype, bool is_across);

// Sets all but its `roots`.
ws_fft_pass_t ws_fft_design_pass(const ws_device_t* device, const ws_dtype_t* dtype, int length);

// The spare places between a stage and the next: see ws_scatter in kernels/fft/stages.cl.
typedef struct ws_fft_padding_t {
  int period, pad;
} ws_fft_padding_t;

ws_fft_padding_t ws_fft_padding(const ws_dtype_t* dtype, int length, int done, int radix, int next);

typedef struct ws_fft_block_t {
  int32_t lines, team, pitch;
} ws_fft_block_t;

// What a kernel's blocks are to share.
typedef struct ws_fft_lines_t {
  int64_t count;
  int team, places;   // the greatest of its passes
  int element_bytes;  // of what it reads
  bool is_across;
  bool is_chain;  // it does several transforms, none of them by Bluestein's method
} ws_fft_lines_t;

ws_fft_block_t ws_fft_design_block(const ws_device_t* device, const ws_dtype_t* dtype,
                                   const ws_fft_lines_t* lines);

#endif
