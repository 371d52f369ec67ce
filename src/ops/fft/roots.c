#include "ops/fft/roots.h"

#include <math.h>

#include "base/integer.h"
#include "base/memory.h"

static const long double quarter_turn = 1.57079632679489661923132169163975144L;

ws_root_t ws_fft_root(int64_t k, int64_t n, bool is_fine) {
  // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): a plan has at least one point
  const int64_t quarters = (8 * k + n) / (2 * n);
  const long double angle = quarter_turn * (long double)(4 * k - quarters * n) / (long double)n;
  const long double cosine = is_fine ? cosl(angle) : cos((double)angle);
  const long double sine = is_fine ? sinl(angle) : sin((double)angle);
  const long double cycle[] = {cosine, -sine, -cosine, sine};
  return (ws_root_t){cycle[quarters % 4], cycle[(quarters + 1) % 4]};
}

#define KEPT float
#define WIDE double
#define OWN(name) name##_for_floats
#include "ops/fft/filter.h"

#define KEPT double
#define WIDE long double
#define OWN(name) name##_for_doubles
#include "ops/fft/filter.h"

ws_status_t ws_fft_write_bluestein(int64_t points, int64_t length, bool is_double, void* chirp,
                                   void* filter) {
  return is_double ? write_for_doubles(points, length, chirp, filter)
                   : write_for_floats(points, length, chirp, filter);
}
