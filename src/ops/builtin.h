// What the launches of built-in kernels share: the device's limits, and division by multiplying.
#ifndef WS_OPS_BUILTIN_H
#define WS_OPS_BUILTIN_H

#include <inttypes.h>

#include "runtime/device.h"

// The most that describes a kernel's loop, whatever the device allows.
enum { WS_MAX_LOOP_WORDS = 1024 };

// Whether the device takes `bytes` of arguments, which describe that many arrays and axes.
WS_MUST_CHECK static inline ws_status_t ws_check_argument_bytes(const ws_device_t* device,
                                                                size_t bytes, int arrays,
                                                                int rank) {
  const size_t limit =
      WS_MIN(WS_MAX_LOOP_WORDS * sizeof(int64_t), (size_t)device->target->max_parameter_size);
  if (bytes <= limit) return WS_OK;
  if (rank <= 1)
    return WS_FAIL(
        WS_ERROR_VALUE,
        "%d arrays need %zu bytes of arguments, and %s allows %zu; use fewer in one call", arrays,
        bytes, device->id, limit);
  return WS_FAIL(WS_ERROR_VALUE,
                 "%d arrays over %d axes that do not merge need more than the %zu bytes of "
                 "arguments that %s allows; make some of them contiguous",
                 arrays, rank, limit, device->id);
}

WS_MUST_CHECK static inline ws_status_t ws_fail_too_many_blocks(const ws_device_t* device,
                                                                int64_t elements) {
  return WS_FAIL(WS_ERROR_VALUE, "%" PRId64 " elements are more than one kernel on %s can cover",
                 elements, device->id);
}

// Writes an extent, and Granlund and Montgomery's multiplier and shift for dividing by it.
// Dividends have 32 or 64 bits, of which the top one is clear.
static inline int64_t* ws_write_divisor(int64_t extent, bool is_wide, int64_t* words) {
  const int shift = ws_log2_up((uint64_t)extent);
  const uint64_t excess = (UINT64_C(1) << shift) - (uint64_t)extent;
  __extension__ typedef unsigned __int128 wide_t;
  words[0] = extent;
  words[1] = (int64_t)(1 + (is_wide ? (uint64_t)(((wide_t)excess << 64) / (uint64_t)extent)
                                    : (excess << 32) / (uint64_t)extent));
  words[2] = shift;
  return words + 3;
}

#endif
