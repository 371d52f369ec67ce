// Long sums and few results. A block makes WS_ROWS by WS_COLUMNS of them, and its threads share the
// terms. Rows and columns past the end repeat the first.

WS_KERNEL(WS_THREADS) ws_main(WS_PARAMETERS) {
  WS_SHARED WS_SUM parts[WS_COLUMNS][WS_THREADS];
  const ws_unit_t unit = ws_locate(&job, ws_block());
  const int thread = ws_thread(), rows = ws_within(unit.row, job.m, WS_ROWS);
  const int columns = ws_within(unit.column, job.n, WS_COLUMNS);
  WS_GLOBAL const WS_T* a = all_a + job.a.offset + (unit.a + WS_AT(job.a, unit.row, 0));
  WS_GLOBAL const WS_T* b = all_b + job.b.offset + (unit.b + WS_AT(job.b, 0, unit.column));
  WS_GLOBAL WS_RESULT* c = all_c + job.c.offset + (unit.c + WS_AT(job.c, unit.row, unit.column));

  WS_SUM sums[WS_ROWS][WS_COLUMNS];
  WS_UNROLL
  for (int i = 0; i < WS_ROWS * WS_COLUMNS; i++) sums[i / WS_COLUMNS][i % WS_COLUMNS] = ws_zero();
#pragma unroll 2
  for (ws_index_t k = thread; k < unit.length; k += WS_THREADS) {
    WS_SUM right[WS_COLUMNS];
    WS_UNROLL
    for (int j = 0; j < WS_COLUMNS; j++)
      right[j] = ws_widen(b[WS_AT(job.b, k, j < columns ? j : 0)]);
    WS_UNROLL
    for (int i = 0; i < WS_ROWS; i++) {
      const WS_SUM left = ws_widen(a[WS_AT(job.a, i < rows ? i : 0, k)]);
      WS_UNROLL
      for (int j = 0; j < WS_COLUMNS; j++) sums[i][j] = ws_add_product(sums[i][j], left, right[j]);
    }
  }

  // For each row, 32 threads gather each column's parts, and then one of them finishes.
  const int column = thread / 32, lane = thread % 32;
  WS_UNROLL
  for (int i = 0; i < WS_ROWS; i++) {
    WS_UNROLL
    for (int j = 0; j < WS_COLUMNS; j++) parts[j][thread] = sums[i][j];
    ws_barrier();
    WS_SUM sum = ws_zero();
    if (column < WS_COLUMNS) {
      for (int at = lane; at < WS_THREADS; at += 32) sum = ws_add(sum, parts[column][at]);
      parts[column][lane] = sum;
    }
    ws_barrier();
    if (!lane && i < rows && column < columns) {
      for (int at = 1; at < 32; at++) sum = ws_add(sum, parts[column][at]);
      c[WS_AT(job.c, i, column)] = ws_narrow(sum);
    }
    ws_barrier();
  }
}
