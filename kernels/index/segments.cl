// Reduces segments along the middle one of three axes, with a team of threads for each result.
//
// So that no team has much to read, the planner first reduces every WS_GROUP neighbours, then every
// WS_GROUP of those, and so on; for that WS_IS_EVEN stands in for the starts. A long segment reads
// only its ragged ends at each level, and leaves its whole groups to the next.

// As task_t in src/ops/index/segments.c.
typedef struct {
  ws_i64 outer, length, inner, segments;
  ws_i64 levels;
} ws_task_t;

// WS_TAKE takes this thread's share of the elements from `first` up to `end` into `total`.
#ifdef WS_CPU_KERNEL

#define WS_RUN 16
// GCC 12 sums widened integers wrongly if the loop over a run is unrolled.
#define WS_TAKE(elements, load, first, end)                                 \
  {                                                                         \
    ws_i64 at = first;                                                      \
    if (at + WS_RUN <= end) {                                               \
      WS_V parts[WS_RUN];                                                   \
      for (int j = 0; j < WS_RUN; j++) parts[j] = WS_IDENTITY;              \
      for (; at + WS_RUN <= end; at += WS_RUN) {                            \
        WS_KEEP_LOOP                                                        \
        for (int j = 0; j < WS_RUN; j++) {                                  \
          const WS_V item = (WS_V)(load((elements)[(at + j) * inner]));     \
          parts[j] = WS_COMBINE(parts[j], item);                            \
        }                                                                   \
      }                                                                     \
      for (int j = 0; j < WS_RUN; j++) total = WS_COMBINE(total, parts[j]); \
    }                                                                       \
    for (; at < end; at++) {                                                \
      const WS_V item = (WS_V)(load((elements)[at * inner]));               \
      total = WS_COMBINE(total, item);                                      \
    }                                                                       \
  }

#else

#define WS_RUN 8
#define WS_TEAM (1 << WS_TEAM_SHIFT)
#define WS_MEMBER ((int)ws_thread() & (WS_TEAM - 1))
#define WS_SHARED_VALUES WS_THREADS
#define WS_TAKE(elements, load, first, end)                                                 \
  for (int left = (int)(end - first) - WS_MEMBER; left > 0; left -= WS_RUN * WS_TEAM) {     \
    WS_V items[WS_RUN];                                                                     \
    WS_UNROLL                                                                               \
    for (int j = 0; j < WS_RUN; j++)                                                        \
      items[j] = j * WS_TEAM < left                                                         \
                     ? (WS_V)(load((elements + (end - left) * inner)[j * WS_TEAM * inner])) \
                     : WS_IDENTITY;                                                         \
    WS_UNROLL                                                                               \
    for (int j = 0; j < WS_RUN; j++) total = WS_COMBINE(total, items[j]);                   \
  }

#endif

WS_FUNCTION WS_V ws_share_of(ws_i64 result, WS_GLOBAL const WS_T1* values,
                             WS_GLOBAL const ws_i64* starts, WS_GLOBAL const WS_V* groups,
                             const ws_task_t task) {
  const ws_i64 inner = WS_HAS_INNER ? task.inner : 1, line = result / inner;
  const ws_i64 plane = WS_HAS_OUTER ? line / task.segments : 0;
  const ws_i64 segment = line - plane * task.segments, column = result - line * inner;
  ws_i64 length = task.length, first = WS_IS_EVEN ? segment * WS_GROUP : starts[segment];
  ws_i64 end = segment + 1 == task.segments ? length
               : WS_IS_EVEN                 ? first + WS_GROUP
                                            : starts[segment + 1];
  if (end <= first) end = first + 1;
  WS_V total = WS_IDENTITY;
  for (int level = 0;; level++) {
    const bool is_last = !WS_HAS_LEVELS || level == task.levels || end - first < 2 * WS_GROUP;
    const ws_i64 low = (first + WS_GROUP - 1) / WS_GROUP, high = end / WS_GROUP;
    const ws_i64 origin = plane * length * inner + column;
    for (int side = 0; side < 2 - is_last; side++) {
      const ws_i64 from = side ? high * WS_GROUP : first,
                   to = side || is_last ? end : low * WS_GROUP;
      if (level)
        WS_TAKE(groups + origin, +, from, to)
      else
        WS_TAKE(values + origin, WS_LOAD, from, to)
    }
    if (is_last) return total;
    if (level) groups += task.outer * length * inner;
    first = low, end = high, length = (length + WS_GROUP - 1) / WS_GROUP;
  }
}

#ifdef WS_CPU_KERNEL
WS_FUNCTION void ws_item(ws_i64 i, WS_V* out, const WS_T1* values, const ws_i64* starts,
                         const WS_V* groups, const ws_task_t task) {
  out[i] = ws_share_of(i, values, starts, groups, task);
}
#else
WS_FUNCTION void ws_item(ws_i64 i, WS_GLOBAL WS_V* out, WS_GLOBAL const WS_T1* values,
                         WS_GLOBAL const ws_i64* starts, WS_GLOBAL const WS_V* groups,
                         const ws_task_t task, WS_LOCAL WS_V* shares) {
  const ws_i64 result = i >> WS_TEAM_SHIFT;
  const bool is_wanted = result < task.outer * task.segments * task.inner;
  WS_V total = is_wanted ? ws_share_of(result, values, starts, groups, task) : WS_IDENTITY;
#ifdef __CUDACC_RTC__
  for (int reach = WS_TEAM / 2; reach; reach /= 2) {
    const WS_V other = __shfl_down_sync(0xffffffff, total, reach);
    total = WS_COMBINE(total, other);
  }
#else
  shares[ws_thread()] = total;
  ws_barrier();
  for (int k = 1; !WS_MEMBER && k < WS_TEAM; k++)
    total = WS_COMBINE(total, shares[ws_thread() + k]);
#endif
  if (is_wanted && !WS_MEMBER) out[result] = total;
}
#endif
