// Many rows, each multiplied by a small matrix of WS_K by WS_COLUMNS that stays in registers.

static void ws_multiply(ws_i64 first_block, ws_i64 last_block, WS_PARAMETERS) {
  for (ws_i64 number = first_block * job.units_in_block;
       number < last_block * job.units_in_block && number < job.units; number++) {
    const ws_unit_t unit = ws_locate(&job, number);
    const WS_T* a = all_a + job.a.offset + unit.a + WS_AT(job.a, unit.row, 0);
    const WS_T* b = all_b + job.b.offset + unit.b;
    WS_RESULT* c = all_c + job.c.offset + unit.c + WS_AT(job.c, unit.row, 0);
    WS_SUM held[WS_K][WS_COLUMNS];
    for (int k = 0; k < WS_K; k++)
      for (int j = 0; j < WS_COLUMNS; j++)
        held[k][j] = ws_widen(b[k * job.b.row + j * (WS_B_WIDTH > 1 ? 1 : job.b.column)]);

    for (int rows = ws_within(unit.row, job.m, job.rows); rows--; a += job.a.row, c += job.c.row) {
      WS_SUM sums[WS_COLUMNS] = {};
      WS_UNROLL
      for (int k = 0; k < WS_K; k++) {
        const WS_SUM left = ws_widen(a[k * job.a.column]);
        for (int j = 0; j < WS_COLUMNS; j++) sums[j] = ws_add_product(sums[j], left, held[k][j]);
      }
      for (int j = 0; j < WS_COLUMNS; j++)
        c[j * (WS_C_WIDTH > 1 ? 1 : job.c.column)] = ws_narrow(sums[j]);
    }
  }
}

WS_CPU_KERNEL(ws_multiply)
