// Finds each group's matrices, and runs WS_ROUTINE on them.

static void ws_run_groups(ws_i64 first_block, ws_i64 last_block, WS_PARAMETERS) {
  for (ws_i64 first = first_block * job.units_in_block;
       first < last_block * job.units_in_block && first < job.units; first += WS_TEAM) {
    ws_group_t group;
    group.present = job.units - first < WS_TEAM ? (int)(job.units - first) : WS_TEAM;
    group.k = job.k;
    group.flag = flag;
    for (int l = 0; l < WS_TEAM; l++) {
      const ws_i64 matrix = first + (l < group.present ? l : group.present - 1);
      group.source[l] = WS_STORED(source, matrix, false);
      group.a[l] = WS_STORED(a, matrix, false);
      group.b[l] = WS_STORED(b, matrix, false);
      group.vector[l] = all_vector + job.vector.offset + matrix * job.vector.step;
    }
    WS_ROUTINE(&group);
  }
}

WS_CPU_KERNEL(ws_run_groups)
