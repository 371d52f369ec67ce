// Small integer arithmetic, and reference counts.
#ifndef WS_BASE_INTEGER_H
#define WS_BASE_INTEGER_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

static inline int64_t ws_abs(int64_t x) { return x < 0 ? -x : x; }
static inline int64_t ws_divide_up(int64_t x, int64_t unit) { return x / unit + (x % unit > 0); }
static inline int64_t ws_round_up(int64_t x, int64_t unit) { return ws_divide_up(x, unit) * unit; }
// The smallest n with 2^n >= x.
static inline int ws_log2_up(uint64_t x) { return x <= 1 ? 0 : 64 - __builtin_clzll(x - 1); }

typedef atomic_size_t ws_refcount_t;

static inline void ws_refcount_retain(ws_refcount_t* count) {
  atomic_fetch_add_explicit(count, 1, memory_order_relaxed);
}

// True if that was the last reference.
static inline bool ws_refcount_release(ws_refcount_t* count) {
  return atomic_fetch_sub_explicit(count, 1, memory_order_acq_rel) == 1;
}

#endif
