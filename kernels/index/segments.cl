// Reduces segments along the middle one of three axes, with a team of threads for each result.
//
// So that no team has much to read, the planner first reduces every WS_GROUP neighbours, then every
// WS_GROUP of those, and so on; for that WS_IS_EVEN stands in for the starts. A long segment reads
// only its ragged ends at each level, and leaves its whole groups to the next.

// As task_t in src/ops/index/segments.c.
typedef struct {
  ws_i64 outer, length, inner, segments;
  ws_i64 levels, team_shift;
} ws_task_t;

#ifdef WS_CPU_KERNEL
#define WS_RUN 16
#define WS_EACH_LANE WS_KEEP_LOOP  // GCC 12 sums widened integers wrongly if this loop is unrolled
#define WS_TEAM 1
#define WS_MEMBER 0
#else
#define WS_RUN 4
#define WS_EACH_LANE WS_UNROLL
#define WS_TEAM (1 << (int)task.team_shift)
#define WS_MEMBER ((int)ws_thread() & (WS_TEAM - 1))
#define WS_SHARED_VALUES WS_THREADS
#endif

// Takes this thread's share of the elements from `first` up to `end` into `total`.
#define WS_TAKE(elements, load, first, end)                                 \
  {                                                                         \
    const int size = (int)((end) - (first));                                \
    const ws_i64 step = WS_TEAM * inner;                                    \
    ws_i64 at = ((first) + WS_MEMBER) * inner;                              \
    int k = WS_MEMBER;                                                      \
    if (k + (WS_RUN - 1) * WS_TEAM < size) {                                \
      WS_V parts[WS_RUN];                                                   \
      for (int j = 0; j < WS_RUN; j++) parts[j] = WS_IDENTITY;              \
      for (; k + (WS_RUN - 1) * WS_TEAM < size; k += WS_RUN * WS_TEAM) {    \
        WS_EACH_LANE for (int j = 0; j < WS_RUN; j++) {                     \
          const WS_V item = (WS_V)(load((elements)[at + j * step]));        \
          parts[j] = WS_COMBINE(parts[j], item);                            \
        }                                                                   \
        at += WS_RUN * step;                                                \
      }                                                                     \
      for (int j = 0; j < WS_RUN; j++) total = WS_COMBINE(total, parts[j]); \
    }                                                                       \
    for (; k < size; k += WS_TEAM, at += step) {                            \
      const WS_V item = (WS_V)(load((elements)[at]));                       \
      total = WS_COMBINE(total, item);                                      \
    }                                                                       \
  }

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
    const bool is_last = WS_IS_EVEN || level == task.levels || end - first < 2 * WS_GROUP;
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
  const ws_i64 result = i >> task.team_shift;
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
