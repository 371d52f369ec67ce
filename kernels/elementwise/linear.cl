// Elementwise work in the order of the output's memory. A thread does WS_PASSES packs, a block
// apart, with all of its loads in flight at once. WS_RAGGED says whether a pack can span two rows;
// outputs are then flat. A block repeats that until its WS_TILE_X elements are done.

#define WS_READ_FLAT(n) \
  if (ws_is_flat_##n) packs[pass].a##n = ws_get_pack_##n(WS_AT(n, place), &loop);
#define WS_READ_ROW(n) \
  if (!ws_is_flat_##n) packs[pass].a##n = ws_get_pack_##n(WS_AT(n, place), &loop);
#define WS_GATHER(n) \
  if (!ws_is_flat_##n) packs[pass].a##n.elements[i] = ws_get_##n(WS_AT(n, own));
#define WS_WRITE(n) ws_put_pack_##n(WS_AT(n, place), &loop, packs[pass].a##n);
#define WS_READ_ONE(n) values.a##n = ws_get_##n(WS_AT(n, place));
#define WS_WRITE_ONE(n) ws_put_##n(WS_AT(n, place), values.a##n);

#define WS_ROUND (WS_THREADS * WS_WIDTH * WS_PASSES)

WS_KERNEL(WS_THREADS) ws_main(WS_PARAMETERS) {
#if WS_TILE_X > WS_ROUND
  // Each use of an argument takes an instruction. What comes from shared memory stays in a
  // register.
  union {
    ws_scalars_t scalars;
    ws_u32 words[sizeof(ws_scalars_t) / 4];
  } held = {loop.scalars};
  WS_SHARED volatile ws_u32 words[sizeof held / 4];
  WS_UNROLL
  for (int i = 0; i < sizeof held / 4; i++)
    if (ws_thread() == 0) words[i] = held.words[i];
  ws_barrier();
  WS_UNROLL
  for (int i = 0; i < sizeof held / 4; i++) held.words[i] = words[i];
  const ws_scalars_t* scalars = &held.scalars;
#else
  const ws_scalars_t* scalars = &loop.scalars;
#endif
  const ws_index_t size = (ws_index_t)loop.size, apart = WS_THREADS * WS_WIDTH;
  WS_NO_UNROLL
  for (int done = 0; done < WS_TILE_X; done += WS_ROUND) {
    const ws_index_t first = (ws_index_t)ws_block() * WS_TILE_X + done +
                             (ws_index_t)ws_thread() * WS_WIDTH - (ws_index_t)loop.head;
    if (first < 0 ||
        first + (WS_PASSES - 1) * apart + WS_WIDTH > size) {  // at either end of the loop
      WS_NO_UNROLL
      for (int i = 0; i < WS_PASSES * WS_WIDTH; i++) {
        const ws_index_t position = first + i / WS_WIDTH * apart + i % WS_WIDTH;
        if (position >= size) break;
        if (position < 0) continue;
        const ws_place_t place = ws_locate(&loop, position);
        ws_values_t values;
        WS_INPUTS(WS_READ_ONE)
        ws_compute(&values, scalars, position);
        WS_OUTPUTS(WS_WRITE_ONE)
      }
      continue;
    }

    ws_packs_t packs[WS_PASSES];
    WS_UNROLL
    for (int pass = 0; pass < WS_PASSES; pass++) {
      const ws_place_t place = ws_locate(&loop, first + pass * apart);
      WS_INPUTS(WS_READ_FLAT)
#if WS_RAGGED
      if (place.along[0] + WS_WIDTH > (ws_index_t)loop.plane[0]) {
        WS_UNROLL
        for (int i = 0; i < WS_WIDTH; i++) {
          const ws_place_t own = ws_locate(&loop, place.position + i);
          WS_INPUTS(WS_GATHER)
        }
        continue;
      }
#endif
      WS_INPUTS(WS_READ_ROW)
    }
    WS_UNROLL
    for (int pass = 0; pass < WS_PASSES; pass++) {
      const ws_place_t place = ws_locate(&loop, first + pass * apart);
      ws_compute_packs(&packs[pass], scalars, place.position);
      WS_OUTPUTS(WS_WRITE)
    }
  }
}
