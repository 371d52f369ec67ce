// CUDA's index variables, barriers and warp operations, for the CPU.

// The units of a linked program share a thread's state.
#ifdef WS_LINKED
#define WS_STATE __attribute__((weak)) __thread
#else
#define WS_STATE static __thread
#endif

#if defined(WS_INSTRUMENTED) && !defined(WS_LINKED)
// The instrumentation passes over WS_QUIET functions, and over reads of constants. So each index
// has two names: a constant for the kernel, and a variable for the loop that runs it.
#define WS_INDEX(name)                                                    \
  extern "C" {                                                            \
  __attribute__((used)) __thread uint3 ws_##name;                         \
  extern __attribute__((visibility("hidden"))) const __thread uint3 name; \
  }                                                                       \
  __asm__(".set " #name ", ws_" #name);
WS_INDEX(threadIdx)
WS_INDEX(blockIdx)
WS_INDEX(blockDim)
WS_INDEX(gridDim)
#else
WS_STATE uint3 threadIdx, blockIdx, blockDim, gridDim;
#define ws_threadIdx threadIdx
#define ws_blockIdx blockIdx
#define ws_blockDim blockDim
#define ws_gridDim gridDim
#endif

#ifdef WS_INSTRUMENTED
#define WS_UNSEEN __attribute__((no_sanitize("thread", "alignment"), noinline))
#define WS_QUIET static WS_UNSEEN
#else
#define WS_UNSEEN
#define WS_QUIET static inline
#endif

// Reports give the line of the call, not one inside a function that is declared so.
#ifdef __clang__
#define WS_INLINE inline __attribute__((always_inline, nodebug))
#else
#define WS_INLINE inline __attribute__((always_inline))
#endif
#define WS_SITE const char *ws_file = __builtin_FILE(), int ws_line = __builtin_LINE()
#define WS_HERE ws_file, ws_line

constexpr int warpSize = WS_CPU_WARP_SIZE;
WS_STATE ws_cpu_run_t* ws_current;
WS_STATE bool ws_has_waited;  // in this block

WS_QUIET unsigned ws_thread_number() {
  return (ws_threadIdx.z * ws_blockDim.y + ws_threadIdx.y) * ws_blockDim.x + ws_threadIdx.x;
}
WS_INLINE unsigned ws_lane() { return ws_thread_number() % warpSize; }

WS_QUIET const ws_cpu_meeting_t* ws_wait(int whom, unsigned mask, unsigned long long value,
                                         WS_SITE) {
  const unsigned x = ws_threadIdx.x, y = ws_threadIdx.y, z = ws_threadIdx.z;
  ws_has_waited = true;
  const ws_cpu_meeting_t* meeting =
      ws_current->ws_wait(ws_current, ws_thread_number(), whom, mask, value, {WS_HERE});
  ws_threadIdx = {x, y, z};
  return meeting;
}

WS_QUIET void ws_fail(const char* what, WS_SITE) {
  ws_current->ws_fail(ws_current, ws_thread_number(), {WS_HERE}, what);
}
#ifdef NDEBUG
#define assert(...) ((void)0)
#else
#define assert(...) ((__VA_ARGS__) ? (void)0 : ws_fail("assert(" #__VA_ARGS__ ") failed"))
#endif
WS_INLINE void __trap(WS_SITE) { ws_fail("__trap() was called", WS_HERE); }

// ---- Blocks ----

WS_INLINE void __syncthreads(WS_SITE) { ws_wait(WS_CPU_WAIT_BLOCK, 0, 0, WS_HERE); }
WS_QUIET int __syncthreads_count(int vote, WS_SITE) {
  return ws_wait(WS_CPU_WAIT_BLOCK, 0, vote, WS_HERE)->ws_votes;
}
WS_INLINE int __syncthreads_or(int vote, WS_SITE) { return __syncthreads_count(vote, WS_HERE) > 0; }
WS_INLINE int __syncthreads_and(int vote, WS_SITE) { return !__syncthreads_count(!vote, WS_HERE); }

// ---- Warps ----

WS_INLINE void __syncwarp(unsigned mask = ~0u, WS_SITE) {
  ws_wait(WS_CPU_WAIT_LANES, mask, 0, WS_HERE);
}
WS_QUIET unsigned __activemask(WS_SITE) {
  return ws_wait(WS_CPU_WAIT_CONVERGED, 0, 0, WS_HERE)->ws_lanes;
}
WS_INLINE void __nanosleep(unsigned, WS_SITE) { ws_wait(WS_CPU_WAIT_CONVERGED, 0, 0, WS_HERE); }

template <class T>
WS_INLINE unsigned long long ws_to_bits(T value) {
  static_assert(sizeof value <= 8, "a warp exchanges values of up to 8 bytes");
  unsigned long long bits = 0;
  __builtin_memcpy(&bits, &value, sizeof value);
  return bits;
}

// The lanes that bring `wanted`, or with `is_inverted` anything else.
WS_QUIET unsigned ws_lanes_with(unsigned mask, unsigned long long value, unsigned long long wanted,
                                bool is_inverted, WS_SITE) {
  const ws_cpu_meeting_t* meeting = ws_wait(WS_CPU_WAIT_LANES, mask, value, WS_HERE);
  unsigned lanes = 0;
  for (int lane = 0; lane < warpSize; lane++)
    lanes |= unsigned((meeting->ws_values[lane] == wanted) != is_inverted) << lane;
  return lanes & meeting->ws_lanes;
}
WS_INLINE unsigned __ballot_sync(unsigned mask, int vote, WS_SITE) {
  return ws_lanes_with(mask, vote, 0, true, WS_HERE);
}
WS_INLINE int __any_sync(unsigned mask, int vote, WS_SITE) {
  return __ballot_sync(mask, vote, WS_HERE) != 0;
}
WS_INLINE int __all_sync(unsigned mask, int vote, WS_SITE) {
  return !__ballot_sync(mask, !vote, WS_HERE);
}
WS_INLINE int __uni_sync(unsigned mask, int vote, WS_SITE) {
  return !ws_lanes_with(mask, !vote, !vote, true, WS_HERE);
}
template <class T>
WS_INLINE unsigned __match_any_sync(unsigned mask, T value, WS_SITE) {
  return ws_lanes_with(mask, ws_to_bits(value), ws_to_bits(value), false, WS_HERE);
}
template <class T>
WS_INLINE unsigned __match_all_sync(unsigned mask, T value, int* agree, WS_SITE) {
  *agree = !ws_lanes_with(mask, ws_to_bits(value), ws_to_bits(value), true, WS_HERE);
  return *agree ? mask : 0;
}

// A lane that takes no part gives the caller's own value.
WS_QUIET unsigned long long ws_shuffle(unsigned mask, unsigned long long value, unsigned from,
                                       WS_SITE) {
  const ws_cpu_meeting_t* meeting = ws_wait(WS_CPU_WAIT_LANES, mask, value, WS_HERE);
  return meeting->ws_lanes >> from & 1 ? meeting->ws_values[from] : value;
}
// The warp is cut into segments of `width` lanes. `first` starts the caller's.
#define WS_SHUFFLE(name, source)                                                                 \
  template <class T>                                                                             \
  WS_INLINE T name(unsigned mask, T value, unsigned by, int width = warpSize, WS_SITE) {         \
    const unsigned lane = ws_lane(), first = lane & -width;                                      \
    const unsigned long long bits = ws_shuffle(mask, ws_to_bits(value), (source) % 32, WS_HERE); \
    __builtin_memcpy(&value, &bits, sizeof value);                                               \
    return value;                                                                                \
  }
WS_SHUFFLE(__shfl_sync, first + by % width)
WS_SHUFFLE(__shfl_up_sync, lane - first >= by % 32 ? lane - by : lane)
WS_SHUFFLE(__shfl_down_sync, lane + by % 32 < first + width ? lane + by : lane)
WS_SHUFFLE(__shfl_xor_sync, (lane ^ by % 32) < first + width ? lane ^ by : lane)

#define WS_WARP_REDUCE(name, combine)                                                      \
  template <class T>                                                                       \
  WS_QUIET T name(unsigned mask, T a, WS_SITE) {                                           \
    const ws_cpu_meeting_t* meeting = ws_wait(WS_CPU_WAIT_LANES, mask, a, WS_HERE);        \
    for (unsigned rest = meeting->ws_lanes & ~(1u << ws_lane()); rest; rest &= rest - 1) { \
      const T b = (T)meeting->ws_values[__builtin_ctz(rest)];                              \
      a = combine;                                                                         \
    }                                                                                      \
    return a;                                                                              \
  }
WS_WARP_REDUCE(__reduce_add_sync, (unsigned)a + b)
WS_WARP_REDUCE(__reduce_min_sync, b < a ? b : a)
WS_WARP_REDUCE(__reduce_max_sync, b > a ? b : a)
WS_WARP_REDUCE(__reduce_and_sync, a& b)
WS_WARP_REDUCE(__reduce_or_sync, a | b)
WS_WARP_REDUCE(__reduce_xor_sync, a ^ b)
