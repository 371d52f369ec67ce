// Roots of unity on the host, and the spectrum of Bluestein's filter.
#ifndef WS_OPS_FFT_ROOTS_H
#define WS_OPS_FFT_ROOTS_H

#include "base/error.h"

typedef struct ws_root_t {
  long double real, imag;
} ws_root_t;

// exp(-2 pi i k / n), for k from 0 below n. Quarter turns are exact. Unless it `is_fine`, it has
// only the precision of a double.
ws_root_t ws_fft_root(int64_t k, int64_t n, bool is_fine);

// Writes the two tables of Bluestein's method, as pairs of doubles or floats. The chirp is
// exp(-pi i k^2 / points). The filter is its conjugate for k on both sides of zero, transformed at
// `length` and divided by that. It is computed in more precision than it is kept in, so that the
// method has the error of two transforms and not of three.
WS_MUST_CHECK ws_status_t ws_fft_write_bluestein(int64_t points, int64_t length, bool is_double,
                                                 void* chirp, void* filter);

#endif
