// Transforms lines of any length up to WS_LENGTH, WS_LINES at a time, one in each lane of a vector.

WS_FUNCTION void ws_stage(const ws_value_t* __restrict from, ws_value_t* __restrict to, int length,
                          const int radix, int done, const ws_point_t* roots) {
  const int count = length / radix;
  for (int group = 0; group < count; group += done)
    for (int within = 0; within < done; within++) {
      ws_value_t v[WS_MAX_RADIX];
      for (int i = 0; i < radix; i++) v[i] = from[group + within + i * count];
      ws_butterfly(v, radix, done, within, roots);
      for (int i = 0; i < radix; i++) to[group * radix + within + i * done] = v[i];
    }
}

WS_FUNCTION ws_point_t ws_lane(const ws_value_t& value, int lane) {
  return {((const WS_R*)&value.real)[lane], ((const WS_R*)&value.imag)[lane]};
}

static void ws_transform(ws_i64 first_block, ws_i64 last_block, WS_PARAMETERS) {
  ws_value_t buffers[2][WS_LENGTH];
  const int length = job.length;
  for (ws_i64 first = first_block * job.groups * WS_LINES;
       first < last_block * job.groups * WS_LINES && first < job.lines; first += WS_LINES) {
    const int lanes = job.lines - first < WS_LINES ? job.lines - first : WS_LINES;
    ws_line_t lines[WS_LINES];
    for (int lane = 0; lane < lanes; lane++) lines[lane] = ws_locate(&job, first + lane);
    ws_value_t *from = buffers[0], *to = buffers[1];
    if (lanes < WS_LINES) __builtin_memset(from, 0, length * sizeof *from);
    // Short runs of each line in turn suit the cache, whichever way the lines lie.
    for (int start = 0; start < length; start += 8)
      for (int lane = 0; lane < lanes; lane++)
        for (int i = start; i < start + 8 && i < length; i++) {
          const ws_point_t point = ws_load(&job, source, tables, &lines[lane], i);
          ((WS_R*)&from[i].real)[lane] = point.real, ((WS_R*)&from[i].imag)[lane] = point.imag;
        }

    const ws_point_t* roots = tables + job.roots;
    for (int stage = 0, done = 1; job.radices[stage]; stage++) {
      const int radix = job.radices[stage];
#define WS_CASE(n) \
  case n: ws_stage(from, to, length, n, done, roots); break;
      switch (radix) {
        WS_CASE(2)
        WS_CASE(3)
        WS_CASE(4)
        WS_CASE(5)
        WS_CASE(7)
        WS_CASE(8)
        default: ws_stage(from, to, length, radix | 1, done, roots);
      }
      roots += radix + (radix - 1) * done;
      done *= radix;
      ws_value_t* const filled = to;
      to = from, from = filled;
    }

    const int end = length + (WS_SOURCE == WS_PAIRS);
    for (int start = 0; start < end; start += 8)
      for (int lane = 0; lane < lanes; lane++)
        for (int i = start; i < start + 8 && i < end; i++) {
          if (WS_SOURCE == WS_PAIRS)
            ws_unfold(&job, result, tables, &lines[lane], i,
                      ws_lane(from[i < length ? i : 0], lane),
                      ws_lane(from[i ? length - i : 0], lane));
          else
            ws_store(&job, result, tables, &lines[lane], i, ws_lane(from[i], lane));
        }
  }
}

WS_CPU_KERNEL(ws_transform)
