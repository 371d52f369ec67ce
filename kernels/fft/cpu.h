// The host's kernel. See cpu_stages.h.

static void ws_transform(ws_i64 first_block, ws_i64 last_block, WS_PARAMETERS) {
  WS_DECLARE_BUFFERS
  ws_value_t arrays[2][WS_PITCH + 1];
  buffers.values = arrays[0];
  for (ws_i64 first = first_block * job.groups * WS_LINES;
       first < last_block * job.groups * WS_LINES && first < job.lines; first += WS_LINES) {
    const int lanes = job.lines - first < WS_LINES ? job.lines - first : WS_LINES;
    ws_line_t lines[WS_LINES];
    for (buffers.rank = 0; buffers.rank < lanes; buffers.rank++)
      lines[buffers.rank] = ws_locate(&job, buffers, first + buffers.rank);
#define WS_RUN_LEG(n) ws_leg_##n(&job, lines, lanes, arrays);
    WS_EACH_LEG(WS_RUN_LEG)
  }
}

WS_CPU_KERNEL(ws_transform)
