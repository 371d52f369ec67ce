// What the kernels for a product with a dense array share. With WS_SUMS, that array is all ones.

#if WS_INDEX_SIZE == 8
typedef ws_i64 ws_column_t;
#else
typedef ws_i32 ws_column_t;
#endif

#define WS_WIDTH (WS_IS_VECTOR ? 1 : (ws_index_t)task.width)
// A thread takes WS_COLUMNS columns, which lie this far apart.
#define WS_LANES ((WS_WIDTH + WS_COLUMNS - 1) / WS_COLUMNS)
#define WS_FOR_COLUMNS(j) WS_FOR(j, WS_COLUMNS) if (j == 0 || lane + j * WS_LANES < WS_WIDTH)

// Reads what no other thread needs, and so leaves the caches to the dense array.
#if defined(__CUDACC_RTC__) && WS_V_KIND != 'c'
#define WS_ONCE(pointer) __ldcs(pointer)
#else
#define WS_ONCE(pointer) (*(pointer))
#endif

#if WS_SUMS
#define WS_TIMES(value, index, column) (value)
#else
#define WS_TIMES(value, index, column) \
  ws_times(value, dense[ws_at_most(index, task.depth - 1) * WS_WIDTH + (column)])
#endif

// Tiles divide a sequence of the entries, in which every WS_ROW_SHARE rows also take a place. So
// neither long rows nor runs of empty ones make a tile slow. firsts[tile] rows start before a tile.
#define WS_PLACE_OF(row) (WS_START(row) + (ws_index_t)((ws_count_t)(row) / WS_ROW_SHARE))
#define WS_FIRST_ENTRY(tile)                                                                       \
  (ws_index_t)                                                                                     \
      ws_within((ws_i64)(tile)*WS_TILE - (ws_index_t)((ws_count_t)firsts[tile] / WS_ROW_SHARE), 0, \
                task.entries)

// Stores the sums of some entries' products, in order, in a thread's columns of one row. On a GPU,
// the loads for WS_BATCH entries are under way together.
WS_FUNCTION void ws_add_up(WS_GLOBAL WS_V* row, ws_index_t lane, ws_index_t start, ws_index_t end,
                           WS_GLOBAL const WS_V* data, WS_GLOBAL const ws_column_t* indices,
                           WS_GLOBAL const WS_V* dense, const ws_task_t task) {
  WS_V sums[WS_COLUMNS];
  WS_FOR(j, WS_COLUMNS) sums[j] = ws_zero();
  WS_NO_UNROLL
  for (; start < end; start += WS_BATCH) {
    WS_V terms[WS_BATCH][WS_COLUMNS];
    WS_FOR(k, WS_BATCH) {
      const ws_index_t entry = start + k < end ? start + k : start;
      WS_FOR(j, WS_COLUMNS)
      terms[k][j] = WS_TIMES(data[entry], indices[entry],
                             j ? ws_at_most(lane + j * WS_LANES, WS_WIDTH - 1) : lane);
    }
    WS_FOR(k, WS_BATCH) {
      if (start + k < end) WS_FOR(j, WS_COLUMNS) sums[j] = ws_plus(sums[j], terms[k][j]);
    }
  }
  WS_FOR_COLUMNS(j) row[lane + j * WS_LANES] = sums[j];
}
