// Sorts rows that fit in a block, several at a time, in one trip through memory. A thread sorts
// WS_ITEMS keys in its registers, and then the `lanes` threads of a row merge runs pair by pair.
// WS_ITEMS is odd, which spreads the threads over the banks.

// Floats note where they came from too, since zeros and NaNs lose bits when they are ordered.
#define WS_HAS_ORIGINS (WS_INDEX_SIZE || WS_KEY_IS_FLOAT)

typedef struct {
  ws_key_t keys[WS_TILE + 1];  // a merge reads one past its runs
#if WS_HAS_ORIGINS
  ws_u16 origins[WS_TILE];
#endif
} ws_tile_t;

typedef struct {
  ws_key_t keys[WS_ITEMS];
  ws_u32 origins[WS_ITEMS];
} ws_run_t;

// Exchanges only neighbours, and so is stable.
WS_FUNCTION void ws_sort_run(ws_run_t* run) {
  WS_EACH_ITEM(round) {
    WS_EACH_ITEM(k) {
      if (k % 2 != round % 2 || k + 1 == WS_ITEMS) continue;
      const ws_key_t a = run->keys[k], b = run->keys[k + 1];
      const ws_u32 from_a = run->origins[k], from_b = run->origins[k + 1];
      run->keys[k] = b < a ? b : a;
      run->keys[k + 1] = b < a ? a : b;
      run->origins[k] = b < a ? from_b : from_a;
      run->origins[k + 1] = b < a ? from_a : from_b;
    }
  }
}

WS_FUNCTION void ws_put_run(WS_LOCAL ws_tile_t* tile, const ws_run_t* run) {
  WS_EACH_ITEM(k) {
    tile->keys[ws_thread() * WS_ITEMS + k] = run->keys[k];
#if WS_HAS_ORIGINS
    tile->origins[ws_thread() * WS_ITEMS + k] = (ws_u16)run->origins[k];
#endif
  }
}

// Takes the thread's own part of the merger of the runs from `start` to `middle` to `end`.
WS_FUNCTION void ws_merge_runs(WS_LOCAL const ws_tile_t* tile, int start, int middle, int end,
                               ws_run_t* run) {
  const int both = (int)ws_thread() * WS_ITEMS + middle;  // the sum of the two positions
  int a = both - end > start ? both - end : start, limit = WS_LEAST(both - middle, middle);
  while (a < limit) {
    const int guess = (a + limit) >> 1;
    if (tile->keys[both - 1 - guess] < tile->keys[guess])
      limit = guess;
    else
      a = guess + 1;
  }
  int b = both - a;
  ws_key_t key_a = tile->keys[a], key_b = tile->keys[b];
  WS_EACH_ITEM(k) {
    const bool takes_b = (b < end) & ((a >= middle) | (key_b < key_a));
    const int taken = takes_b ? b : a;
    run->keys[k] = takes_b ? key_b : key_a;
#if WS_HAS_ORIGINS
    run->origins[k] = tile->origins[taken];
#endif
    const ws_key_t next = tile->keys[taken + 1];
    a = takes_b ? a : taken + 1;
    b = takes_b ? taken + 1 : b;
    key_a = takes_b ? key_a : next;
    key_b = takes_b ? next : key_b;
  }
}

WS_RESIDENT_KERNEL ws_main(WS_PARAMETERS) {
  WS_BLOCK_MEMORY(ws_tile_t, tile);
  const ws_u32 own = ws_thread(), length = (ws_u32)task.length, lanes = (ws_u32)task.lanes;
  const ws_i64 first_row = ws_block() * task.rows_in_block, start = first_row * length;
  const ws_u32 rows = (ws_u32)WS_LEAST(task.rows_in_block, task.rows - first_row);
  const ws_u32 size = rows * length, gap = lanes * WS_ITEMS - length;
  const ws_key_t flip = (ws_key_t)task.flip;
  WS_GLOBAL const ws_key_t* from = WS_ARRAY(const ws_key_t, keys_in) + start;

  ws_run_t run;
  WS_EACH_ITEM(k) run.keys[k] = k * WS_THREADS + own < size ? (from + own)[k * WS_THREADS] : 0;
  WS_EACH_ITEM(k) {
    const ws_u32 i = k * WS_THREADS + own, row = ws_multiply_high_32(i, (ws_u32)task.reciprocal);
    if (i < size) tile->keys[i + row * gap] = ws_ordered(run.keys[k]) ^ flip;
  }
  ws_barrier();

  const ws_u32 lane = own % lanes;
  const bool has_row = own < rows * lanes;
  if (has_row) {
    WS_EACH_ITEM(k) {
      run.origins[k] = lane * WS_ITEMS + k;
      run.keys[k] = run.origins[k] < length ? tile->keys[own * WS_ITEMS + k] : WS_KEY_ONES;
    }
    ws_sort_run(&run);
    ws_put_run(tile, &run);
  }
  ws_barrier();
  for (ws_u32 width = 1; width < lanes; width *= 2) {
    const ws_u32 first = own - (lane & (2 * width - 1)), row_end = own - lane + lanes;
    if (has_row)
      ws_merge_runs(tile, first * WS_ITEMS, WS_LEAST(first + width, row_end) * WS_ITEMS,
                    WS_LEAST(first + 2 * width, row_end) * WS_ITEMS, &run);
    ws_barrier();
    if (has_row) ws_put_run(tile, &run);
    ws_barrier();
  }

  WS_EACH_ITEM(k) {
    const ws_u32 i = k * WS_THREADS + own, row = ws_multiply_high_32(i, (ws_u32)task.reciprocal);
    if (i >= size) continue;
    const ws_u32 place = i + row * gap;
#if WS_INDEX_SIZE
    if (task.widens_indices)
      (WS_ARRAY(ws_u64, indices_out) + start)[i] = tile->origins[place];
    else
      (WS_ARRAY(ws_index_t, indices_out) + start)[i] = tile->origins[place];
    if (!task.writes_keys) continue;
#endif
    ws_key_t key = tile->keys[place] ^ flip;
#if WS_KEY_IS_FLOAT
    if (key == WS_KEY_INFINITY || key == WS_KEY_ONES)
      key = from[row * length + tile->origins[place]];
    else
      key = key > WS_KEY_INFINITY ? key - WS_KEY_INFINITY : (WS_KEY_INFINITY - key) | WS_KEY_SIGN;
#endif
    (WS_ARRAY(ws_key_t, keys_out) + start)[i] = key;
  }
}
