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

static bool is_prime(int number) {
  for (int factor = 2; factor * factor <= number; factor++)
    if (number % factor == 0) return false;
  return true;
}

// Appends at most `stages` radices up to `most`, and of those that serve, the least first one.
static bool divide(int length, uint64_t composites, int stages, int most,
                   ws_fft_factors_t* radices) {
  if (length == 1) return true;
  for (int radix = 2; radix <= most && stages; radix++) {
    if (length % radix || !(composites >> radix & 1 || is_prime(radix))) continue;
    radices->items[radices->count++] = radix;
    if (divide(length / radix, composites, stages - 1, radix, radices)) return true;
    radices->count--;
  }
  return false;
}

ws_fft_factors_t ws_fft_radices(int length, uint64_t composites) {
  ws_fft_factors_t radices = {0};
  for (int stages = 1; !divide(length, composites, stages, WS_FFT_MAX_RADIX, &radices);) stages++;
  if (!radices.count) radices.items[radices.count++] = 1;
  return radices;
}
