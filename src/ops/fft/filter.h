// The tables of Bluestein's method. roots.c includes this for each type KEPT, with a WIDE one to
// compute in.

#define POINT OWN(point_t)
typedef struct {
  WIDE real, imag;
} POINT;

static POINT OWN(root)(int64_t k, int64_t n) {
  const ws_root_t root = ws_fft_root(k, n, sizeof(KEPT) > 4);
  return (POINT){(WIDE)root.real, (WIDE)root.imag};
}

static POINT OWN(times)(POINT a, POINT b) {
  return (POINT){a.real * b.real - a.imag * b.imag, a.real * b.imag + a.imag * b.real};
}

// Root k of the whole length is the product of one from each of two short tables.
typedef struct {
  int64_t length;
  int bits;
  POINT *coarse, *fine;
  KEPT* spectrum;
} OWN(filter_t);

static POINT OWN(turn)(const OWN(filter_t) * self, POINT point, int64_t k) {
  const POINT fine = self->fine[k & ((INT64_C(1) << self->bits) - 1)];
  return OWN(times)(point, OWN(times)(self->coarse[k >> self->bits], fine));
}

// Overwrites the points, and writes their spectrum to every `step`th place from `first`.
static void OWN(transform)(const OWN(filter_t) * self, POINT* points, int64_t count, int64_t first,
                           int64_t step) {
  for (int64_t k = 0; count % 2 && k < count; k++) {
    POINT sum = points[0];
    for (int64_t i = 1; i < count; i++) {
      const POINT term = OWN(turn)(self, points[i], i * k % count * step);
      sum = (POINT){sum.real + term.real, sum.imag + term.imag};
    }
    self->spectrum[2 * (first + k * step)] = (KEPT)(sum.real / (WIDE)self->length);
    self->spectrum[2 * (first + k * step) + 1] = (KEPT)(sum.imag / (WIDE)self->length);
  }
  if (count % 2) return;
  const int64_t half = count / 2;
  for (int64_t i = 0; i < half; i++) {
    const POINT a = points[i], b = points[i + half];
    points[i] = (POINT){a.real + b.real, a.imag + b.imag};
    points[i + half] = OWN(turn)(self, (POINT){a.real - b.real, a.imag - b.imag}, i * step);
  }
  OWN(transform)(self, points, half, first, 2 * step);
  OWN(transform)(self, points + half, half, first + step, 2 * step);
}

static ws_status_t OWN(write)(int64_t points, int64_t length, KEPT* chirp, KEPT* spectrum) {
  const int bits = (ws_log2_up((uint64_t)length) + 1) / 2;
  const int64_t side = INT64_C(1) << bits;
  POINT* filter = ws_calloc((size_t)(length + 2 * side), sizeof *filter);
  if (!filter) return WS_FAIL_HOST_MEMORY();
  const OWN(filter_t) self = {length, bits, filter + length, filter + length + side, spectrum};
  for (int64_t k = 0; k < side; k++) {
    self.coarse[k] = OWN(root)(k * side % length, length);
    self.fine[k] = OWN(root)(k, length);
  }
  for (int64_t k = 0; k < points; k++) {
    const POINT root = OWN(root)(k * k % (2 * points), 2 * points);
    chirp[2 * k] = (KEPT)root.real;
    chirp[2 * k + 1] = (KEPT)root.imag;
    filter[k] = filter[k ? length - k : 0] = (POINT){root.real, -root.imag};
  }
  OWN(transform)(&self, filter, length, 0, 1);
  free(filter);
  return WS_OK;
}

#undef POINT
#undef KEPT
#undef WIDE
#undef OWN
