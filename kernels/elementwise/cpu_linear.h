// Elementwise work on the CPU, row by row. A block is WS_TILE_X positions of the loop.

#define WS_FIND_ROW(n) const auto row##n = WS_AT(n, place);
#define WS_READ(n) values.a##n = ws_get_##n(row##n + i * ws_step_##n(&loop));
#define WS_WRITE(n) ws_put_##n(row##n + i * ws_step_##n(&loop), values.a##n);

WS_FUNCTION void ws_next_row(ws_place_t* place, const ws_loop_t* loop) {
#if WS_RANK > 1
  place->along[0] = 0;
  int axis = 1;
  for (; axis < WS_RANK - 1 && place->along[axis] + 1 == loop->divisors[axis].extent; axis++)
    place->along[axis] = 0;
  place->along[axis]++;
#endif
}

static void ws_linear(ws_i64 first, ws_i64 last, WS_PARAMETERS) {
  const ws_scalars_t scalars = loop.scalars;
  const ws_i64 end = last * WS_TILE_X < loop.size ? last * WS_TILE_X : loop.size;
  for (ws_place_t place = ws_locate(&loop, first * WS_TILE_X); place.position < end;
       ws_next_row(&place, &loop)) {
    ws_i64 count = end - place.position;
#if WS_RANK > 1
    if (count > loop.plane[0] - place.along[0]) count = loop.plane[0] - place.along[0];
#endif
    WS_INPUTS(WS_FIND_ROW)
    WS_OUTPUTS(WS_FIND_ROW)
    WS_INDEPENDENT
    for (ws_i64 i = 0; i < count; i++) {
      ws_values_t values;
      WS_INPUTS(WS_READ)
      ws_compute(&values, &scalars, place.position + i);
      WS_OUTPUTS(WS_WRITE)
    }
    place.position += count;
  }
}

WS_CPU_KERNEL(ws_linear)
