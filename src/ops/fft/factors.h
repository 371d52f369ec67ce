// How a transform's length is divided into passes, and a pass's into stages.
#ifndef WS_OPS_FFT_FACTORS_H
#define WS_OPS_FFT_FACTORS_H

#include <stdbool.h>
#include <stdint.h>

enum { WS_FFT_MAX_RADIX = 47, WS_FFT_MAX_FACTORS = 11 };

typedef struct ws_fft_factors_t {
  int count;
  int items[WS_FFT_MAX_FACTORS];
} ws_fft_factors_t;

// Whether no prime factor is above WS_FFT_MAX_RADIX.
bool ws_fft_is_smooth(int64_t length);
// The length at which Bluestein's method convolves a signal of `length` points: a power of two,
// times 1, 3 or 5.
int64_t ws_fft_padded_length(int64_t length);
// Few and even passes of at most `most` points, which is at least 64. The length is smooth.
ws_fft_factors_t ws_fft_passes(int64_t length, int most);
// Few and even radices, the greatest first. Each is a prime, or has its bit set in `composites`.
ws_fft_factors_t ws_fft_radices(int length, uint64_t composites);

#endif
