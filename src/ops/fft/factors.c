#include "ops/fft/factors.h"

#include <math.h>

bool ws_fft_is_smooth(int64_t length) {
  for (int factor = 2; factor <= WS_FFT_MAX_RADIX; factor++)
    while (length % factor == 0) length /= factor;
  return length == 1;
}

// Few odd factors keep the stages few, and the kernels few among all lengths.
int64_t ws_fft_padded_length(int64_t length) {
  int64_t best = INT64_MAX;
  for (int odd = 1; odd <= 5; odd += 2) {
    int64_t padded = odd;
    while (padded < 2 * length - 1) padded *= 2;
    if (padded < best) best = padded;
  }
  return best;
}

ws_fft_factors_t ws_fft_passes(int64_t length, int most) {
  ws_fft_factors_t passes = {0};
  while (length > most) {
    const double count = ceil(log((double)length) / log(most) - 1e-9);
    const double even = pow((double)length, 1 / count) - 1e-6;
    // The least divisor that is no less than an even share, or else the greatest.
    int chosen = 1;
    for (int divisor = 2; divisor <= most && chosen < even; divisor++)
      if (length % divisor == 0) chosen = divisor;
    passes.items[passes.count++] = chosen;
    length /= chosen;
  }
  if (length > 1 || !passes.count) passes.items[passes.count++] = (int)length;
  return passes;
}

ws_fft_factors_t ws_fft_radices(int length, int most_bits) {
  ws_fft_factors_t radices = {0};
  int bits = 0;
  for (; length % 2 == 0; length /= 2) bits++;
  int stages = (bits + most_bits - 1) / most_bits;
  // With one stage, a line would have one thread, whose neighbours read far from it.
  if (length == 1 && stages == 1 && bits > 2) stages = 2;
  for (; stages; stages--) {
    const int share = (bits + stages - 1) / stages;
    radices.items[radices.count++] = 1 << share;
    bits -= share;
  }
  for (int prime = WS_FFT_MAX_RADIX; prime > 2; prime -= 2) {
    const bool is_prime = prime <= 5 || (prime % 3 && prime % 5);
    for (; is_prime && length % prime == 0; length /= prime) radices.items[radices.count++] = prime;
  }
  if (!radices.count) radices.items[radices.count++] = 1;
  return radices;
}
