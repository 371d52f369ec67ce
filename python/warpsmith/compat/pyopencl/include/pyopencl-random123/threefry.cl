#pragma once
#include <pyopencl-random123/array.h>

// The last arguments are the rotations: for each of eight rounds, one for each pair of words.
#define R123_THREEFRY(words, bits, parity, ...)                                                  \
  R123_GENERATOR(threefry##words##x##bits, r123array##words##x##bits, r123array##words##x##bits, \
                 20)                                                                             \
  static inline r123array##words##x##bits threefry##words##x##bits##_R(                          \
      uint count, r123array##words##x##bits x, r123array##words##x##bits key) {                  \
    const uint##bits##_t turns[] = {__VA_ARGS__};                                                \
    uint##bits##_t keys[words + 1];                                                              \
    keys[words] = parity;                                                                        \
    for (int k = 0; k < words; k++) {                                                            \
      keys[words] ^= keys[k] = key.v[k];                                                         \
      x.v[k] += keys[k];                                                                         \
    }                                                                                            \
    for (uint r = 0; r < count; r++) {                                                           \
      for (int pair = 0; pair < words / 2; pair++) {                                             \
        const int other = (2 * pair + 1 + 2 * (r & 1)) % words;                                  \
        x.v[2 * pair] += x.v[other];                                                             \
        x.v[other] = rotate(x.v[other], turns[r % 8 * (words / 2) + pair]) ^ x.v[2 * pair];      \
      }                                                                                          \
      if (r % 4 != 3) continue;                                                                  \
      for (int k = 0; k < words; k++) x.v[k] += keys[(r / 4 + 1 + k) % (words + 1)];             \
      x.v[words - 1] += r / 4 + 1;                                                               \
    }                                                                                            \
    return x;                                                                                    \
  }

R123_THREEFRY(2, 32, 0x1BD11BDAu, 13, 15, 26, 6, 17, 29, 16, 24)
R123_THREEFRY(4, 32, 0x1BD11BDAu, 10, 26, 11, 21, 13, 27, 23, 5, 6, 20, 17, 11, 25, 10, 18, 20)
R123_THREEFRY(2, 64, 0x1BD11BDAA9FC1A22ul, 16, 42, 12, 31, 16, 32, 24, 21)
R123_THREEFRY(4, 64, 0x1BD11BDAA9FC1A22ul, 14, 16, 52, 57, 23, 40, 5, 37, 25, 33, 46, 12, 58, 22,
              32, 32)
