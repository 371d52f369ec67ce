// On the host, a kernel takes WS_LINES lines at a time, one in each lane of a vector. They have any
// length up to WS_PITCH, and go back and forth between two arrays.

// Points k and radix - k share their cosines and their sines.
WS_FUNCTION void ws_odd_butterfly(ws_value_t* v, int radix, const ws_point_t* roots) {
  ws_value_t sums[WS_MAX_RADIX / 2 + 1], differences[WS_MAX_RADIX / 2 + 1];
  const ws_value_t first = v[0];
  for (int j = 1; j <= radix / 2; j++) {
    sums[j] = ws_plus(v[j], v[radix - j]);
    differences[j] = ws_quarter(ws_minus(v[radix - j], v[j]));
    v[0] = ws_plus(v[0], sums[j]);
  }
  for (int k = 1; k <= radix / 2; k++) {
    ws_value_t even = first, odd = {};
    for (int j = 1, turn = k; j <= radix / 2; j++, turn += turn + k < radix ? k : k - radix) {
      even = ws_plus_scaled(even, sums[j], roots[turn].real);
      odd = ws_plus_scaled(odd, differences[j], roots[turn].imag);
    }
    v[k] = ws_plus(even, odd);
    v[radix - k] = ws_minus(even, odd);
  }
}

// A stage's table starts with the roots of its radix.
template <class Butterfly>
WS_FUNCTION void ws_stage(const ws_value_t* __restrict from, ws_value_t* __restrict to, int length,
                          const int radix, int done, const ws_point_t* roots, Butterfly butterfly) {
  const int count = length / radix;
  for (int group = 0; group < count; group += done)
    for (int within = 0; within < done; within++) {
      ws_value_t v[WS_MAX_RADIX];
      for (int i = 0; i < radix; i++) v[i] = from[group + within + i * count];
      if (within) ws_turn(v, 1, radix, done, within, roots + radix);
      butterfly(v);
      for (int i = 0; i < radix; i++) to[group * radix + within + i * done] = v[i];
    }
}

// Returns the array that has the result.
static __attribute__((noinline)) ws_value_t* ws_stages(const ws_leg_t* leg, const ws_point_t* roots,
                                                       ws_value_t* from, ws_value_t* to) {
  for (int stage = 0, done = 1; leg->radices[stage]; stage++) {
    const int radix = leg->radices[stage];
#define WS_CASE(n)                                                                      \
  case n:                                                                               \
    ws_stage(                                                                           \
        from, to, leg->length, n, done, roots,                                          \
        [](ws_value_t * v) __attribute__((always_inline)) { ws_butterfly_##n(v, 1); }); \
    break;
    switch (radix) {
      WS_RADICES(WS_CASE)
      default:
        ws_stage(from, to, leg->length, radix, done, roots,
                 [=](ws_value_t* v) { ws_odd_butterfly(v, radix, roots); });
    }
    roots += radix + (radix - 1) * done;
    done *= radix;
    ws_value_t* const filled = to;
    to = from, from = filled;
  }
  return from;
}

// Short runs of each line in turn suit the cache, and their elementwise work can be vectorised.
enum { WS_RUN = 32 };

WS_FUNCTION void ws_set_lane(ws_value_t* value, int lane, ws_point_t point) {
  ((WS_R*)&value->real)[lane] = point.real;
  ((WS_R*)&value->imag)[lane] = point.imag;
}

// ws_mix, for each of the points from 0 to `length` with its opposite.
WS_FUNCTION void ws_mix_all(ws_value_t* points, int length, const ws_point_t* roots,
                            const WS_R sign) {
  for (int i = 0; 2 * i <= length; i++) {
    const ws_value_t pair[] = {points[i], points[length - i]};
    for (int side = 0; side < 2; side++) {
      const int at = side ? length - i : i;
      const ws_value_t a = pair[side], b = {pair[!side].real, -pair[!side].imag};
      const ws_value_t turned = ws_turned(ws_minus(a, b), roots[at].real, roots[at].imag);
      points[at] = ws_plus_scaled(ws_plus(a, b), ws_quarter(turned), -sign);
    }
  }
}

WS_FUNCTION ws_value_t ws_product(ws_value_t a, ws_value_t b) {
  return {a.real * b.real - a.imag * b.imag, a.real * b.imag + a.imag * b.real};
}

// Turns lines that follow other passes. A point's root is the product of one for its run and one
// for its place there.
static void ws_turn_lines(const ws_job_t* job, const ws_line_t* lines, int lanes,
                          ws_value_t* points) {
  const int length = job->legs[0].length;
  const auto roots = [=](int i) {
    ws_value_t value = {};
    for (int lane = 0; lane < lanes; lane++)
      ws_set_lane(&value, lane, ws_root(job, &lines[lane], i));
    return value;
  };
  ws_value_t near[WS_RUN];
  for (int i = 0; i < WS_RUN && i < length; i++) near[i] = roots(i);
  for (int start = 0; start < length; start += WS_RUN) {
    const ws_value_t far = roots(start);
    for (int i = 0; i < WS_RUN && start + i < length; i++)
      points[start + i] = ws_product(points[start + i], ws_product(far, near[i]));
  }
}
