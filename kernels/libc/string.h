// <string.h> for device code.
#ifndef WS_LIBC_STRING_H
#define WS_LIBC_STRING_H

namespace std {
// clang-format off
using ::size_t; using ::memcpy; using ::memset;
// clang-format on
}  // namespace std

#endif
