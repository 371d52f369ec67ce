// cuRAND's generators for kernels, where the toolkit's header is not to be had. The
// states have the same layout and give the same bits. Poisson numbers are other ones.
#ifndef CURAND_KERNEL_H_
#define CURAND_KERNEL_H_

extern "C++" {

#define WS_CURAND static __device__ inline
#define WS_CURAND_ANY         \
  template <class ws_state_t> \
  WS_CURAND
#define WS_CURAND_SPARE_NORMALS              \
  int boxmuller_flag, boxmuller_flag_double; \
  float boxmuller_extra;                     \
  double boxmuller_extra_double;

typedef unsigned long long ws_curand_u64;

// ---- Marsaglia's xorwow ----

typedef struct curandStateXORWOW {
  unsigned d, v[5];
  WS_CURAND_SPARE_NORMALS
} curandStateXORWOW_t, curandState, curandState_t;

WS_CURAND unsigned curand(curandStateXORWOW* state) {
  unsigned* v = state->v;
  const unsigned t = v[0] ^ v[0] >> 2;
  for (int k = 0; k < 4; k++) v[k] = v[k + 1];
  v[4] ^= v[4] << 4 ^ t ^ t << 1;
  return v[4] + (state->d += 362437);
}

// A polynomial over bits, modulo the characteristic one of a step. It stands for a jump.
struct ws_curand_jump {
  ws_curand_u64 words[3];
  __device__ bool has(int power) const { return words[power / 64] >> power % 64 & 1; }
};

WS_CURAND ws_curand_jump ws_curand_times(ws_curand_jump a, ws_curand_jump b) {
  const ws_curand_u64 modulus[] = {0x861003000060001, 0xf3c003500062121, 0x100000f0e};
  ws_curand_u64 low = 0, middle = 0, high = 0;
  for (int power = 159; power >= 0; power--) {
    const ws_curand_u64 wraps = -(high >> 31), adds = -(ws_curand_u64)b.has(power);
    high = (high << 1 | middle >> 63) ^ (modulus[2] & wraps) ^ (a.words[2] & adds);
    middle = (middle << 1 | low >> 63) ^ (modulus[1] & wraps) ^ (a.words[1] & adds);
    low = low << 1 ^ (modulus[0] & wraps) ^ (a.words[0] & adds);
  }
  return {{low, middle, high}};
}

WS_CURAND void ws_curand_leap(ws_curand_jump unit, ws_curand_u64 count, curandStateXORWOW* state) {
  if (!count) return;
  ws_curand_jump jump = {{1}};
  for (; count; count >>= 1, unit = ws_curand_times(unit, unit))
    if (count & 1) jump = ws_curand_times(jump, unit);
  curandStateXORWOW walker = *state;
  for (int k = 0; k < 5; k++) state->v[k] = 0;
  for (int power = 0; power < 160; power++, curand(&walker))
    for (int k = 0; k < 5; k++) state->v[k] ^= jump.has(power) ? walker.v[k] : 0;
}

WS_CURAND void skipahead(ws_curand_u64 count, curandStateXORWOW* state) {
  ws_curand_leap({{2}}, count, state);
  state->d += 362437 * (unsigned)count;
}

// A sequence has 2^67 numbers.
WS_CURAND void skipahead_sequence(ws_curand_u64 count, curandStateXORWOW* state) {
  ws_curand_leap({{0x77bbc24826294934, 0x930052d41a87dad0, 0x947e6dd2}}, count, state);
}

WS_CURAND void curand_init(ws_curand_u64 seed, ws_curand_u64 sequence, ws_curand_u64 offset,
                           curandStateXORWOW* state) {
  const unsigned a = 1099087573u * ((unsigned)seed ^ 0xaad26b49u);
  const unsigned b = 2591861531u * ((unsigned)(seed >> 32) ^ 0xf7dcefddu);
  *state = {6615241 + a + b,
            {123456789 + a, 362436069 ^ a, 521288629 + b, 88675123 ^ b, 5783321 + a}};
  skipahead_sequence(sequence, state);
  skipahead(offset, state);
}

// ---- Philox, of Salmon and others ----

typedef struct curandStatePhilox4_32_10 {
  uint4 ctr, output;
  uint2 key;
  unsigned STATE;  // how much of the output has been used
  WS_CURAND_SPARE_NORMALS
} curandStatePhilox4_32_10_t;

WS_CURAND void ws_curand_count_on(ws_curand_u64 low, ws_curand_u64 high,
                                  curandStatePhilox4_32_10* state) {
  uint4 x = state->ctr;
  const ws_curand_u64 first = ((ws_curand_u64)x.y << 32 | x.x) + low;
  const ws_curand_u64 second = ((ws_curand_u64)x.w << 32 | x.z) + high + (first < low);
  x = state->ctr = make_uint4(first, first >> 32, second, second >> 32);
  for (unsigned k = 0; k < 10; k++) {
    const ws_curand_u64 a = 0xD2511F53ull * x.x, b = 0xCD9E8D57ull * x.z;
    x = make_uint4(b >> 32 ^ x.y ^ (state->key.x + k * 0x9E3779B9u), b,
                   a >> 32 ^ x.w ^ (state->key.y + k * 0xBB67AE85u), a);
  }
  state->output = x;
}

WS_CURAND void skipahead(ws_curand_u64 count, curandStatePhilox4_32_10* state) {
  const unsigned used = state->STATE + count % 4;
  state->STATE = used % 4;
  ws_curand_count_on(count / 4 + used / 4, 0, state);
}

WS_CURAND void skipahead_sequence(ws_curand_u64 count, curandStatePhilox4_32_10* state) {
  ws_curand_count_on(0, count, state);
}

WS_CURAND unsigned curand(curandStatePhilox4_32_10* state) {
  const uint4 x = state->output;
  const unsigned words[] = {x.x, x.y, x.z, x.w}, bits = words[state->STATE++];
  if (state->STATE == 4) skipahead(0, state);
  return bits;
}

WS_CURAND void curand_init(ws_curand_u64 seed, ws_curand_u64 sequence, ws_curand_u64 offset,
                           curandStatePhilox4_32_10* state) {
  *state = {};
  state->key = make_uint2(seed, seed >> 32);
  skipahead_sequence(sequence, state);
  skipahead(offset, state);
}

// ---- L'Ecuyer's MRG32k3a ----

typedef struct curandStateMRG32k3a {
  unsigned s1[3], s2[3];
  WS_CURAND_SPARE_NORMALS
} curandStateMRG32k3a_t;

#define WS_CURAND_M1 4294967087ull
#define WS_CURAND_M2 4294944443ull

// Advances s[k] = a s[k - 3] + b s[k - 2] + c s[k - 1] by count * 2^shift steps.
template <ws_curand_u64 modulus, ws_curand_u64 a, ws_curand_u64 b, ws_curand_u64 c>
WS_CURAND void ws_curand_recur(ws_curand_u64 count, int shift, unsigned* s) {
  ws_curand_u64 step[3][3] = {{0, 1, 0}, {0, 0, 1}, {a, b, c}};
  while (count) {
    ws_curand_u64 moved[3] = {}, square[3][3] = {};
    for (int i = 0; i < 3; i++)
      for (int k = 0; k < 3; k++) moved[i] += step[i][k] * s[k] % modulus;
    for (int i = 0; i < 3 && !shift && count & 1; i++) s[i] = moved[i] % modulus;
    if (shift)
      shift--;
    else if (!(count >>= 1))
      return;
    for (int i = 0; i < 9; i++)
      for (int k = 0; k < 3; k++) square[i / 3][i % 3] += step[i / 3][k] * step[k][i % 3] % modulus;
    for (int i = 0; i < 9; i++) step[i / 3][i % 3] = square[i / 3][i % 3] % modulus;
  }
}

WS_CURAND void ws_curand_advance(ws_curand_u64 count, int shift, curandStateMRG32k3a* state) {
  ws_curand_recur<WS_CURAND_M1, WS_CURAND_M1 - 810728, 1403580, 0>(count, shift, state->s1);
  ws_curand_recur<WS_CURAND_M2, WS_CURAND_M2 - 1370589, 0, 527612>(count, shift, state->s2);
}
WS_CURAND void skipahead(ws_curand_u64 count, curandStateMRG32k3a* state) {
  ws_curand_advance(count, 0, state);
}
WS_CURAND void skipahead_subsequence(ws_curand_u64 count, curandStateMRG32k3a* state) {
  ws_curand_advance(count, 76, state);
}
WS_CURAND void skipahead_sequence(ws_curand_u64 count, curandStateMRG32k3a* state) {
  ws_curand_advance(count, 127, state);
}

// From 1 to the first modulus.
WS_CURAND double curand_MRG32k3a(curandStateMRG32k3a* state) {
  skipahead(1, state);
  const double difference = (double)state->s1[2] - state->s2[2];
  return difference > 0 ? difference : difference + WS_CURAND_M1;
}

WS_CURAND unsigned curand(curandStateMRG32k3a* state) {
  return (unsigned)(ws_curand_u64)(curand_MRG32k3a(state) * 1.000000048662);
}

WS_CURAND void curand_init(ws_curand_u64 seed, ws_curand_u64 sequence, ws_curand_u64 offset,
                           curandStateMRG32k3a* state) {
  const ws_curand_u64 halves[] = {(unsigned)seed ^ 0x55555555u, (seed >> 32) ^ 0xAAAAAAAAu};
  *state = {};
  for (int k = 0; k < 3; k++) {
    state->s1[k] = seed ? 12345 * halves[k % 2] % WS_CURAND_M1 : 12345;
    state->s2[k] = seed ? 12345 * halves[!(k % 2)] % WS_CURAND_M2 : 12345;
  }
  skipahead_subsequence(sequence, state);
  skipahead(offset, state);
}

// ---- Distributions. Uniform numbers are above 0, and up to 1. ----

#define WS_CURAND_HALF_STEP (0.5 / 4294967296.0)

WS_CURAND_ANY float curand_uniform(ws_state_t* state) {
  return curand(state) * (float)(2 * WS_CURAND_HALF_STEP) + (float)WS_CURAND_HALF_STEP;
}
WS_CURAND_ANY double ws_curand_fine_uniform(ws_state_t* state) {
  const ws_curand_u64 low = curand(state), high = curand(state);
  return ((low ^ high << 21) + 0.5) / 9007199254740992.0;
}
WS_CURAND double ws_curand_fine_uniform(curandStateMRG32k3a* state) {
  return curand_MRG32k3a(state) / (WS_CURAND_M1 + 1);
}
WS_CURAND_ANY double curand_uniform_double(ws_state_t* state) {
  return ws_curand_fine_uniform(state);
}
WS_CURAND double curand_uniform_double(curandStatePhilox4_32_10* state) {
  return (curand(state) + 1.0) * (2 * WS_CURAND_HALF_STEP);
}
WS_CURAND float curand_uniform(curandStateMRG32k3a* state) { return curand_uniform_double(state); }

WS_CURAND_ANY float2 curand_normal2(ws_state_t* state) {
  const float length = sqrtf(-2 * logf(curand_uniform(state)));
  const float angle = 6.2831855f * curand_uniform(state);
  return make_float2(length * sinf(angle), length * cosf(angle));
}
WS_CURAND_ANY double2 curand_normal2_double(ws_state_t* state) {
  const double length = sqrt(-2 * log(ws_curand_fine_uniform(state)));
  const double angle = 6.283185307179586 * ws_curand_fine_uniform(state);
  return make_double2(length * sin(angle), length * cos(angle));
}

#define WS_CURAND_NORMALS(real, suffix, exp)                                                    \
  WS_CURAND_ANY real curand_normal##suffix(ws_state_t* state) {                                 \
    if (!(state->boxmuller_flag##suffix ^= 1)) return state->boxmuller_extra##suffix;           \
    const real##2 pair = curand_normal2##suffix(state);                                         \
    state->boxmuller_extra##suffix = pair.y;                                                    \
    return pair.x;                                                                              \
  }                                                                                             \
  WS_CURAND_ANY real curand_log_normal##suffix(ws_state_t* state, real mean, real spread) {     \
    return exp(mean + spread * curand_normal##suffix(state));                                   \
  }                                                                                             \
  WS_CURAND_ANY real##2 curand_log_normal2##suffix(ws_state_t* state, real mean, real spread) { \
    const real##2 pair = curand_normal2##suffix(state);                                         \
    return make_##real##2(exp(mean + spread * pair.x), exp(mean + spread * pair.y));            \
  }
WS_CURAND_NORMALS(float, , expf)
WS_CURAND_NORMALS(double, _double, exp)

// By products of uniform numbers, or for a large mean by Hoermann's transformed rejection.
WS_CURAND_ANY unsigned curand_poisson(ws_state_t* state, double mean) {
  if (!(mean >= 10)) {
    unsigned count = 0;
    for (double left = exp(mean); (left *= curand_uniform_double(state)) > 1;) count++;
    return count;
  }
  const double b = 0.931 + 2.53 * sqrt(mean), a = 0.02483 * b - 0.059;
  for (int attempt = 0; attempt < 1000; attempt++) {
    const double u = curand_uniform_double(state) - 0.5, v = curand_uniform_double(state);
    const double edge = 0.5 - fabs(u), k = floor((2 * a / edge + b) * u + mean + 0.43);
    const double height = v * (1.1239 + 1.1328 / (b - 3.4)) / (a / (edge * edge) + b);
    if (k >= 0 && log(height) <= k * log(mean) - mean - lgamma(k + 1)) return (unsigned)k;
  }
  return (unsigned)mean;
}

#define WS_CURAND_FOUR(type, call) \
  type four;                       \
  four.x = call;                   \
  four.y = call;                   \
  four.z = call;                   \
  four.w = call;                   \
  return four
WS_CURAND uint4 curand4(curandStatePhilox4_32_10* state) { WS_CURAND_FOUR(uint4, curand(state)); }
WS_CURAND float4 curand_uniform4(curandStatePhilox4_32_10* state) {
  WS_CURAND_FOUR(float4, curand_uniform(state));
}
WS_CURAND uint4 curand_poisson4(curandStatePhilox4_32_10* state, double mean) {
  WS_CURAND_FOUR(uint4, curand_poisson(state, mean));
}
WS_CURAND float4 curand_normal4(curandStatePhilox4_32_10* state) {
  const float2 first = curand_normal2(state), second = curand_normal2(state);
  return make_float4(first.x, first.y, second.x, second.y);
}
WS_CURAND float4 curand_log_normal4(curandStatePhilox4_32_10* state, float mean, float spread) {
  const float2 first = curand_log_normal2(state, mean, spread);
  const float2 second = curand_log_normal2(state, mean, spread);
  return make_float4(first.x, first.y, second.x, second.y);
}
WS_CURAND double2 curand_uniform2_double(curandStatePhilox4_32_10* state) {
  const double first = ws_curand_fine_uniform(state);
  return make_double2(first, ws_curand_fine_uniform(state));
}

// ---- Sobol's sequences. Each number takes one point, so that its dimension stays even. ----

#define WS_CURAND_SOBOL(name, word, bits)                                                      \
  typedef struct name {                                                                        \
    word i, x, c, direction_vectors[bits];                                                     \
  } name##_t;                                                                                  \
  WS_CURAND void skipahead(word count, name* state) {                                          \
    state->i += count;                                                                         \
    state->x = state->c;                                                                       \
    for (word gray = state->i ^ state->i >> 1, k = 0; gray; gray >>= 1, k++)                   \
      if (gray & 1) state->x ^= state->direction_vectors[k];                                   \
  }                                                                                            \
  WS_CURAND void ws_curand_start(const word* directions, word c, word offset, name* state) {   \
    *state = {0, 0, c};                                                                        \
    for (int k = 0; k < (bits); k++) state->direction_vectors[k] = directions[k];              \
    skipahead(offset, state);                                                                  \
  }                                                                                            \
  WS_CURAND word curand(name* state) {                                                         \
    const word x = state->x;                                                                   \
    skipahead(1, state);                                                                       \
    return x;                                                                                  \
  }                                                                                            \
  WS_CURAND double curand_uniform_double(name* state) {                                        \
    return (((ws_curand_u64)curand(state) << (64 - (bits)) >> 11) +                            \
            ((bits) == 32 ? 1 << 20 : 0.5)) /                                                  \
           9007199254740992.0;                                                                 \
  }                                                                                            \
  WS_CURAND float curand_uniform(name* state) { return curand_uniform_double(state); }         \
  WS_CURAND double curand_normal_double(name* state) {                                         \
    return normcdfinv(curand_uniform_double(state));                                           \
  }                                                                                            \
  WS_CURAND float curand_normal(name* state) { return curand_normal_double(state); }           \
  WS_CURAND unsigned curand_poisson(name* state, double mean) {                                \
    double k = fmax(floor(mean - 12 * sqrt(mean)), 0.0);                                       \
    double p = mean > 0 ? exp(k * log(mean) - mean - lgamma(k + 1)) : 1;                       \
    for (double u = curand_uniform_double(state) - p; u > 0 && p > 0; u -= p) p *= mean / ++k; \
    return (unsigned)k;                                                                        \
  }
#define WS_CURAND_SOBOLS(word, bits)                                                               \
  typedef word curandDirectionVectors##bits##_t[bits];                                             \
  WS_CURAND_SOBOL(curandStateSobol##bits, word, bits)                                              \
  WS_CURAND_SOBOL(curandStateScrambledSobol##bits, word, bits)                                     \
  WS_CURAND void curand_init(const word* directions, word offset, curandStateSobol##bits* state) { \
    ws_curand_start(directions, 0, offset, state);                                                 \
  }                                                                                                \
  WS_CURAND void curand_init(const word* directions, word c, word offset,                          \
                             curandStateScrambledSobol##bits* state) {                             \
    ws_curand_start(directions, c, offset, state);                                                 \
  }
WS_CURAND_SOBOLS(unsigned, 32)
WS_CURAND_SOBOLS(ws_curand_u64, 64)
}

#endif
