// <stdlib.h> for device code.
#ifndef WS_LIBC_STDLIB_H
#define WS_LIBC_STDLIB_H

namespace std {
// clang-format off
using ::size_t; using ::abs; using ::labs; using ::llabs; using ::malloc; using ::free;
// clang-format on
}  // namespace std

#endif
