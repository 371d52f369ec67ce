// Square matrices of side WS_N on a GPU. A team of WS_TEAM neighbouring lanes takes each, and a
// lane keeps one row in its registers. WS_OPTIONS are the routine's.
//
// NVIDIA's lanes exchange values within their warp. Elsewhere they use shared memory and barriers,
// so all of a block's threads take the same path through whatever exchanges or synchronises.

#if defined(__CUDA_ARCH__) || defined(__NV_CL_C_VERSION)
#define WS_HAS_WARPS 1
#define WS_SYNC() asm volatile("bar.warp.sync 0xffffffff;" ::: "memory")
#else
#define WS_HAS_WARPS 0
#define WS_SYNC() ws_barrier()
#endif

#define WS_FOR(i, first, end) WS_UNROLL_INLINED for (int i = (first); i < (end); i++)
// For bounds that an outer loop moves. Compilers unroll a nest fully only if all its counts are
// fixed.
#define WS_WITHIN(i, first, end, most) WS_FOR(i, 0, most) if (i >= (first) && i < (end))

// Rows in shared memory are made of packs. An odd number of them spreads the rows over the banks.
#define WS_WIDTH (16 / (int)sizeof(WS_T))
#define WS_PACKS ((WS_N + WS_WIDTH - 1) / WS_WIDTH)
#define WS_PITCH (WS_PACKS | 1)
#define WS_PADDED (WS_PACKS * WS_WIDTH)

typedef struct __attribute__((aligned(16))) {
  WS_T elements[WS_WIDTH];
} ws_pack_t;

typedef struct {
  int lane, k;
  bool is_spare;  // it repeats the last matrix, and writes nothing
  ws_stored_t source, a, b;
  WS_GLOBAL char* vector;
  WS_GLOBAL ws_i64* flag;
  WS_LOCAL ws_pack_t* held;  // the team's matrix
  WS_LOCAL WS_R* scratch;    // the block's, with one place for each thread
} ws_team_t;

#define WS_HELD(team, i, j) ((WS_LOCAL WS_T*)(team)->held)[(i) * (WS_PITCH * WS_WIDTH) + (j)]

WS_FUNCTION WS_R ws_real_from(const ws_team_t* team, WS_R value, int lane) {
#if WS_HAS_WARPS
  union {
    WS_R value;
    ws_u32 words[sizeof(WS_R) / 4];
  } moved = {value};
  WS_FOR(i, 0, (int)sizeof(WS_R) / 4)
  asm volatile("shfl.sync.idx.b32 %0, %1, %2, %3, 0xffffffff;"
               : "=r"(moved.words[i])
               : "r"(moved.words[i]), "r"(lane), "r"((32 - WS_TEAM) << 8 | 31));
  return moved.value;
#else
  team->scratch[ws_thread()] = value;
  WS_SYNC();
  value = team->scratch[ws_thread() - team->lane + lane];
  WS_SYNC();
  return value;
#endif
}

// The value that another lane of the team gives.
WS_FUNCTION WS_T ws_from(const ws_team_t* team, WS_T value, int lane) {
  const WS_R real = ws_real_from(team, ws_real(value), lane);
  return ws_number(real, WS_IS_COMPLEX ? ws_real_from(team, ws_imag(value), lane) : 0);
}

WS_FUNCTION WS_R ws_largest(const ws_team_t* team, WS_R value) {
  WS_UNROLL_INLINED
  for (int distance = WS_TEAM / 2; distance; distance /= 2)
    value = fmax(value, ws_real_from(team, value, team->lane ^ distance));
  return value;
}

// The least of the team's numbers, which are below 2^24.
WS_FUNCTION int ws_least(const ws_team_t* team, int number) {
#if WS_HAS_WARPS
  WS_UNROLL_INLINED
  for (int distance = WS_TEAM / 2; distance; distance /= 2) {
    int other;
    asm volatile("shfl.sync.bfly.b32 %0, %1, %2, 31, 0xffffffff;"
                 : "=r"(other)
                 : "r"(number), "r"(distance));
    number = min(number, other);
  }
  return number;
#else
  return (int)-ws_largest(team, (WS_R)-number);
#endif
}

// Whether it holds for any of the threads that must take the same path.
WS_FUNCTION bool ws_anywhere(const ws_team_t* team, bool holds) {
  int any = holds;
#if WS_HAS_WARPS
  asm volatile(
      "{ .reg .pred p; setp.ne.s32 p, %0, 0; vote.sync.any.pred p, p, 0xffffffff;"
      " selp.s32 %0, 1, 0, p; }"
      : "+r"(any));
#else
  team->scratch[ws_thread()] = any;
  WS_SYNC();
  for (int i = 0; i < WS_THREADS; i++) any |= team->scratch[i] != 0;
  WS_SYNC();
#endif
  return any;
}

WS_FUNCTION bool ws_has_row(const ws_team_t* team) { return team->lane < WS_N && !team->is_spare; }

WS_FUNCTION void ws_fail(const ws_team_t* team, bool has_failed) {
  if (has_failed && !team->is_spare && team->lane == 0) *team->flag = 1;
}

// Reads the packs of a held row that have its columns from `first` to `end`.
WS_FUNCTION void ws_read_row(const ws_team_t* team, int i, int first, int end, WS_T* row) {
  WS_WITHIN(p, first / WS_WIDTH, (end + WS_WIDTH - 1) / WS_WIDTH, WS_PACKS) {
    const ws_pack_t pack = team->held[i * WS_PITCH + p];
    WS_FOR(e, 0, WS_WIDTH) row[p * WS_WIDTH + e] = pack.elements[e];
  }
}

WS_FUNCTION void ws_write_row(const ws_team_t* team, int i, int first, const WS_T* row) {
  WS_WITHIN(p, first / WS_WIDTH, WS_PACKS, WS_PACKS) {
    ws_pack_t pack;
    WS_FOR(e, 0, WS_WIDTH) pack.elements[e] = row[p * WS_WIDTH + e];
    team->held[i * WS_PITCH + p] = pack;
  }
}

// Lanes without a row of their own read the first.
WS_FUNCTION int ws_own_row(const ws_team_t* team) { return team->lane < WS_N ? team->lane : 0; }

// In this and the next, the lanes lie along whichever axis is nearer in memory.
WS_FUNCTION void ws_hold_source(const ws_team_t* team) {
  const ws_stored_t from = team->source;
  const bool by_rows = from.column * from.column <= from.row * from.row;
  const int own = ws_own_row(team);
  WS_GLOBAL const WS_T* first = from.at + own * (by_rows ? from.column : from.row);
  WS_T line[WS_N];
  WS_FOR(i, 0, WS_N) line[i] = first[i * (by_rows ? from.row : from.column)];
  if (team->lane < WS_N && by_rows) WS_FOR(i, 0, WS_N) WS_HELD(team, i, own) = line[i];
  if (team->lane < WS_N && !by_rows) WS_FOR(i, 0, WS_N) WS_HELD(team, own, i) = line[i];
  WS_SYNC();
}

WS_FUNCTION void ws_store_held(const ws_team_t* team, ws_stored_t to) {
  WS_SYNC();
  const int own = team->lane;
  if (ws_has_row(team) && to.column == 1)
    WS_FOR(i, 0, WS_N) WS_AT(to, i, own) = WS_HELD(team, i, own);
  else if (ws_has_row(team))
    for (int j = 0; j < WS_N; j++) WS_AT(to, own, j) = WS_HELD(team, own, j);
}

// Jacobi's methods pair the lanes off as in a tournament: seat s meets seat WS_LAST - s, and then
// all but the last move down a seat.
#define WS_LAST ((WS_N - 1) | 1)

WS_FUNCTION int ws_seated(int seat, int round) {
  return seat >= WS_LAST ? seat : seat + round - (seat + round >= WS_LAST ? WS_LAST : 0);
}

// The place of the lane's value among the team's, in rising order.
WS_FUNCTION int ws_rank(const ws_team_t* team, WS_R value) {
  int rank = 0;
  WS_FOR(j, 0, WS_N) {
    const WS_R other = ws_real_from(team, value, j);
    rank += other < value || (other == value && j < team->lane);
  }
  return rank;
}
