// WS_SEAMS lists the positions that are only compared with a scalar, as in a roll. A run of a row,
// from `start` to `stop`, ends where such a test would change. It keeps its first position, so that
// what it loads through the test are whole vectors.
#define WS_POSITION(n) ws_get_##n(row##n + start * ws_step_##n(&loop))
#define WS_STOP_AT_SEAM(n, scalar) \
  stop = start + ws_before_seam(scalars.scalar, WS_POSITION(n), ws_step_##n(&loop), stop - start);
#define WS_KEEP_POSITION(n, scalar) values.a##n = WS_POSITION(n);

// How many of `count` positions lie on the `first` one's side of a seam. They are `pitch` bytes
// apart.
WS_FUNCTION ws_i64 ws_before_seam(ws_i64 seam, ws_u64 first, ws_i64 pitch, ws_i64 count) {
  const ws_i64 gap = seam - (ws_i64)(first / WS_POSITION_SIZE), step = pitch / WS_POSITION_SIZE;
  if (gap > 0 ? step <= 0 : step >= 0) return count;
  const ws_i64 before = (gap - (gap > 0)) / step + 1;
  return before < count ? before : count;
}
