// Short sums and large results, where writing is all of the cost. A block stages up to WS_ROWS rows
// of A, each thread holds WS_COLUMNS columns of B in registers, and rows are written whole.
//   WS_K        the length of the sums
//   WS_ACROSS   threads along a row
//   WS_C_WIDTH  WS_COLUMNS if a thread's columns are neighbours and written at once, else 1
//   WS_B_ALONG_SUM  whether B's terms are its nearest neighbours
//
// A write that covers part of a memory sector is slow. So a block takes every period-th row, all of
// which are misaligned alike, and starts its columns early enough to align them.

#define WS_BREADTH (WS_ACROSS * WS_COLUMNS)
#define WS_CHUNKS ((WS_K + WS_COLUMNS - 1) / WS_COLUMNS)

WS_PACK_TYPE(ws_chunk_t, WS_SUM, WS_COLUMNS);
WS_PACK_TYPE(ws_c_pack_t, WS_RESULT, WS_C_WIDTH);

WS_FUNCTION bool ws_exists(const ws_job_t* job, ws_index_t column) {
  return column >= 0 && column < (ws_index_t)job->n;
}

// Nothing here reads the results again, so they need not stay in the cache.
WS_FUNCTION void ws_write(WS_GLOBAL WS_RESULT* to, const WS_SUM* sums) {
  ws_c_pack_t pack;
  WS_UNROLL
  for (int j = 0; j < WS_C_WIDTH; j++) pack.elements[j] = ws_narrow(sums[j]);
#if defined(__CUDA_ARCH__) && WS_SIZE * WS_C_WIDTH == 16
  union {
    ws_c_pack_t pack;
    ws_u32 words[4];
  } bits = {pack};
  asm volatile("st.global.cs.v4.b32 [%0], {%1, %2, %3, %4};" ::"l"(to), "r"(bits.words[0]),
               "r"(bits.words[1]), "r"(bits.words[2]), "r"(bits.words[3]));
#else
  *(WS_GLOBAL ws_c_pack_t*)to = pack;
#endif
}

WS_KERNEL(WS_THREADS) ws_main(WS_PARAMETERS) {
  WS_SHARED ws_chunk_t staged[WS_ROWS][WS_CHUNKS];
  const ws_unit_t unit = ws_locate(&job, ws_block());
  const ws_index_t period = (ws_index_t)job.period, tile = unit.row / (ws_index_t)job.rows;
  const ws_index_t top = (tile & -period) * (ws_index_t)job.rows + (tile & (period - 1));
  const int rows = ws_within(0, ((ws_index_t)job.m - top + period - 1) / period, (int)job.rows);
  const ws_i64 start = job.c.offset + (unit.c + WS_AT(job.c, top, 0));
  const ws_index_t left = unit.column - (int)(start & (job.alignment - 1));
  const int first = ws_thread() % WS_ACROSS * WS_C_WIDTH, step = WS_C_WIDTH > 1 ? 1 : WS_ACROSS;
  WS_GLOBAL const WS_T* a = all_a + job.a.offset + (unit.a + WS_AT(job.a, top, 0));
  WS_GLOBAL const WS_T* b = all_b + job.b.offset + unit.b;

  // Each thread stages one term of many rows, so that neighbouring threads read neighbouring terms.
  const int term = ws_thread() % WS_K, line = ws_thread() / WS_K, lines = WS_THREADS / WS_K;
#if WS_B_ALONG_SUM
  WS_SHARED ws_chunk_t turned[WS_K][WS_ACROSS + 1];
  WS_UNROLL
  for (int j = 0; j < WS_BREADTH; j += lines) {
    const ws_index_t column = ws_exists(&job, left + line + j) ? left + line + j : 0;
    const WS_SUM element = ws_widen(b[WS_AT(job.b, term, column)]);
    if (line < lines && line + j < WS_BREADTH) ((WS_LOCAL WS_SUM*)turned[term])[line + j] = element;
  }
#endif
#pragma unroll 4
  for (int i = line < lines ? line : rows; i < rows; i += lines)
    ((WS_LOCAL WS_SUM*)staged[i])[term] = ws_widen(a[WS_AT(job.a, i * period, term)]);
  ws_barrier();

  WS_SUM held[WS_COLUMNS][WS_K];
  bool exists[WS_COLUMNS];
  WS_UNROLL
  for (int j = 0; j < WS_COLUMNS; j++) {
    const int column = first + j * step;
    exists[j] = ws_exists(&job, left + column);
    WS_UNROLL
    for (int k = 0; k < WS_K; k++) {
#if WS_B_ALONG_SUM
      held[j][k] = WS_C_WIDTH > 1 ? turned[k][ws_thread() % WS_ACROSS].elements[j]
                                  : ((WS_LOCAL WS_SUM*)turned[k])[column];
#else
      held[j][k] = ws_widen(b[WS_AT(job.b, k, exists[j] ? left + column : 0)]);
#endif
    }
  }
  const bool is_pack = WS_C_WIDTH == WS_COLUMNS && exists[0] && exists[WS_COLUMNS - 1];
  const int down = WS_THREADS / WS_ACROSS, first_row = ws_thread() / WS_ACROSS;
  const ws_index_t apart = WS_C_WIDTH > 1 ? 1 : WS_AT(job.c, 0, step);
  WS_GLOBAL WS_RESULT* c = all_c + start + WS_AT(job.c, first_row * period, left + first);
  if (left + first >= (ws_index_t)job.n || left + first + WS_C_WIDTH <= 0) return;

#pragma unroll 2
  for (int row = first_row; row < rows; row += down, c += down * job.period * job.c.row) {
    WS_SUM sums[WS_COLUMNS];
    WS_UNROLL
    for (int j = 0; j < WS_COLUMNS; j++) sums[j] = ws_zero();
    WS_UNROLL
    for (int chunk = 0; chunk < WS_CHUNKS; chunk++) {
      const ws_chunk_t terms = staged[row][chunk];
      WS_UNROLL
      for (int i = 0; i < WS_COLUMNS; i++) {
        const int k = chunk * WS_COLUMNS + i;
        WS_UNROLL
        for (int j = 0; j < WS_COLUMNS; j++)
          if (k < WS_K) sums[j] = ws_add_product(sums[j], terms.elements[i], held[j][k]);
      }
    }
    if (is_pack) ws_write(c, sums);
    WS_UNROLL
    for (int j = 0; j < WS_COLUMNS; j++)
      if (exists[j] && !is_pack) c[j * apart] = ws_narrow(sums[j]);
  }
}
