// Stable ranking. A team of WS_LANES threads has a counter for each digit, which holds the next
// free place times WS_COUNTER_UNIT. ws_take_place gives each lane a place for its digit, the lower
// lanes first. Every thread of the block calls it.

#ifdef __CUDACC_RTC__

#define WS_LANES 32
#define WS_COUNTER_UNIT 1u
#define WS_COUNTER_PITCH WS_DIGITS

// The lanes that agree on one bit of the digit. The complement is a product with a -1 that the
// compiler cannot see, and so runs beside the logic unit, which limits this kernel.
WS_FUNCTION ws_u32 ws_agreeing(ws_u32 digit, int bit) {
  ws_u32 lanes, lower, others;
  asm("mov.u32 %0, %%lanemask_lt; mov.u32 %1, %%lanemask_ge;" : "=r"(lower), "=r"(others));
  asm volatile(
      "{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, 0xffffffff;"
      "  @!p mad.lo.s32 %0, %0, %2, %2; }"
      : "=r"(lanes)
      : "r"(digit & 1u << bit), "r"(lower + others));
  return lanes;
}

// The lanes with the same digit. A vote for each bit is quicker than the match instruction.
WS_FUNCTION ws_u32 ws_peers(ws_u32 digit) {
  ws_u32 peers = 0xffffffff;
  WS_UNROLL
  for (int bit = 0; bit < 8; bit += 2) {
    const ws_u32 a = ws_agreeing(digit, bit), b = ws_agreeing(digit, bit + 1);
    asm("lop3.b32 %0, %0, %1, %2, 0x80;" : "+r"(peers) : "r"(a), "r"(b));  // all three
  }
  return peers;
}

WS_FUNCTION ws_u32 ws_take_place(ws_u32* counters, ws_u32 digit, ws_u32 lane) {
  const ws_u32 peers = ws_peers(digit), last = 31 - __clz(peers);
  const ws_u32 before = __popc(peers & ((1u << lane) - 1));
  ws_u32 first;
  if (lane == last) first = atomicAdd(&counters[digit], before + 1);
  __syncwarp();
  return __shfl_sync(0xffffffff, first, last) + before;
}

#else

// Lanes find their peers by setting a bit each in the counter's lower half.
#define WS_LANES 16
#define WS_COUNTER_UNIT 0x10000u
#define WS_COUNTER_PITCH (WS_DIGITS + 1)

WS_FUNCTION ws_u32 ws_take_place(WS_LOCAL ws_u32* counters, ws_u32 digit, ws_u32 lane) {
  const ws_u32 own = 1u << lane;
  ws_local_add(&counters[digit], own);
  ws_barrier();
  const ws_u32 counter = counters[digit], peers = counter % WS_COUNTER_UNIT;
  const ws_u32 before = popcount(peers & (own - 1));
  ws_barrier();
  // As an addition, this may come before or after those of the next call.
  if (peers < 2 * own) ws_local_add(&counters[digit], (before + 1) * WS_COUNTER_UNIT - peers);
  return counter / WS_COUNTER_UNIT + before;
}

#endif

#define WS_TEAMS (WS_THREADS / WS_LANES)
