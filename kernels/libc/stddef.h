// <stddef.h> for device code.
#ifndef WS_LIBC_STDDEF_H
#define WS_LIBC_STDDEF_H

#ifndef offsetof
#ifdef __CUDACC_RTC__
#define offsetof(type, member) ((size_t)__INTADDR__(&((type*)0)->member))
#else
#define offsetof __builtin_offsetof
#endif
#endif

namespace std {
// clang-format off
using ::size_t; using ::ptrdiff_t;
// clang-format on
}  // namespace std

#endif
