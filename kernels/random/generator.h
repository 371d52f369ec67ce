// The Philox4x32-10 generator, and distributions drawn from it. Built-in kernels use this file, and
// so does any user's kernel or snippet that names one of its functions. It stands alone in CUDA, in
// OpenCL C and on the CPU. Names that start with ws_draw_ or WS_DRAW_ are private.
#ifndef WS_DRAW_FUNCTION

#if defined(__OPENCL_VERSION__)
#define WS_DRAW_FUNCTION static inline __attribute__((always_inline))
#define WS_DRAW_CAST(type, value) as_##type(value)
#define as_ws_draw_i64 as_long
#define WS_DRAW_HIGH_HALF(a, b) mul_hi(a, b)
typedef long ws_draw_i64;
typedef ulong ws_draw_u64;
#elif defined(WS_KERNELS_CPU_ABI_H)
#define WS_DRAW_FUNCTION static inline __attribute__((always_inline))
#define WS_DRAW_HIGH_HALF(a, b) (ws_draw_u64)((unsigned __int128)(a) * (b) >> 64)
#define WS_DRAW_CAST(type, value) ws_bit_cast<type>(value)
typedef __INT64_TYPE__ ws_draw_i64;
typedef __UINT64_TYPE__ ws_draw_u64;
#else
#define WS_DRAW_FUNCTION static __device__ __forceinline__
#define WS_DRAW_HIGH_HALF(a, b) __umul64hi(a, b)
#define WS_DRAW_CAST(type, value) ws_draw_as_##type(value)
#define ws_draw_as_int __float_as_int
#define ws_draw_as_float __int_as_float
#define ws_draw_as_ws_draw_i64 __double_as_longlong
#define ws_draw_as_double __longlong_as_double
typedef long long ws_draw_i64;
typedef unsigned long long ws_draw_u64;
#endif

#if !defined(__OPENCL_VERSION__) || defined(cl_khr_fp64)
#ifdef __OPENCL_VERSION__
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#define WS_DRAW_HAS_DOUBLE
#endif

// ---- Bits ----

typedef struct {
  unsigned x, y, z, w;
} ws_philox_t;

#define WS_DRAW_FIRST_FACTOR 0xD2511F53u
#define WS_DRAW_SECOND_FACTOR 0xCD9E8D57u
#define WS_DRAW_FIRST_KEY(key, round) ((unsigned)(key) + (round)*0x9E3779B9u)
#define WS_DRAW_SECOND_KEY(key, round) ((unsigned)((key) >> 32) + (round)*0xBB67AE85u)

WS_DRAW_FUNCTION ws_philox_t ws_draw_round(ws_philox_t in, ws_draw_u64 key, unsigned number) {
  const ws_draw_u64 first = (ws_draw_u64)in.x * WS_DRAW_FIRST_FACTOR;
  const ws_draw_u64 second = (ws_draw_u64)in.z * WS_DRAW_SECOND_FACTOR;
  const ws_philox_t out = {
      (unsigned)(second >> 32) ^ in.y ^ WS_DRAW_FIRST_KEY(key, number), (unsigned)second,
      (unsigned)(first >> 32) ^ in.w ^ WS_DRAW_SECOND_KEY(key, number), (unsigned)first};
  return out;
}

// The 128 bits that belong to a counter. The key's low half is Philox's first key word.
WS_DRAW_FUNCTION ws_philox_t ws_philox(ws_philox_t counter, ws_draw_u64 key) {
  counter = ws_draw_round(ws_draw_round(counter, key, 0), key, 1);
  counter = ws_draw_round(ws_draw_round(counter, key, 2), key, 3);
  counter = ws_draw_round(ws_draw_round(counter, key, 4), key, 5);
  counter = ws_draw_round(ws_draw_round(counter, key, 6), key, 7);
  return ws_draw_round(ws_draw_round(counter, key, 8), key, 9);
}

// One thread's sequence. The counter's x and w name it, and y and z count its blocks.
typedef struct {
  ws_draw_u64 ws_key;
  ws_philox_t ws_counter, ws_words;
  int ws_unused;
} ws_random_t;

// Sequences that differ in either number are independent.
WS_DRAW_FUNCTION ws_random_t ws_random_start(ws_draw_u64 key, ws_draw_u64 sequence) {
  const ws_random_t random = {
      key, {(unsigned)sequence, 0, 0, (unsigned)(sequence >> 32)}, {0, 0, 0, 0}, 0};
  return random;
}

WS_DRAW_FUNCTION unsigned ws_random_bits(ws_random_t* random) {
  if (!random->ws_unused) {
    random->ws_words = ws_philox(random->ws_counter, random->ws_key);
    random->ws_unused = 4;
    if (!++random->ws_counter.y) random->ws_counter.z++;
  }
  // Shifting the words, unlike indexing them, keeps them in registers.
  const ws_philox_t words = random->ws_words, rest = {words.y, words.z, words.w, 0};
  random->ws_words = rest;
  random->ws_unused--;
  return words.x;
}

WS_DRAW_FUNCTION ws_draw_u64 ws_random_bits64(ws_random_t* random) {
  const unsigned low = ws_random_bits(random);
  return (ws_draw_u64)ws_random_bits(random) << 32 | low;
}

// ---- Integers from 0 to `last`, by Lemire's method: the high half of bits * (last + 1), drawn
// again in the few cases that would make some results likelier than others. ----

WS_DRAW_FUNCTION unsigned ws_draw_up_to(unsigned bits, unsigned last, ws_random_t* random) {
  for (;; bits = ws_random_bits(random)) {
    const ws_draw_u64 product = (ws_draw_u64)bits * last + bits;
    const unsigned low = (unsigned)product;
    if (low > last || low >= ~last || low >= ~last % (last + 1)) return (unsigned)(product >> 32);
  }
}

WS_DRAW_FUNCTION ws_draw_u64 ws_draw_up_to64(ws_draw_u64 bits, ws_draw_u64 last,
                                             ws_random_t* random) {
  if (!~last) return bits;
  for (;; bits = ws_random_bits64(random)) {
    const ws_draw_u64 low = bits * (last + 1);
    if (low > last || low >= ~last || low >= ~last % (last + 1))
      return WS_DRAW_HIGH_HALF(bits, last + 1);
  }
}

// From 0 to bound - 1. A bound of 0 stands for 2^64.
WS_DRAW_FUNCTION ws_draw_u64 ws_random_below(ws_random_t* random, ws_draw_u64 bound) {
  return (bound - 1) >> 32 ? ws_draw_up_to64(ws_random_bits64(random), bound - 1, random)
                           : ws_draw_up_to(ws_random_bits(random), (unsigned)bound - 1, random);
}

// ---- float. The logarithm and the sine are polynomials with no special cases: they vectorise on
// a CPU, are short on a GPU, and are the same on both. ----

WS_DRAW_FUNCTION float ws_draw_uniform(unsigned bits) { return (float)(int)(bits >> 8) * 0x1p-24f; }

// Minus the logarithm of a uniform number in (0, 1].
WS_DRAW_FUNCTION float ws_draw_exponential(unsigned bits) {
  const int whole = WS_DRAW_CAST(int, fma((float)bits, 0x1p-32f, 0x1p-33f));
  const int exponent = (whole - 0x3f3504f3) >> 23;  // leaves a factor within sqrt(2) of 1
  const float f = WS_DRAW_CAST(float, whole - exponent * 0x800000) - 1;
  float sum = fma(fma(fma(0.087348506f, f, -0.14307536f), f, 0.14917977f), f, -0.16570507f);
  sum = fma(fma(fma(fma(sum, f, 0.19962071f), f, -0.25001755f), f, 0.3333395f), f, -0.4999999f);
  return fma((float)-exponent, 0.6931472f, -fma(sum * f, f, f));
}

// Box and Muller's pair. The angle lies within 45 degrees of 0, and two more bits reflect it.
WS_DRAW_FUNCTION void ws_draw_normals(unsigned length, unsigned turn, float* pair) {
  const float radius = sqrt(2 * ws_draw_exponential(length));
  const float x = (float)(int)(turn << 2 | 2) * (0.7853982f * 0x1p-31f), s = x * x;
  const float sine =
      fma(fma(fma(fma(1 / 362880.f, s, -1 / 5040.f), s, 1 / 120.f), s, -1 / 6.f) * s, x, x);
  const float cosine =
      fma(fma(fma(fma(1 / 40320.f, s, -1 / 720.f), s, 1 / 24.f), s, -0.5f), s, 1.f);
  const float signed_radius = (int)turn < 0 ? -radius : radius;
  pair[0] = signed_radius * (turn & 0x40000000 ? sine : cosine);
  pair[1] = signed_radius * (turn & 0x40000000 ? cosine : sine);
}

WS_DRAW_FUNCTION float ws_random_uniform(ws_random_t* random) {
  return ws_draw_uniform(ws_random_bits(random));
}

WS_DRAW_FUNCTION float ws_random_exponential(ws_random_t* random) {
  return ws_draw_exponential(ws_random_bits(random));
}

WS_DRAW_FUNCTION float ws_random_normal(ws_random_t* random) {
  float pair[2];
  const unsigned length = ws_random_bits(random);
  ws_draw_normals(length, ws_random_bits(random), pair);
  return pair[0];
}

// ---- double ----

#ifdef WS_DRAW_HAS_DOUBLE
// The top 53 bits. Not every CPU converts vectors of 64-bit integers, so they go in two parts.
WS_DRAW_FUNCTION double ws_draw_uniform_double(unsigned low, unsigned high) {
  return fma((double)(int)(high >> 1), 0x1p-31,
             (double)(int)((high & 1) << 21 | low >> 11) * 0x1p-53);
}

WS_DRAW_FUNCTION double ws_draw_exponential_double(unsigned low, unsigned high) {
  const ws_draw_i64 whole = WS_DRAW_CAST(ws_draw_i64, 1 - ws_draw_uniform_double(low, high));
  const int exponent = ((int)((ws_draw_u64)whole >> 32) - 0x3fe6a09e) >> 20;
  const double factor = WS_DRAW_CAST(double, whole - exponent * 0x10000000000000);
  // log(factor) is 2 atanh(t).
  const double t = (factor - 1) / (factor + 1), s = t * t;
  double sum = fma(fma(fma(fma(2. / 19, s, 2. / 17), s, 2. / 15), s, 2. / 13), s, 2. / 11);
  sum = fma(fma(fma(fma(fma(sum, s, 2. / 9), s, 2. / 7), s, 2. / 5), s, 2. / 3), s, 2.);
  return fma((double)-exponent, 0.6931471805599453, -(sum * t));
}

WS_DRAW_FUNCTION void ws_draw_normals_double(ws_philox_t bits, double* pair) {
  const double radius = sqrt(2 * ws_draw_exponential_double(bits.x, bits.y));
  const double x = (ws_draw_uniform_double(bits.z, bits.w) - 0.5) * 1.5707963267948966, s = x * x;
  double sine = fma(fma(-1 / 1307674368000., s, 1 / 6227020800.), s, -1 / 39916800.);
  sine = fma(fma(fma(fma(sine, s, 1 / 362880.), s, -1 / 5040.), s, 1 / 120.), s, -1 / 6.);
  sine = fma(sine * s, x, x);
  double cosine = fma(fma(1 / 20922789888000., s, -1 / 87178291200.), s, 1 / 479001600.);
  cosine = fma(fma(fma(cosine, s, -1 / 3628800.), s, 1 / 40320.), s, -1 / 720.);
  cosine = fma(fma(fma(cosine, s, 1 / 24.), s, -0.5), s, 1.);
  const double signed_radius = bits.z & 1 ? -radius : radius;
  pair[0] = signed_radius * (bits.z & 2 ? sine : cosine);
  pair[1] = signed_radius * (bits.z & 2 ? cosine : sine);
}

WS_DRAW_FUNCTION double ws_random_uniform_double(ws_random_t* random) {
  const unsigned low = ws_random_bits(random);
  return ws_draw_uniform_double(low, ws_random_bits(random));
}

WS_DRAW_FUNCTION double ws_random_exponential_double(ws_random_t* random) {
  const unsigned low = ws_random_bits(random);
  return ws_draw_exponential_double(low, ws_random_bits(random));
}

WS_DRAW_FUNCTION double ws_random_normal_double(ws_random_t* random) {
  ws_philox_t bits;
  double pair[2];
  bits.x = ws_random_bits(random);
  bits.y = ws_random_bits(random);
  bits.z = ws_random_bits(random);
  bits.w = ws_random_bits(random);
  ws_draw_normals_double(bits, pair);
  return pair[0];
}

typedef double ws_draw_real;
#define WS_DRAW_REAL ws_random_uniform_double
#define WS_DRAW_TWO_PI 6.283185307179586
#else
typedef float ws_draw_real;
#define WS_DRAW_REAL ws_random_uniform
#define WS_DRAW_TWO_PI 6.2831855f
#endif

// ---- Poisson ----

// The logarithm of the chance of k, by Stirling's series, in a form that does not cancel for a
// large mean.
WS_DRAW_FUNCTION ws_draw_real ws_draw_log_poisson(ws_draw_real k, ws_draw_real mean) {
  if (k < 10) {
    int factorial = 1;
    for (int i = 2; i <= (int)k; i++) factorial *= i;
    return k * log(mean) - mean - log((ws_draw_real)factorial);
  }
  const ws_draw_real inverse = 1 / k, s = inverse * inverse;
  return k * log1p((mean - k) * inverse) + (k - mean) - log(k * WS_DRAW_TWO_PI) / 2 -
         inverse * (105 - s * (7 - 2 * s) / 2) / 1260;
}

// 0 for a mean that is negative, NaN or too large for the result.
WS_DRAW_FUNCTION ws_draw_i64 ws_random_poisson(ws_random_t* random, ws_draw_real mean) {
  if (!(mean > 0 && mean < 0x1p63f)) return 0;
  if (mean < 10) {
    // Inversion. The limit only stops a search that rounding has led astray.
    ws_draw_real chance = exp(-mean), rest = WS_DRAW_REAL(random);
    int k = 0;
    for (; rest >= chance && k < 64; chance *= mean / ++k) rest -= chance;
    return k;
  }
  // Hoermann's transformed rejection with a squeeze, PTRS.
  const ws_draw_real b = 0.931f + 2.53f * sqrt(mean), a = 0.02483f * b - 0.059f;
  const ws_draw_real whole = floor(mean);
  for (;;) {
    const ws_draw_real u = WS_DRAW_REAL(random) - 0.5f, v = 1 - WS_DRAW_REAL(random);
    const ws_draw_real margin = 0.5f - fabs(u);
    if (margin < 0.013f && v > margin) continue;
    const ws_draw_real step = floor((2 * a / margin + b) * u + (mean - whole) + 0.43f);
    if ((margin >= 0.07f && v <= 0.9277f - 3.6224f / (b - 2)) ||
        (whole + step >= 0 &&
         log(v * (1.1239f + 1.1328f / (b - 3.4f)) / (a / (margin * margin) + b)) <=
             ws_draw_log_poisson(whole + step, mean)))
      return (ws_draw_i64)whole + (ws_draw_i64)step;
  }
}

// ---- The other distributions that need rejection. A bad parameter gives 0. ----

#ifdef WS_DRAW_HAS_DOUBLE
#define WS_DRAW_NORMAL ws_random_normal_double
#else
#define WS_DRAW_NORMAL ws_random_normal
#endif

// For a shape of 1 or more, by Marsaglia and Tsang's method.
WS_DRAW_FUNCTION ws_draw_real ws_draw_gamma(ws_random_t* random, ws_draw_real shape) {
  const ws_draw_real d = shape - (ws_draw_real)1 / 3, c = 1 / sqrt(9 * d);
  if (c == 0) return shape;
  for (;;) {
    const ws_draw_real x = WS_DRAW_NORMAL(random), root = 1 + c * x, v = root * root * root;
    const ws_draw_real u = 1 - WS_DRAW_REAL(random), square = x * x;
    if (root > 0 &&
        (u < 1 - 0.0331f * square * square || log(u) < square / 2 + d * (1 - v + log(v))))
      return d * v;
  }
}

// A gamma number is the result times the exponential of *out_exponent, which may underflow.
WS_DRAW_FUNCTION ws_draw_real ws_draw_gamma_parts(ws_random_t* random, ws_draw_real shape,
                                                  ws_draw_real* out_exponent) {
  *out_exponent = shape < 1 ? log(1 - WS_DRAW_REAL(random)) / shape : 0;
  return ws_draw_gamma(random, shape < 1 ? shape + 1 : shape);
}

WS_DRAW_FUNCTION ws_draw_real ws_random_gamma(ws_random_t* random, ws_draw_real shape) {
  if (!(shape > 0)) return 0;
  ws_draw_real exponent;
  const ws_draw_real factor = ws_draw_gamma_parts(random, shape, &exponent);
  return shape < 1 ? factor * exp(exponent) : factor;
}

WS_DRAW_FUNCTION ws_draw_real ws_random_beta(ws_random_t* random, ws_draw_real a, ws_draw_real b) {
  if (!(a > 0 && b > 0)) return 0;
  ws_draw_real first, second;
  const ws_draw_real x = ws_draw_gamma_parts(random, a, &first);
  const ws_draw_real y = ws_draw_gamma_parts(random, b, &second);
  return x / (x + (first == second ? y : y * exp(second - first)));
}

// For a chance of a half or less. A binomial chance is a constant times two Poisson chances.
WS_DRAW_FUNCTION ws_draw_real ws_draw_binomial(ws_random_t* random, ws_draw_real n,
                                               ws_draw_real p) {
  const ws_draw_real mean = n * p;
  if (mean < 10) {
    ws_draw_real chance = exp(n * log1p(-p)), rest = WS_DRAW_REAL(random), k = 0;
    for (; rest >= chance && k < 64 && k < n; k++) {
      rest -= chance;
      chance *= (n - k) * p / ((k + 1) * (1 - p));
    }
    return k;
  }
  // Hoermann's transformed rejection with a squeeze, BTRS.
  const ws_draw_real spread = sqrt(mean * (1 - p)), b = 1.15f + 2.53f * spread;
  const ws_draw_real a = 0.0248f * b + 0.01f * p - 0.0873f, mode = floor(mean + p);
  for (;;) {
    const ws_draw_real u = WS_DRAW_REAL(random) - 0.5f, v = 1 - WS_DRAW_REAL(random);
    const ws_draw_real margin = 0.5f - fabs(u), k = floor((2 * a / margin + b) * u + mean + 0.5f);
    if (!(k >= 0 && k <= n)) continue;
    if ((margin >= 0.07f && v <= 0.92f - 4.2f / b) ||
        log(v * (2.83f + 5.1f / b) * spread / (a / (margin * margin) + b)) <=
            ws_draw_log_poisson(k, mean) + ws_draw_log_poisson(n - k, n - mean) -
                ws_draw_log_poisson(mode, mean) - ws_draw_log_poisson(n - mode, n - mean))
      return k;
  }
}

WS_DRAW_FUNCTION ws_draw_u64 ws_random_binomial(ws_random_t* random, ws_draw_u64 n,
                                                ws_draw_real p) {
  if (!(p > 0 && p <= 1)) return 0;
  const ws_draw_u64 rare =
      (ws_draw_u64)ws_draw_binomial(random, (ws_draw_real)n, p > 0.5f ? 1 - p : p);
  return p > 0.5f ? n - rare : rare;
}

// Up to a constant: the Poisson chances of the four cells of the table of good, bad, taken and
// left.
WS_DRAW_FUNCTION ws_draw_real ws_draw_log_table(ws_draw_real k, ws_draw_real good, ws_draw_real bad,
                                                ws_draw_real n) {
  const ws_draw_real taken = n / (good + bad), left = (good + bad - n) / (good + bad);
  return ws_draw_log_poisson(k, good * taken) + ws_draw_log_poisson(good - k, good * left) +
         ws_draw_log_poisson(n - k, bad * taken) + ws_draw_log_poisson(bad - n + k, bad * left);
}

// By Stadlober's ratio of uniforms.
WS_DRAW_FUNCTION ws_draw_u64 ws_random_hypergeometric(ws_random_t* random, ws_draw_real good,
                                                      ws_draw_real bad, ws_draw_real n) {
  const ws_draw_real all = good + bad, least = n > bad ? n - bad : 0, most = n < good ? n : good;
  if (!(least <= most && all < 0x1p62f)) return 0;
  if (least == most) return (ws_draw_u64)least;
  const ws_draw_real mean = n * (good / all), variance = mean * (bad / all) * (all - n) / (all - 1);
  const ws_draw_real width = 1.715528f * sqrt(variance + 0.5f) + 0.898917f;
  const ws_draw_real top = ws_draw_log_table(floor((n + 1) * (good + 1) / (all + 2)), good, bad, n);
  for (;;) {
    const ws_draw_real u = 1 - WS_DRAW_REAL(random);
    const ws_draw_real k = floor(mean + 0.5f + width * (WS_DRAW_REAL(random) - 0.5f) / u);
    if (k >= least && k <= most && !(2 * log(u) > ws_draw_log_table(k, good, bad, n) - top))
      return (ws_draw_u64)k;
  }
}

// An angle about 0. A wrapped Cauchy angle is proposed, as Best and Fisher do, but by the tangent
// of its half, which keeps a narrow distribution's digits.
WS_DRAW_FUNCTION ws_draw_real ws_random_vonmises(ws_random_t* random, ws_draw_real kappa) {
  if (!(kappa >= 0)) return 0;
  if (kappa > 0x1p50f) return WS_DRAW_NORMAL(random) / sqrt(kappa);
  const ws_draw_real base = (1 + 1 / (sqrt(1 + 4 * kappa * kappa) + 2 * kappa)) / 2;
  const ws_draw_real scale = sqrt(base / (base + 2 * kappa));
  for (;;) {
    const ws_draw_real t = scale * tan((WS_DRAW_REAL(random) - 0.5f) * (WS_DRAW_TWO_PI / 2));
    const ws_draw_real c = base + 2 * kappa * t * t / (1 + t * t);
    if (WS_DRAW_REAL(random) <= c * exp(1 - c)) return 2 * atan(t);
  }
}

// By Devroye's rejection, among the results below 2^63.
WS_DRAW_FUNCTION ws_draw_u64 ws_random_zipf(ws_random_t* random, ws_draw_real a) {
  if (!(a > 1)) return 0;
  if (a > 100) return 1;
  const ws_draw_real power = a - 1, two = 2, first = -expm1(-power * log(two));
  const ws_draw_real below = expm1(-63 * power * log(two));
  for (;;) {
    const ws_draw_real k = floor(exp(-log1p(below * WS_DRAW_REAL(random)) / power));
    if (k < 0x1p63f && WS_DRAW_REAL(random) * k * -expm1(-power * log1p(1 / k)) <= first)
      return (ws_draw_u64)k;
  }
}

#endif
