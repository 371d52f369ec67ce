// <stdio.h> for device code.
#ifndef WS_LIBC_STDIO_H
#define WS_LIBC_STDIO_H

namespace std {
// clang-format off
using ::printf;
// clang-format on
}  // namespace std

#endif
