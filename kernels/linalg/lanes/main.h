// Finds each team's matrix, and runs WS_ROUTINE on it.

WS_KERNEL(WS_THREADS) ws_main(WS_PARAMETERS) {
  WS_SHARED ws_pack_t held[WS_THREADS / WS_TEAM][(WS_N | 1) * WS_PITCH];
  WS_SHARED WS_R scratch[WS_HAS_WARPS ? 1 : WS_THREADS];
  const int own = ws_thread() / WS_TEAM;
  const ws_i64 number = (ws_i64)ws_block() * (WS_THREADS / WS_TEAM) + own;
  const ws_i64 matrix = number < job.units ? number : job.units - 1;
  const ws_team_t team = {(int)(ws_thread() % WS_TEAM),
                          job.k,
                          number != matrix,
                          WS_STORED(source, matrix, false),
                          WS_STORED(a, matrix, false),
                          WS_STORED(b, matrix, false),
                          all_vector + job.vector.offset + matrix * job.vector.step,
                          flag,
                          held[own],
                          scratch};
  WS_ROUTINE(&team);
}
