// Plans of Fourier transforms: their passes, their tables on the device, and the cache of them.
#ifndef WS_OPS_FFT_PLAN_H
#define WS_OPS_FFT_PLAN_H

#include "ops/fft/factors.h"
#include "runtime/memory/operand.h"

// It has no padding.
typedef struct ws_fft_key_t {
  ws_device_t* device;
  const ws_dtype_t* dtype;  // complex
  int64_t points;
  int32_t is_across;  // neighbours in memory are of different signals
  int32_t is_halved;  // the points are the pairs of a real signal
} ws_fft_key_t;

typedef struct ws_fft_plan_t {
  ws_fft_key_t key;
  int64_t length;  // what the passes multiply to: more than the points, for Bluestein's method
  ws_fft_factors_t passes;
  ws_buffer_t* tables;
  // Where each table starts, in elements. See kernels/fft/pass.h.
  int64_t roots[WS_FFT_MAX_FACTORS], coarse, fine, halves, chirp, filter;
  int fine_bits;
} ws_fft_plan_t;

// The most points that one pass can have.
int ws_fft_capacity(const ws_device_t* device, const ws_dtype_t* dtype);

// The passes for a smooth length.
ws_fft_factors_t ws_fft_plan_passes(const ws_fft_key_t* key, int64_t length);

static inline ws_fft_factors_t ws_fft_stages(const ws_device_t* device, int length) {
  return ws_fft_radices(length, device->backend->is_host ? 3 : 4);
}

// Makes all but the spectrum of Bluestein's filter, whose place holds the filter itself. The caller
// releases the tables.
WS_MUST_CHECK ws_status_t ws_fft_plan_create(const ws_fft_key_t* key, ws_fft_plan_t* out_plan);

// Copies out a cached plan, whose tables the caller releases. False if there is none.
bool ws_fft_cache_find(const ws_fft_key_t* key, ws_fft_plan_t* out_plan);
void ws_fft_cache_add(const ws_fft_plan_t* plan);
// Drops the plans of a device, or all of them if it is NULL.
void ws_fft_cache_clear(const ws_device_t* device);

#endif
