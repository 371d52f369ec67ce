// What the kernels for factorisations share. A team of WS_TEAM threads works on each unit, which is
// usually one matrix. Each algorithm is written once, for teams of any size and for three homes:
//   WS_M, WS_N   if not 0, the matrix has that shape, and lives in one thread's registers. A system
//                then has WS_K columns, and WS_OPTIONS
//   WS_ROOM      if not 0, it lives in that many elements of a block's shared memory
//   otherwise    it is worked on in its result's place, which is column-major
//
// A GPU's threads would read and write their own matrices far apart. So where an operand's matrices
// are dense and row-major, its bit of WS_STAGED is set, and the block moves them all through shared
// memory, in which each thread has WS_STAGE elements. If any bit is set, results are staged too. A
// staged operand's address is that of the block's first matrix.

#if WS_M
#define WS_HOME
#elif WS_ROOM
#define WS_HOME WS_LOCAL
#else
#define WS_HOME WS_GLOBAL
#endif

// Registers cannot be indexed, so every loop over a matrix in them is unrolled.
#if WS_M && WS_UNROLLS
#define WS_IN_REGISTERS 1
#define WS_FOR(i, first, end) WS_UNROLL_INLINED for (int i = (first); i < (end); i++)
#else
#define WS_IN_REGISTERS 0
#define WS_FOR(i, first, end) for (int i = (first); i < (end); i++)
#endif

#if WS_TEAM == 1
#define WS_RANK 0
#define WS_SHARE WS_FOR
#define WS_SYNC() (void)0
#define WS_SCRATCH
#else
#define WS_RANK ((int)ws_thread())
// Shares a loop's passes among the team.
#define WS_SHARE(i, first, end) for (int i = (first) + WS_RANK; i < (end); i += WS_TEAM)
#define WS_SCRATCH WS_LOCAL
#ifdef __OPENCL_VERSION__
#define WS_SYNC() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#else
#define WS_SYNC() ws_barrier()
#endif
#endif

#if WS_M || WS_ROOM
typedef struct {
  WS_HOME WS_T* at;
  int row, column;
} ws_matrix_t;
#else
typedef ws_stored_t ws_matrix_t;
#endif

typedef struct {
  int m, n, k, options;
  ws_i64 part;
  ws_stored_t source, a, b;
  WS_GLOBAL char* vector;
  WS_GLOBAL ws_i64* flag;
  ws_matrix_t first, second;  // homes for a and for b
  WS_SCRATCH WS_R* scratch;
#if WS_STAGED
  WS_LOCAL WS_T* stage;
  int present;  // the block's units. Its other threads work on stand-ins, and write nothing
#endif
} ws_unit_t;

// Whether this thread writes the unit's single results.
#if WS_STAGED
#define WS_LEADS(unit) ((int)ws_thread() < (unit)->present)
#else
#define WS_LEADS(unit) (WS_RANK == 0)
#endif

// The sum of the team's values, or the largest. Every thread gets the same.
WS_FUNCTION WS_R ws_gather(const ws_unit_t* unit, WS_R value, const bool is_sum) {
#if WS_TEAM > 1
  enum { GROUPS = WS_TEAM > 64 ? 16 : 4 };
  WS_LOCAL WS_R* scratch = unit->scratch;
  scratch[WS_RANK] = value;
  WS_SYNC();
  if (WS_RANK < GROUPS) {
    for (int i = WS_RANK + GROUPS; i < WS_TEAM; i += GROUPS)
      value = is_sum ? value + scratch[i] : ws_larger(value, scratch[i]);
    scratch[WS_TEAM + WS_RANK] = value;
  }
  WS_SYNC();
  value = scratch[WS_TEAM];
  for (int i = 1; i < GROUPS; i++)
    value = is_sum ? value + scratch[WS_TEAM + i] : ws_larger(value, scratch[WS_TEAM + i]);
#endif
  return value;
}

WS_FUNCTION WS_T ws_gather_sum(const ws_unit_t* unit, WS_T value) {
  const WS_R real = ws_gather(unit, ws_real(value), true);
  return ws_number(real, WS_IS_COMPLEX ? ws_gather(unit, ws_imag(value), true) : 0);
}

WS_FUNCTION void ws_fail(const ws_unit_t* unit, bool has_failed) {
  if (has_failed && WS_LEADS(unit)) *unit->flag = 1;
}

WS_FUNCTION ws_matrix_t ws_transposed(ws_matrix_t matrix) {
  const ws_matrix_t other = {matrix.at, matrix.column, matrix.row};
  return other;
}

#if WS_STAGED
// Element e of the block's matrices, each of which has `size`.
#define WS_STAGED_AT(unit, e, size) (unit)->stage[(e) + (e) / (size) * (WS_STAGE - (size))]
#define WS_OWN_STAGE(unit, i) (unit)->stage[ws_thread() * WS_STAGE + (i)]
#endif

WS_FUNCTION void ws_load(const ws_unit_t* unit, ws_matrix_t to, ws_stored_t from, int m, int n) {
#if WS_STAGED
  if (from.is_staged) {
    const ws_u32 size = m * n;
    ws_barrier();
    WS_FOR(i, 0, m * n) {
      const ws_u32 e = i * WS_THREADS + ws_thread();
      WS_STAGED_AT(unit, e, size) = e < unit->present * size ? from.at[e] : ws_number(1, 0);
    }
    ws_barrier();
    WS_FOR(i, 0, m) WS_FOR(j, 0, n) WS_AT(to, i, j) = WS_OWN_STAGE(unit, i * n + j);
    return;
  }
#endif
  WS_FOR(j, 0, n) WS_SHARE(i, 0, m) WS_AT(to, i, j) = WS_AT(from, i, j);
  WS_SYNC();
}

// Results go to WS_OUT, and then ws_finish follows.
#if WS_STAGED
#define WS_OUT(unit, to, i, j, n) WS_OWN_STAGE(unit, (i) * (n) + (j))
#else
#define WS_OUT(unit, to, i, j, n) WS_AT(to, i, j)
#endif

WS_FUNCTION void ws_finish(const ws_unit_t* unit, ws_stored_t to, int m, int n) {
#if WS_STAGED
  const ws_u32 size = m * n;
  ws_barrier();
  WS_FOR(i, 0, m * n) {
    const ws_u32 e = i * WS_THREADS + ws_thread();
    if (e < unit->present * size) to.at[e] = WS_STAGED_AT(unit, e, size);
  }
  ws_barrier();
#endif
}

WS_FUNCTION void ws_store(const ws_unit_t* unit, ws_stored_t to, ws_matrix_t from, int m, int n) {
#if WS_M || WS_ROOM
  WS_SYNC();
  WS_FOR(j, 0, n) WS_SHARE(i, 0, m) WS_OUT(unit, to, i, j, n) = WS_AT(from, i, j);
  ws_finish(unit, to, m, n);
#endif
}

// Exchanges row k of an m by n matrix with a row that is not above it.
WS_FUNCTION void ws_exchange(ws_matrix_t a, int m, int n, int k, int other) {
#if WS_IN_REGISTERS
  WS_FOR(i, k + 1, m) WS_FOR(j, 0, n) {
    const WS_T upper = WS_AT(a, k, j), lower = WS_AT(a, i, j);
    WS_AT(a, k, j) = i == other ? lower : upper;
    WS_AT(a, i, j) = i == other ? upper : lower;
  }
#else
  WS_SHARE(j, 0, n) {
    const WS_T upper = WS_AT(a, k, j);
    WS_AT(a, k, j) = WS_AT(a, other, j);
    WS_AT(a, other, j) = upper;
  }
#endif
}
