// What the kernels for factorisations share. A team of WS_TEAM threads works on each unit, which is
// usually one matrix. Each algorithm is written once, for teams of any size and for three homes:
//   WS_M, WS_N   if not 0, the matrix has that shape, and lives in one thread's registers
//   WS_ROOM      if not 0, it lives in that many elements of a block's shared memory
//   otherwise    it is worked on in its result's place, which is column-major
// src/backend/solver.h says what each routine does with its operands, and names the options.

// src/ops/linalg/routine.c writes this. The offset and the step to the next matrix count bytes.
typedef struct {
  ws_i64 offset, step, row, column;
} ws_place_t;

typedef struct {
  ws_place_t source, a, b, vector;
  ws_i64 units, units_in_block, parts;  // a matrix has `parts` units
  ws_i32 m, n, k, options;
} ws_job_t;

#define WS_PARAMETERS                                                             \
  WS_GLOBAL const char *all_source, WS_GLOBAL char *all_a, WS_GLOBAL char *all_b, \
      WS_GLOBAL char *all_vector, WS_GLOBAL ws_i64 *flag, const ws_job_t job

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

typedef struct {
  WS_GLOBAL WS_T* at;
  ws_i64 row, column;
} ws_stored_t;

#if WS_M || WS_ROOM
typedef struct {
  WS_HOME WS_T* at;
  int row, column;
} ws_matrix_t;
#else
typedef ws_stored_t ws_matrix_t;
#endif

#define WS_AT(matrix, i, j) (matrix).at[(i) * (matrix).row + (j) * (matrix).column]

typedef struct {
  int m, n, k, options;
  ws_i64 part;
  ws_stored_t source, a, b;
  WS_GLOBAL char* vector;
  WS_GLOBAL ws_i64* flag;
  ws_matrix_t first, second;  // homes for a and for b
  WS_SCRATCH WS_R* scratch;
} ws_unit_t;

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
  if (has_failed && WS_RANK == 0) *unit->flag = 1;
}

WS_FUNCTION ws_matrix_t ws_transposed(ws_matrix_t matrix) {
  const ws_matrix_t other = {matrix.at, matrix.column, matrix.row};
  return other;
}

WS_FUNCTION void ws_load(ws_matrix_t to, ws_stored_t from, int m, int n) {
  WS_FOR(j, 0, n) WS_SHARE(i, 0, m) WS_AT(to, i, j) = WS_AT(from, i, j);
  WS_SYNC();
}

WS_FUNCTION void ws_store(ws_stored_t to, ws_matrix_t from, int m, int n) {
#if WS_M || WS_ROOM
  WS_SYNC();
  WS_FOR(j, 0, n) WS_SHARE(i, 0, m) WS_AT(to, i, j) = WS_AT(from, i, j);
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
