// A block takes WS_LINES lines, each with WS_TEAM threads. A thread holds the points of its
// butterflies, and between stages they pass through shared memory, where lines are WS_PITCH apart.
//
// A stage of some radix has `count` butterflies, and butterfly j takes the points j + i * count. A
// thread does one in each of its rounds, and holds that point at round + i * rounds.

#define WS_ROUNDS(count) (((count) + WS_TEAM - 1) / WS_TEAM)
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define WS_EACH_BUTTERFLY(count)                                                       \
  WS_UNROLL_INLINED                                                                    \
  for (int round = 0, j = line->rank; round < WS_ROUNDS(count); round++, j += WS_TEAM) \
    if ((count) % WS_TEAM == 0 || j < (count))
#define WS_EACH_POINT(radix) \
  WS_UNROLL_INLINED          \
  for (int i = 0; i < (radix); i++)
#define WS_HELD_AT(count) (round + i * WS_ROUNDS(count))

// In an update in place, one thread stores an element that another has loaded.
#ifdef __OPENCL_VERSION__
#define WS_SYNC() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#else
#define WS_SYNC ws_barrier
#endif

#if WS_SHARES_DYNAMICALLY
#define WS_DECLARE_SHARED extern __shared__ ws_point_t shared[]
#else
#define WS_DECLARE_SHARED WS_SHARED ws_point_t shared[WS_LINES * WS_PITCH]
#endif

WS_FUNCTION ws_line_t ws_seat(const ws_job_t* job, ws_line_t buffers, ws_u32 own, ws_u32 rank) {
  buffers.rank = rank;
  buffers.values += own * WS_PITCH;
  return ws_locate(job, buffers, ws_block() * WS_LINES + own);
}

// With `is_across`, neighbouring threads take neighbouring lines.
WS_FUNCTION ws_line_t ws_join_team(const ws_job_t* job, ws_line_t buffers, const bool is_across) {
  return is_across ? ws_seat(job, buffers, ws_thread() % WS_LINES, ws_thread() / WS_LINES % WS_TEAM)
                   : ws_seat(job, buffers, ws_thread() / WS_TEAM % WS_LINES, ws_thread() % WS_TEAM);
}

// Shares the first `count` places of all of the block's lines among its threads, in order.
#define WS_EACH_PLACE(count)                                                                    \
  WS_UNROLL_INLINED                                                                             \
  for (ws_u32 round = 0, at = ws_thread(); round < WS_ROUNDS(count); round++, at += WS_THREADS) \
    if ((count) % WS_TEAM == 0 || at < WS_LINES * (count))

// `done` is the product of the earlier radices.
WS_FUNCTION void ws_turn_all(const ws_line_t* line, ws_point_t* held, const int count,
                             const int radix, const int done, WS_GLOBAL const ws_point_t* roots) {
  WS_EACH_BUTTERFLY(count) {
    ws_turn(held + round, WS_ROUNDS(count), radix, done, (ws_u32)j % done, roots);
  }
}

#define WS_BUTTERFLIES(count, radix) \
  WS_EACH_BUTTERFLY(count) ws_butterfly_##radix(held + round, WS_ROUNDS(count));

// To keep neighbouring threads in different banks, `pad` places are spare after each `period`. No
// butterfly's results lie on both sides of those.
WS_FUNCTION void ws_scatter(const ws_line_t* line, const ws_point_t* held, const int count,
                            const int radix, const int done, const int period, const int pad) {
  WS_EACH_BUTTERFLY(count) {
    const ws_u32 first = done == count ? j : (ws_u32)j / done * done * radix + (ws_u32)j % done;
    WS_LOCAL ws_point_t* to = line->values + first + first / period * pad;
    WS_EACH_POINT(radix) to[i * done] = held[WS_HELD_AT(count)];
  }
}

// `period` divides `count`.
WS_FUNCTION void ws_gather(const ws_line_t* line, ws_point_t* held, const int count,
                           const int radix, const int period, const int pad) {
  WS_EACH_BUTTERFLY(count) {
    WS_LOCAL const ws_point_t* from = line->values + j + (ws_u32)j / period * pad;
    WS_EACH_POINT(radix) held[WS_HELD_AT(count)] = from[i * (count + count / period * pad)];
  }
}
