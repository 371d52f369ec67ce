// Kernels whose threads work alone.
#include <math.h>
#include <stdint.h>

#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void saxpy(float a, const float* __restrict__ x, float* __restrict__ y) {
  y[INDEX] += a * x[INDEX];
}

__device__ float3 operator-(float4 a, float4 b) {
  return make_float3(a.x - b.x, a.y - b.y, a.z - b.z);
}

__global__ void gravity(const float4* bodies, int n, float3* pulls) {
  float3 pull = {0, 0, 0};
  for (int k = 0; k < n; k++) {
    const float3 d = bodies[k] - bodies[INDEX];
    const float inverse = rsqrtf(d.x * d.x + d.y * d.y + d.z * d.z + 0.1f);
    const float scale = bodies[k].w * inverse * inverse * inverse;
    pull.x += d.x * scale, pull.y += d.y * scale, pull.z += d.z * scale;
  }
  pulls[INDEX] = pull;
}

struct Affine {
  int16_t shift;
  double scale[2];
  __device__ double operator()(double x, int axis) const { return x * scale[axis] + shift; }
};

__global__ void transform(double2* points, Affine by, uchar2 add) {
  double2& p = points[INDEX];
  p = make_double2(by(p.x, 0) + add.x, by(p.y, 1) + add.y);
}

__global__ void life(const bool* in, bool* out, int width, int height) {
  const int x = INDEX, y = blockIdx.y * blockDim.y + threadIdx.y;
  int around = 0;
  for (int dy = -1; dy <= 1; dy++)
    for (int dx = -1; dx <= 1; dx++)
      around += in[(y + dy + height) % height * width + (x + dx + width) % width];
  out[y * width + x] = around == 3 || (around == 4 && in[y * width + x]);
}

__global__ void sparse_product(const int* starts, const int64_t* columns, const double* values,
                               const double* x, double* y) {
  for (int k = starts[INDEX]; k < starts[INDEX + 1]; k++)
    y[INDEX] = fma(values[k], x[columns[k]], y[INDEX]);
}

__device__ __noinline__ uint32_t gcd(uint32_t a, uint32_t b) { return b ? gcd(b, a % b) : a; }

// Sorts a row in a local array, and gives its median and the divisor of its ends.
__global__ void medians(const uint32_t* x, uint2* out) {
  uint32_t row[9];
  memcpy(row, x + 9 * INDEX, sizeof row);
  auto order = [&](int i) {
    const uint32_t low = min(row[i], row[i + 1]);
    row[i + 1] = max(row[i], row[i + 1]), row[i] = low;
  };
  for (int pass = 0; pass < 8; pass++)
    for (int i = 0; i < 8 - pass; i++) order(i);
  out[INDEX] = make_uint2(row[4], gcd(row[0], row[8]));
}

__global__ void atomics(const int* x, int* ints, unsigned long long* wide, float* real) {
  const int value = x[INDEX];
  atomicMin(ints, value), atomicMax(ints + 1, value), atomicSub(ints + 2, value);
  atomicAnd(ints + 3, value | 48), atomicOr(ints + 4, value & 77), atomicXor(ints + 5, value);
  atomicAdd(wide, 1ull << 33), atomicMax(wide + 1, (unsigned long long)abs(value) << 40);
  atomicAdd(real, 0.5f), atomicExch(real + 1, 7.0f);
}

__global__ void bits(const uint32_t* x, uint32_t (*out)[10]) {
  const uint32_t a = x[INDEX], b = 0x9e3779b9;
  const uint32_t results[] = {
      (uint32_t)__popc(a), (uint32_t)__clz(a), (uint32_t)__ffs(a),        __brev(a),
      __umulhi(a, b),      __umul24(a, b),     __byte_perm(a, b, 0x0172), __funnelshift_l(a, a, 7),
      __vaddus4(a, b),     __dp4a(a, b, 1u)};
  for (int k = 0; k < 10; k++) out[INDEX][k] = results[k];
}

__global__ void maths(const double* x, double (*out)[12]) {
  const double v = x[INDEX];
  double* o = out[INDEX];
  float sine, cosine;
  sincosf(v, &sine, &cosine);
  o[0] = sine, o[1] = cosine, o[2] = sinpi(9 * v), o[3] = cospif(v), o[4] = erf(erfinv(v));
  o[5] = normcdf(normcdfinv(fabs(v))), o[6] = norm3d(v, 2, 3), o[7] = rcbrt(v);
  o[8] = modf(5 * v, o + 9), o[10] = cyl_bessel_i0(3 * v), o[11] = __saturatef(2 * v) + M_PI;
}

__global__ void rounding(const float* x, float4* sums, int4* integers) {
  const float v = x[INDEX];
  sums[INDEX] = make_float4(__fadd_rn(v, 1e-4f), __fadd_rz(v, 1e-4f), __fadd_ru(v, 1e-4f),
                            __fadd_rd(v, 1e-4f));
  integers[INDEX] =
      make_int4(__float2int_rn(v), __float2int_rz(v), __float2int_ru(v), __float2int_rd(v * 1e8f));
}
