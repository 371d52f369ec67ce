// Plans of Fourier transforms: their passes, their tables on the device, and the cache of them.
#ifndef WS_OPS_FFT_PLAN_H
#define WS_OPS_FFT_PLAN_H

#include "ops/fft/factors.h"
#include "runtime/memory/operand.h"

// The radices for which the host's kernel has a case, as bits.
enum { WS_FFT_HOST_RADICES = 1 << 2 | 1 << 3 | 1 << 4 | 1 << 5 | 1 << 7 | 1 << 8 };

// It has no padding.
typedef struct ws_fft_key_t {
  ws_device_t* device;
  const ws_dtype_t* dtype;  // complex
  int64_t points;
  int32_t is_across;  // neighbours in memory are of different signals
  int32_t is_halved;  // the points are the pairs of a real signal
  int64_t signals;    // for a vendor's plan, and else 0
} ws_fft_key_t;

typedef struct ws_fft_pass_t {
  int32_t length;
  int32_t team;                             // how many threads a line had best have
  int32_t places;                           // that a line takes in a block's memory
  uint32_t roots;                           // where its stages' tables start
  uint8_t radices[WS_FFT_MAX_FACTORS + 1];  // then 0
} ws_fft_pass_t;

typedef struct ws_fft_plan_t {
  ws_fft_key_t key;
  int64_t length;  // what the passes multiply to: more than the points, for Bluestein's method
  int pass_count;
  ws_fft_pass_t passes[WS_FFT_MAX_FACTORS];
  ws_buffer_t* tables;
  // Where each table starts, in elements. See kernels/fft/job.h.
  uint32_t coarse, fine, halves, chirp, filter;
  int fine_bits;
  int64_t room;  // the bytes that each run of a vendor's plan works in
} ws_fft_plan_t;

// Whether one pass can take a smooth length.
bool ws_fft_fits_block(const ws_fft_key_t* key, int64_t length);

// Finds it in the cache, or makes it. The caller releases the tables.
WS_MUST_CHECK ws_status_t ws_fft_plan_find(const ws_fft_key_t* key, ws_fft_plan_t* out_plan);

// Copies out a cached plan, whose tables the caller releases. False if there is none.
bool ws_fft_cache_find(const ws_fft_key_t* key, ws_fft_plan_t* out_plan);
void ws_fft_cache_add(const ws_fft_plan_t* plan);
// Drops the plans of a device, or all of them if it is NULL.
void ws_fft_cache_clear(const ws_device_t* device);

#endif
