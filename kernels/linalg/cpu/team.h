// Square matrices of side WS_N on the CPU. A group of WS_TEAM of them is interleaved, so that each
// takes one lane of the processor's vectors. WS_OPTIONS are the routine's.

#define WS_FOR(i, first, end) WS_KEEP_LOOP for (int i = (first); i < (end); i++)
#define WS_LANES(l) \
  WS_INDEPENDENT    \
  WS_FOR(l, 0, WS_TEAM)

// One element of each matrix.
typedef WS_T ws_lanes_t[WS_TEAM] __attribute__((aligned(sizeof(WS_T) * WS_TEAM)));
typedef ws_lanes_t ws_square_t[WS_N][WS_N];

typedef struct {
  int present;  // the other lanes repeat the last matrix
  int k;
  ws_stored_t source[WS_TEAM], a[WS_TEAM], b[WS_TEAM];
  char* vector[WS_TEAM];
  ws_i64* flag;
} ws_group_t;

WS_FUNCTION void ws_fail(const ws_group_t* group, bool has_failed) {
  if (has_failed) *group->flag = 1;
}

// These two move some columns, from the stored matrices' `first` on.
WS_FUNCTION void ws_load(ws_square_t to, const ws_stored_t* from, ws_i64 first, int columns) {
  WS_FOR(i, 0, WS_N) WS_FOR(j, 0, columns) {
    const ws_i64 place = i * from->row + (first + j) * from->column;
    WS_UNROLL
    for (int l = 0; l < WS_TEAM; l++) to[i][j][l] = from[l].at[place];
  }
}

// Repeated matrices are written again, with the same values.
WS_FUNCTION void ws_store(const ws_stored_t* to, const ws_square_t from, ws_i64 first,
                          int columns) {
  WS_FOR(i, 0, WS_N) WS_FOR(j, 0, columns) {
    const ws_i64 place = i * to->row + (first + j) * to->column;
    WS_UNROLL
    for (int l = 0; l < WS_TEAM; l++) to[l].at[place] = from[i][j][l];
  }
}

WS_FUNCTION void ws_set_identity(ws_square_t a) {
  WS_FOR(i, 0, WS_N) WS_FOR(j, 0, WS_N) WS_LANES(l) a[i][j][l] = ws_number(i == j, 0);
}

// Takes multiples of one row from another, between two columns.
WS_FUNCTION void ws_subtract(ws_lanes_t* to, const ws_lanes_t times, const ws_lanes_t* from,
                             int first, int end) {
  ws_lanes_t factor;
  WS_LANES(l) factor[l] = ws_minus(times[l]);
#pragma GCC unroll 4
  for (int j = first; j < end; j++)
    WS_LANES(l) to[j][l] = ws_add_product(to[j][l], factor[l], from[j][l]);
}
