// WS_CODE_OF(type): the code of any type, as kernels/cuda/signature.h defines codes.
#define WS_SAME(type, other, letter, lanes) \
  (__builtin_types_compatible_p(type, other) ? (letter) | (lanes) << 8 : 0)
#define WS_FAMILY(type, other, letter)                                       \
  (WS_SAME(type, other, letter, 1) | WS_SAME(type, other##2, letter, 2) |    \
   WS_SAME(type, other##3, letter, 3) | WS_SAME(type, other##4, letter, 4) | \
   WS_SAME(type, other##8, letter, 8) | WS_SAME(type, other##16, letter, 16))

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define WS_DOUBLES(type) WS_FAMILY(type, double, 'f')
#else
#define WS_DOUBLES(type) 0
#endif

#define WS_NUMBER(type)                                                                     \
  (WS_FAMILY(type, char, 'h') | WS_FAMILY(type, uchar, 'u') | WS_FAMILY(type, short, 'i') | \
   WS_FAMILY(type, ushort, 'u') | WS_FAMILY(type, int, 'i') | WS_FAMILY(type, uint, 'u') |  \
   WS_FAMILY(type, long, 'i') | WS_FAMILY(type, ulong, 'u') | WS_FAMILY(type, float, 'f') | \
   WS_SAME(type, signed char, 'i', 1) | WS_SAME(type, half, 'f', 1) | WS_DOUBLES(type))

#define WS_CODE_OF(type)                                         \
  ((ulong) __alignof__(type) << 56 | (ulong)sizeof(type) << 32 | \
   (WS_NUMBER(type) ? WS_NUMBER(type) : 's' | 1 << 8))
