// A scan on a GPU, a tile at a time. A tile passes through the block's memory, so that it is read
// and written in the order of each operand's memory, while each thread scans a run of one column.
// The planner chooses a run's length so that the threads stay on different banks.

#define WS_ROWS (WS_LANES * WS_RUN)
#define WS_PITCH (WS_COLUMNS + ((WS_TURNED_IN || WS_TURNED_OUT) && WS_COLUMNS >= 16))

// Whether a run without heads has code of its own. Intel's vectoriser for processors gets that
// wrong, and only NVIDIA's GPUs are known to gain.
#if defined(__CUDACC_RTC__) || defined(__NV_CL_C_VERSION)
#define WS_SPECIALISES 1
#else
#define WS_SPECIALISES 0
#endif

// How the tile holds an item, and later its result.
#ifdef WS_HALF_TILE
typedef ws_u16 ws_held_t;
#define ws_hold WS_PASTE(ws_f32_to_, WS_HALF_TILE)
#define ws_unhold WS_PASTE(WS_PASTE(ws_, WS_HALF_TILE), _to_f32)
#define WS_HELD_RESULT(held) (held)
#else
typedef ws_state_t ws_held_t;
#define ws_hold(state) (state)
#define ws_unhold(held) (held)
#define WS_HELD_RESULT(held) WS_AS_RESULT(held)
#endif

// The part of a tile that exists.
typedef struct {
  ws_index_t first_row, first_column;
  int rows, columns;
} ws_extent_t;

typedef struct {
  int row, column;
} ws_cell_t;

// The i-th cell that this thread moves. Neighbouring threads go along a row, or turned, down.
WS_FUNCTION ws_cell_t ws_cell(int i, bool is_turned) {
  const ws_u32 number = i * WS_THREADS + ws_thread();
  const ws_cell_t across = {i * WS_LANES + ws_lane(), ws_column()},
                  down = {(int)(number % WS_ROWS), (int)(number / WS_ROWS)};
  return is_turned ? down : across;
}

WS_FUNCTION bool ws_exists(ws_cell_t cell, ws_extent_t extent, bool is_full) {
  return is_full || (cell.row < extent.rows && cell.column < extent.columns);
}

WS_FUNCTION ws_place_t ws_find(const ws_walk_t* walk, ws_extent_t extent, ws_cell_t cell) {
  return ws_locate(walk, extent.first_row, cell.row, extent.first_column, cell.column);
}

// All loads of a batch are in flight at once.
WS_FUNCTION void ws_load_tile(WS_BUFFERS const ws_walk_t* walk, const ws_job_t* job,
                              ws_extent_t extent, bool is_full, WS_LOCAL ws_held_t* tile,
                              WS_LOCAL ws_u8* segments) {
  WS_UNROLL_RUN
  for (int first = 0; first < WS_RUN; first += WS_BATCH) {
    ws_raw_t raws[WS_BATCH];
    WS_UNROLL
    for (int i = 0; i < WS_BATCH; i++) {
      const ws_cell_t cell = ws_cell(first + i, WS_TURNED_IN);
      if (first + i < WS_RUN && ws_exists(cell, extent, is_full))
        raws[i] = ws_read(WS_WITH_BUFFERS(ws_find(walk, extent, cell)));
    }
    WS_UNROLL
    for (int i = 0; i < WS_BATCH; i++) {
      if (first + i >= WS_RUN) continue;
      const ws_cell_t cell = ws_cell(first + i, WS_TURNED_IN);
      const bool exists = ws_exists(cell, extent, is_full);
      tile[cell.row * WS_PITCH + cell.column] =
          ws_hold(exists ? ws_state_of(raws[i], job) : ws_identity());
      if (WS_SEGMENTED) segments[cell.row * WS_COLUMNS + cell.column] = exists && raws[i].is_head;
    }
  }
}

WS_FUNCTION void ws_store_tile(WS_BUFFERS const ws_job_t* job, WS_GLOBAL char* target,
                               const ws_walk_t* walk, ws_extent_t extent, bool is_full,
                               WS_LOCAL const ws_held_t* tile) {
  WS_UNROLL_RUN
  for (int i = 0; i < WS_RUN; i++) {
    const ws_cell_t cell = ws_cell(i, WS_TURNED_OUT);
    if (ws_exists(cell, extent, is_full))
      ws_write(WS_WITH_BUFFERS(job), target, ws_find(walk, extent, cell),
               WS_HELD_RESULT(tile[cell.row * WS_PITCH + cell.column]));
  }
}

// A bit for each head in this thread's run.
WS_FUNCTION ws_u64 ws_find_heads(const ws_job_t* job, ws_index_t first_row,
                                 WS_LOCAL const ws_u8* segments) {
  const ws_index_t length = (ws_index_t)job->length;
  const ws_index_t into_line = (first_row + ws_lane() * WS_RUN) % length;
  ws_u64 heads = 0;
  WS_NO_UNROLL
  for (ws_index_t i = into_line ? length - into_line : 0; i < WS_RUN; i += length)
    heads |= (ws_u64)1 << i;
  WS_UNROLL_RUN
  for (int i = 0; i < WS_RUN * WS_SEGMENTED; i++)
    heads |= (ws_u64)segments[(ws_lane() * WS_RUN + i) * WS_COLUMNS + ws_column()] << i;
  return heads;
}

WS_FUNCTION ws_piece_t ws_fold_run(WS_LOCAL const ws_held_t* run, ws_u64 heads) {
  ws_piece_t piece = {ws_unhold(run[0]), heads != 0};
  WS_UNROLL_RUN
  for (int i = 1; i < WS_RUN; i++) {
    const ws_state_t item = ws_unhold(run[i * WS_PITCH]);
    piece.state = heads >> i & 1 ? item : ws_merge(piece.state, item);
  }
  return piece;
}

// The run's own total stays apart from `before`, which might be large enough to swallow each item.
WS_FUNCTION void ws_scan_run(WS_LOCAL ws_held_t* run, ws_u64 heads, ws_state_t before) {
  ws_piece_t own = ws_no_piece();
  ws_state_t latest = before;
  WS_UNROLL_RUN
  for (int i = 0; i < WS_RUN; i++) {
    const ws_piece_t item = {ws_unhold(run[i * WS_PITCH]), (ws_u32)(heads >> i) & 1};
    if (WS_EXCLUSIVE) run[i * WS_PITCH] = ws_hold(item.has_head ? ws_identity() : latest);
    own = ws_join(own, item);
    latest = ws_carry(before, own);
    if (!WS_EXCLUSIVE) run[i * WS_PITCH] = ws_hold(latest);
  }
}

// This thread's share of what the first `count` splits left for a column.
WS_FUNCTION ws_piece_t ws_fold_totals(WS_GLOBAL const ws_piece_t* totals, const ws_job_t* job,
                                      ws_u32 count) {
  const ws_u32 share = (count + WS_LANES - 1) / WS_LANES, first = ws_lane() * share;
  ws_piece_t piece = ws_no_piece();
  for (ws_u32 split = first; split < first + share && split < count; split++)
    piece = ws_join(piece, totals[split * job->strips * WS_COLUMNS]);
  return piece;
}

WS_KERNEL(WS_THREADS) ws_main(WS_PARAMETERS) {
  WS_SHARED ws_held_t tile[WS_ROWS * WS_PITCH];
  WS_SHARED ws_u8 segments[WS_SEGMENTED ? WS_ROWS * WS_COLUMNS : 1];
  WS_SHARED ws_piece_t exchange[WS_EXCHANGE];
#if WS_LOOKS
  WS_SHARED ws_window_t window;
  const ws_u32 block = ws_take_ticket(scratch, &window);
#else
  const ws_u32 block = ws_block();
#endif
  const ws_u32 strips = (ws_u32)job.strips, split = block / strips, strip = block - split * strips;
  ws_extent_t extent;
  extent.first_column = (ws_index_t)strip * WS_COLUMNS;
  extent.columns = (int)ws_least((ws_index_t)job.columns - extent.first_column, WS_COLUMNS);
  extent.first_row = split * (ws_index_t)job.span;
  const ws_index_t end = ws_least(extent.first_row + (ws_index_t)job.span, (ws_index_t)job.rows);
  const bool writes = WS_LOOKS || !job.leaves_totals;
  WS_GLOBAL ws_piece_t* totals = (WS_GLOBAL ws_piece_t*)scratch + extent.first_column + ws_column();
  WS_LOCAL ws_held_t* run = tile + ws_lane() * WS_RUN * WS_PITCH + ws_column();

  // Some OpenCL compilers do badly with a barrier under a condition.
  ws_piece_t carried = ws_no_piece();
  if (!WS_LOOKS && (WS_WARP == 1 || job.takes_totals))
    ws_scan_lanes(ws_fold_totals(totals, &job, job.takes_totals ? split : 0), exchange, &carried);
  do {
    extent.rows = (int)ws_least(end - extent.first_row, WS_ROWS);
    const bool is_full = WS_BATCH > 1 && extent.rows == WS_ROWS && extent.columns == WS_COLUMNS;
    if (is_full)
      ws_load_tile(WS_WITH_BUFFERS(&walk), &job, extent, true, tile, segments);
    else
      ws_load_tile(WS_WITH_BUFFERS(&walk), &job, extent, false, tile, segments);
    ws_barrier();

    const ws_u64 heads = ws_find_heads(&job, extent.first_row, segments);
    ws_piece_t whole;
    const ws_piece_t lanes = ws_scan_lanes(
        WS_SPECIALISES && !heads ? ws_fold_run(run, 0) : ws_fold_run(run, heads), exchange, &whole);
#if WS_LOOKS
    carried.state = ws_chain(scratch, &window, block, split, strips,
                             extent.first_row % (ws_index_t)job.length == 0, whole);
#endif
    if (writes && (heads || !WS_SPECIALISES))
      ws_scan_run(run, heads, ws_carry(carried.state, lanes));
    else if (writes)
      ws_scan_run(run, 0, ws_carry(carried.state, lanes));
    carried = ws_join(carried, whole);
    ws_barrier();

    if (writes && is_full)
      ws_store_tile(WS_WITH_BUFFERS(&job), target, &walk, extent, true, tile);
    else if (writes)
      ws_store_tile(WS_WITH_BUFFERS(&job), target, &walk, extent, false, tile);
    // A thread otherwise refills only the cells that it has just emptied.
    if (WS_TURNED_IN || WS_TURNED_OUT) ws_barrier();
    extent.first_row += WS_ROWS;
  } while (!WS_LOOKS && extent.first_row < end);
  if (!writes && ws_lane() == 0) totals[split * job.strips * WS_COLUMNS] = carried;
}
