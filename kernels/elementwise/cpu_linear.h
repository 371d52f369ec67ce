// Elementwise work on the CPU, row by row. A block is WS_TILE_X positions of the loop.

// Where rows are joined, each run takes the place of a row.
#ifdef WS_JOINED
#define WS_DECLARE_JOINED(n) \
  ws_joined_t<ws_stage_width_##n * sizeof(ws_element_##n), WS_RANK> joined##n;
#define WS_OF_RUN(n) \
  buffer##n + loop.offsets[n], shape, loop.strides + n *WS_RANK, place.position, count
#define WS_FIND_INPUT(n) \
  const char* const row##n = ws_stage_width_##n ? joined##n.take(WS_OF_RUN(n)) : WS_AT(n, place);
#define WS_FIND_OUTPUT(n) char* const row##n = ws_stage_width_##n ? joined##n.run : WS_AT(n, place);
#define WS_LEAVE_OUTPUT(n) joined##n.give(WS_OF_RUN(n));
#else
#define WS_FIND_INPUT(n) const auto row##n = WS_AT(n, place);
#define WS_FIND_OUTPUT WS_FIND_INPUT
#define WS_LEAVE_OUTPUT(n)
#endif
#define WS_READ(n) values.a##n = ws_get_##n(row##n + i * ws_step_##n(&loop));
#define WS_WRITE(n) ws_put_##n(row##n + i * ws_step_##n(&loop), values.a##n);

// WS_HALF_INPUTS and WS_HALF_OUTPUTS list the operands that are converted a run at a time, and
// WS_PLAIN_INPUTS and WS_PLAIN_OUTPUTS the others.
#define WS_DECLARE_RUN(n) float run##n[WS_HALF_RUN];
#define WS_WIDEN(n) \
  ws_widen(run##n, row##n + start * ws_step_##n(&loop), ws_step_##n(&loop), stop - start);
#define WS_NARROW(n) \
  ws_narrow(row##n + start * ws_step_##n(&loop), run##n, ws_step_##n(&loop), stop - start);
#define WS_READ_RUN(n) values.a##n = run##n[i - start];
#define WS_WRITE_RUN(n) run##n[i - start] = values.a##n;
#ifdef WS_WIDE_HALVES
#define WS_STOP (count - start < WS_HALF_RUN ? count : start + WS_HALF_RUN)
#else
#define WS_STOP count
#endif

WS_FUNCTION void ws_next_row(ws_place_t* place, const ws_loop_t* loop) {
#if WS_RANK > 1 && !defined(WS_JOINED)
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
#ifdef WS_JOINED
  WS_INPUTS(WS_DECLARE_JOINED)
  WS_OUTPUTS(WS_DECLARE_JOINED)
  ws_i64 shape[WS_RANK - 1];
  for (int axis = 0; axis < WS_RANK - 1; axis++) shape[axis] = loop.divisors[axis].extent;
#endif
  for (ws_place_t place = ws_locate(&loop, first * WS_TILE_X); place.position < end;
       ws_next_row(&place, &loop)) {
    ws_i64 count = end - place.position;
#ifdef WS_JOINED
    if (count > WS_JOINED) count = WS_JOINED;
#elif WS_RANK > 1
    if (count > loop.plane[0] - place.along[0]) count = loop.plane[0] - place.along[0];
#endif
    WS_INPUTS(WS_FIND_INPUT)
    WS_OUTPUTS(WS_FIND_OUTPUT)
    for (ws_i64 start = 0, stop; start < count; start = stop) {
      stop = WS_STOP;
      WS_SEAMS(WS_STOP_AT_SEAM)
      WS_HALF_INPUTS(WS_DECLARE_RUN)
      WS_HALF_OUTPUTS(WS_DECLARE_RUN)
      WS_HALF_INPUTS(WS_WIDEN)
      WS_INDEPENDENT
      for (ws_i64 i = start; i < stop; i++) {
        ws_values_t values;
        WS_PLAIN_INPUTS(WS_READ)
        WS_HALF_INPUTS(WS_READ_RUN)
        WS_SEAMS(WS_KEEP_POSITION)
        ws_compute(&values, &scalars, place.position + i);
        WS_PLAIN_OUTPUTS(WS_WRITE)
        WS_HALF_OUTPUTS(WS_WRITE_RUN)
      }
      WS_HALF_OUTPUTS(WS_NARROW)
    }
    WS_OUTPUTS(WS_LEAVE_OUTPUT)
    place.position += count;
  }
}

WS_CPU_KERNEL(ws_linear)
