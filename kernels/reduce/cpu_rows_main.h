// Rows on the CPU. A block is WS_BLOCK_ELEMENTS of them, rounded up to whole rows.
#define WS_PASS_ROW(n) WS_AT(n, place),

static void ws_rows(ws_i64 first, ws_i64 last, WS_PARAMETERS) {
  const ws_i64 length = loop.plane[0], each = (WS_BLOCK_ELEMENTS + length - 1) / length;
  const ws_i64 end = last * each < loop.head ? last * each : loop.head;
  ws_place_t place;
  for (ws_i64 row = first * each; row < end; row++) {
    place.position = row * length;
    if (row == first * each || ++place.along[1] == loop.plane[1])
      place = ws_locate(&loop, row * length);
    ws_row(WS_INPUTS(WS_PASS_ROW) WS_OUTPUTS(WS_PASS_ROW) & loop, length, true);
  }
}

WS_CPU_KERNEL(ws_rows)
