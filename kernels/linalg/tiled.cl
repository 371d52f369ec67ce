// Any product. A block walks the sums WS_DEPTH terms at a time through shared memory, and fetches
// the next terms while it multiplies. Each thread makes WS_ROWS by WS_COLUMNS results.
//   WS_ACROSS                     threads along a row
//   WS_A_ALONG_SUM, WS_B_ALONG_SUM  whether the operand's terms are its nearest neighbours
//   WS_C_WIDTH                    how many results are written at once

#define WS_DOWN (WS_THREADS / WS_ACROSS)
#define WS_HEIGHT (WS_DOWN * WS_ROWS)
#define WS_BREADTH (WS_ACROSS * WS_COLUMNS)
// A thread's rows and columns come in runs of up to 16 bytes, next to its neighbour's.
#define WS_RUN(count) ((count) * sizeof(WS_SUM) > 16 ? (int)(16 / sizeof(WS_SUM)) : (count))
#define WS_A_RUN WS_RUN(WS_ROWS)
#define WS_B_RUN WS_RUN(WS_COLUMNS)
#define WS_SHARE(lines) (((lines)*WS_DEPTH + WS_THREADS - 1) / WS_THREADS)

WS_PACK_TYPE(ws_a_run_t, WS_SUM, WS_A_RUN);
WS_PACK_TYPE(ws_b_run_t, WS_SUM, WS_B_RUN);
WS_PACK_TYPE(ws_c_pack_t, WS_RESULT, WS_C_WIDTH);

// A tile holds WS_DEPTH terms of some lines: rows of A, or columns of B.
typedef struct {
  int lines, is_along_sum;  // constants
  int present;              // the lines that exist
  ws_index_t line_stride, term_stride;
} ws_tile_t;

WS_FUNCTION int ws_line_of(ws_tile_t tile, int i) {
  const ws_u32 thread = ws_thread(), lines = tile.lines;
  return tile.is_along_sum ? thread / WS_DEPTH + i * (WS_THREADS / WS_DEPTH) : thread % lines;
}

WS_FUNCTION int ws_term_of(ws_tile_t tile, int i) {
  const ws_u32 thread = ws_thread(), lines = tile.lines;
  return tile.is_along_sum ? thread % WS_DEPTH : thread / lines + i * (WS_THREADS / lines);
}

WS_FUNCTION void ws_fetch(ws_tile_t tile, WS_GLOBAL const WS_T* from, int terms, WS_T* share) {
  const WS_T zero = {0};
  WS_UNROLL
  for (int i = 0; i < WS_SHARE(tile.lines); i++) {
    const int line = ws_line_of(tile, i), term = ws_term_of(tile, i);
    share[i] = zero;
    if (line < tile.present && term < terms)
      share[i] = from[line * tile.line_stride + term * tile.term_stride];
  }
}

WS_FUNCTION void ws_stage(ws_tile_t tile, const WS_T* share, WS_LOCAL WS_SUM* to, int pitch) {
  WS_UNROLL
  for (int i = 0; i < WS_SHARE(tile.lines); i++) {
    const int line = ws_line_of(tile, i), term = ws_term_of(tile, i);
    if (tile.lines * WS_DEPTH % WS_THREADS == 0 || (line < tile.lines && term < WS_DEPTH))
      to[term * pitch + line] = ws_widen(share[i]);
  }
}

WS_KERNEL(WS_THREADS) ws_main(WS_PARAMETERS) {
  // The spare run spreads one line's terms over the banks.
  enum { a_pitch = WS_HEIGHT / WS_A_RUN + 1, b_pitch = WS_BREADTH / WS_B_RUN + 1 };
  WS_SHARED ws_a_run_t lefts[WS_DEPTH * a_pitch];
  WS_SHARED ws_b_run_t rights[WS_DEPTH * b_pitch];
  const ws_unit_t unit = ws_locate(&job, ws_block());
  const int x = ws_thread() % WS_ACROSS, y = ws_thread() / WS_ACROSS;
  const ws_tile_t a_tile = {WS_HEIGHT, WS_A_ALONG_SUM, ws_within(unit.row, job.m, WS_HEIGHT),
                            (ws_index_t)job.a.row, (ws_index_t)job.a.column};
  const ws_tile_t b_tile = {WS_BREADTH, WS_B_ALONG_SUM, ws_within(unit.column, job.n, WS_BREADTH),
                            (ws_index_t)job.b.column, (ws_index_t)job.b.row};
  WS_GLOBAL const WS_T* a = all_a + job.a.offset + (unit.a + WS_AT(job.a, unit.row, 0));
  WS_GLOBAL const WS_T* b = all_b + job.b.offset + (unit.b + WS_AT(job.b, 0, unit.column));

  WS_SUM sums[WS_ROWS][WS_COLUMNS];
  WS_UNROLL
  for (int i = 0; i < WS_ROWS * WS_COLUMNS; i++) sums[i / WS_COLUMNS][i % WS_COLUMNS] = ws_zero();
  WS_T a_share[WS_SHARE(WS_HEIGHT)], b_share[WS_SHARE(WS_BREADTH)];
  ws_fetch(a_tile, a, ws_within(0, unit.length, WS_DEPTH), a_share);
  ws_fetch(b_tile, b, ws_within(0, unit.length, WS_DEPTH), b_share);

  for (ws_index_t done = 0; done < unit.length; done += WS_DEPTH) {
    ws_stage(a_tile, a_share, (WS_LOCAL WS_SUM*)lefts, WS_HEIGHT + WS_A_RUN);
    ws_stage(b_tile, b_share, (WS_LOCAL WS_SUM*)rights, WS_BREADTH + WS_B_RUN);
    ws_barrier();
    a += WS_DEPTH * job.a.column;
    b += WS_DEPTH * job.b.row;
    ws_fetch(a_tile, a, ws_within(done + WS_DEPTH, unit.length, WS_DEPTH), a_share);
    ws_fetch(b_tile, b, ws_within(done + WS_DEPTH, unit.length, WS_DEPTH), b_share);
#if WS_DEPTH > 4
#pragma unroll 8
#else
    WS_NO_UNROLL
#endif
    for (int k = 0; k < WS_DEPTH; k++) {
      ws_a_run_t left[WS_ROWS / WS_A_RUN];
      ws_b_run_t right[WS_COLUMNS / WS_B_RUN];
      WS_UNROLL
      for (int i = 0; i < WS_ROWS / WS_A_RUN; i++) left[i] = lefts[k * a_pitch + i * WS_DOWN + y];
      WS_UNROLL
      for (int j = 0; j < WS_COLUMNS / WS_B_RUN; j++)
        right[j] = rights[k * b_pitch + j * WS_ACROSS + x];
      WS_UNROLL
      for (int i = 0; i < WS_ROWS; i++) {
        WS_UNROLL
        for (int j = 0; j < WS_COLUMNS; j++)
          sums[i][j] = ws_add_product(sums[i][j], left[i / WS_A_RUN].elements[i % WS_A_RUN],
                                      right[j / WS_B_RUN].elements[j % WS_B_RUN]);
      }
    }
    ws_barrier();
  }

  WS_GLOBAL WS_RESULT* c = all_c + job.c.offset + (unit.c + WS_AT(job.c, unit.row, unit.column));
  WS_UNROLL
  for (int i = 0; i < WS_ROWS; i++) {
    const int row = (i / WS_A_RUN * WS_DOWN + y) * WS_A_RUN + i % WS_A_RUN;
    WS_UNROLL
    for (int j = 0; j < WS_COLUMNS; j += WS_C_WIDTH) {
      const int column = (j / WS_B_RUN * WS_ACROSS + x) * WS_B_RUN + j % WS_B_RUN;
      ws_c_pack_t pack;
      WS_UNROLL
      for (int e = 0; e < WS_C_WIDTH; e++) pack.elements[e] = ws_narrow(sums[i][j + e]);
      if (row < a_tile.present && column < b_tile.present)
        *(WS_GLOBAL ws_c_pack_t*)(c + WS_AT(job.c, row, column)) = pack;
    }
  }
}
