// Launching built-in kernels: the one helper that finds or builds them, and what their arguments
// share.
#ifndef WS_OPS_BUILTIN_H
#define WS_OPS_BUILTIN_H

#include <inttypes.h>

#include "base/map.h"
#include "runtime/device/device.h"
#include "runtime/queue/submit.h"

// Appends a built-in program's source, which follows the back end's prelude.
typedef ws_status_t (*ws_source_writer_t)(const void* context, ws_text_t* source);

typedef struct ws_builtin_t {
  ws_device_t* device;
  // The kernels of its family. The key is all that the source depends on, and tells devices apart.
  ws_map_t* kernels;
  const void* key;
  size_t key_size;
  // Called only for a new key, so a warm launch makes no text.
  ws_source_writer_t write;
  const void* context;
  int64_t blocks, threads;  // on the host, a block is one thread
  int64_t shared;           // bytes, beyond those that the kernel declares
} ws_builtin_t;

WS_MUST_CHECK ws_status_t ws_builtin_launch(const ws_builtin_t* kernel, size_t count,
                                            const ws_argument_t* arguments);

// Between these two, a launch by this thread that lacks its kernel does nothing but ask for it. If
// several were asked for, the second builds them side by side. Failures are left for the next
// launch to meet. The kernels' families must outlive the second call.
void ws_builtin_gather(void);
void ws_builtin_build_gathered(void);
// Counts the kernels that all threads have compiled or loaded.
extern atomic_uint ws_builtin_builds;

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
