#pragma once
#include <pyopencl-random123/array.h>

#define R123_PHILOX(bits, factor, factor0, factor1, bump0, bump1)                     \
  R123_GENERATOR(philox2x##bits, r123array2x##bits, r123array1x##bits, 10)            \
  static inline r123array2x##bits philox2x##bits##_R(uint count, r123array2x##bits x, \
                                                     r123array1x##bits key) {         \
    for (; count; count--, key.v[0] += bump0) {                                       \
      const r123array2x##bits next = {                                                \
          {mul_hi(factor, x.v[0]) ^ key.v[0] ^ x.v[1], factor * x.v[0]}};             \
      x = next;                                                                       \
    }                                                                                 \
    return x;                                                                         \
  }                                                                                   \
  R123_GENERATOR(philox4x##bits, r123array4x##bits, r123array2x##bits, 10)            \
  static inline r123array4x##bits philox4x##bits##_R(uint count, r123array4x##bits x, \
                                                     r123array2x##bits key) {         \
    for (; count; count--, key.v[0] += bump0, key.v[1] += bump1) {                    \
      const r123array4x##bits next = {                                                \
          {mul_hi(factor1, x.v[2]) ^ x.v[1] ^ key.v[0], factor1 * x.v[2],             \
           mul_hi(factor0, x.v[0]) ^ x.v[3] ^ key.v[1], factor0 * x.v[0]}};           \
      x = next;                                                                       \
    }                                                                                 \
    return x;                                                                         \
  }

R123_PHILOX(32, 0xD256D193u, 0xD2511F53u, 0xCD9E8D57u, 0x9E3779B9u, 0xBB67AE85u)
R123_PHILOX(64, 0xD2B74407B1CE6E93ul, 0xD2E7470EE14C6C93ul, 0xCA5A826395121157ul,
            0x9E3779B97F4A7C15ul, 0xBB67AE8584CAA73Bul)
