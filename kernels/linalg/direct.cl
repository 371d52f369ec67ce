// Small matrices, read straight from memory, where the cache serves the repeats. A unit is
// WS_COLUMNS neighbours in a row of the result, and a thread makes WS_DEPTH units.
//   WS_K        the length of the sums, or 0 if it is an argument
//   WS_A_WIDTH  how many elements of a row of A are read at once
//   WS_B_WIDTH  the same for B: 1 or WS_COLUMNS

WS_PACK_TYPE(ws_a_pack_t, WS_T, WS_A_WIDTH);
WS_PACK_TYPE(ws_b_pack_t, WS_T, WS_B_WIDTH);
WS_PACK_TYPE(ws_c_pack_t, WS_RESULT, WS_COLUMNS);

WS_KERNEL(WS_THREADS) ws_main(WS_PARAMETERS) {
  const ws_index_t first = (ws_index_t)ws_block() * (WS_THREADS * WS_DEPTH) + ws_thread();
  const ws_index_t units = (ws_index_t)job.units;
  ws_c_pack_t results[WS_DEPTH];
  ws_index_t places[WS_DEPTH];

  // With no store or branch among them, the loads of all the units are in flight together.
  WS_UNROLL
  for (int pass = 0; pass < WS_DEPTH; pass++) {
    const ws_index_t number = first + pass * WS_THREADS;
    const ws_unit_t unit = ws_locate(&job, number < units ? number : units - 1);
    WS_GLOBAL const WS_T* a = all_a + job.a.offset + (unit.a + WS_AT(job.a, unit.row, 0));
    WS_GLOBAL const WS_T* b = all_b + job.b.offset + (unit.b + WS_AT(job.b, 0, unit.column));
    WS_SUM sums[WS_COLUMNS];
    WS_UNROLL
    for (int j = 0; j < WS_COLUMNS; j++) sums[j] = ws_zero();
#if WS_K
    WS_UNROLL
#endif
    for (int k = 0; k < (WS_K ? WS_K : (int)job.k); k += WS_A_WIDTH) {
      const ws_a_pack_t left = *(WS_GLOBAL const ws_a_pack_t*)(a + WS_AT(job.a, 0, k));
      WS_UNROLL
      for (int step = 0; step < WS_A_WIDTH; step++) {
        WS_UNROLL
        for (int j = 0; j < WS_COLUMNS; j += WS_B_WIDTH) {
          const ws_b_pack_t right = *(WS_GLOBAL const ws_b_pack_t*)(b + WS_AT(job.b, k + step, j));
          WS_UNROLL
          for (int i = 0; i < WS_B_WIDTH; i++)
            sums[j + i] = ws_add_product(sums[j + i], ws_widen(left.elements[step]),
                                         ws_widen(right.elements[i]));
        }
      }
    }
    WS_UNROLL
    for (int j = 0; j < WS_COLUMNS; j++) results[pass].elements[j] = ws_narrow(sums[j]);
    places[pass] = unit.c + WS_AT(job.c, unit.row, unit.column);
  }

  WS_UNROLL
  for (int pass = 0; pass < WS_DEPTH; pass++)
    if (first + pass * WS_THREADS < units)
      *(WS_GLOBAL ws_c_pack_t*)(all_c + job.c.offset + places[pass]) = results[pass];
}
