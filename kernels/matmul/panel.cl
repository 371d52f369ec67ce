// Short sums and large results, where writing is all of the cost. A block stages up to WS_ROWS rows
// of A, each thread holds WS_COLUMNS columns of B in registers, and rows are written whole.
//   WS_K        the length of the sums
//   WS_ACROSS   threads along a row
//   WS_C_WIDTH  WS_COLUMNS if a thread's columns are neighbours and written at once, else 1
//
// A write that covers part of a memory sector is slow. So a block takes every period-th row, all of
// which are misaligned alike, and starts its columns early enough to align them.

#define WS_CHUNKS ((WS_K + WS_COLUMNS - 1) / WS_COLUMNS)

WS_PACK(ws_chunk_t, WS_SUM, WS_COLUMNS);
WS_PACK(ws_c_pack_t, WS_RESULT, WS_C_WIDTH);

// Nothing here reads the results again, so they need not stay in the cache.
WS_FUNCTION void ws_write(WS_GLOBAL WS_RESULT* to, ws_c_pack_t pack) {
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
  const int step = WS_C_WIDTH > 1 ? 1 : WS_ACROSS;
  const ws_index_t first = unit.column + (int)(ws_thread() % WS_ACROSS * WS_C_WIDTH) -
                           (int)(start & (job.alignment - 1));
  WS_GLOBAL const WS_T* a = all_a + job.a.offset + (unit.a + WS_AT(job.a, top, 0));
  WS_GLOBAL const WS_T* b = all_b + job.b.offset + unit.b;
  WS_GLOBAL WS_RESULT* c = all_c + start + WS_AT(job.c, 0, first);

  WS_SUM held[WS_COLUMNS][WS_K];
  bool exists[WS_COLUMNS];
  WS_UNROLL
  for (int j = 0; j < WS_COLUMNS; j++) {
    const ws_index_t column = first + j * step;
    exists[j] = column >= 0 && column < (ws_index_t)job.n;
    WS_UNROLL
    for (int k = 0; k < WS_K; k++)
      held[j][k] = ws_widen(b[WS_AT(job.b, k, exists[j] ? column : 0)]);
  }
#pragma unroll 4
  for (int i = ws_thread(); i < rows * WS_K; i += WS_THREADS)
    ((WS_LOCAL WS_SUM*)staged[i / WS_K])[i % WS_K] =
        ws_widen(a[WS_AT(job.a, i / WS_K * period, i % WS_K)]);
  ws_barrier();

  for (int row = ws_thread() / WS_ACROSS; row < rows; row += WS_THREADS / WS_ACROSS) {
    WS_SUM sums[WS_COLUMNS];
    WS_UNROLL
    for (int j = 0; j < WS_COLUMNS; j++) sums[j] = ws_zero();
    WS_UNROLL
    for (int chunk = 0; chunk < WS_CHUNKS; chunk++) {
      const ws_chunk_t left = staged[row][chunk];
      WS_UNROLL
      for (int i = 0; i < WS_COLUMNS; i++) {
        const int k = chunk * WS_COLUMNS + i;
        WS_UNROLL
        for (int j = 0; j < WS_COLUMNS; j++)
          if (k < WS_K) sums[j] = ws_add_product(sums[j], left.elements[i], held[j][k]);
      }
    }
    WS_GLOBAL WS_RESULT* to = c + WS_AT(job.c, row * period, 0);
    if (WS_C_WIDTH == WS_COLUMNS && exists[0] && exists[WS_COLUMNS - 1]) {
      ws_c_pack_t pack;
      WS_UNROLL
      for (int j = 0; j < WS_C_WIDTH; j++) pack.elements[j] = ws_narrow(sums[j]);
      ws_write(to, pack);
    } else {
      WS_UNROLL
      for (int j = 0; j < WS_COLUMNS; j++)
        if (exists[j]) to[WS_AT(job.c, 0, j * step)] = ws_narrow(sums[j]);
    }
  }
}
