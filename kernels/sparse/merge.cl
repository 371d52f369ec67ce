// An item is one row of the product of two sparse matrices. It merges the rows of the right one
// that its entries name, of which there are at most WS_WAYS. With WS_COUNTS it only finds its
// length.

#define WS_NO_COLUMN (~(ws_count_t)0)
#define WS_HEAD(way) \
  (places[way] < ends[way] ? (ws_count_t)right_indices[places[way]] : WS_NO_COLUMN)

// The task's `depth` is the right matrix's rows, and `width` its entries.
WS_FUNCTION void ws_item(ws_i64 row, WS_GLOBAL WS_T0* out_indices, WS_GLOBAL WS_T1* out_data,
                         WS_GLOBAL WS_T2* unused, WS_GLOBAL const WS_T3* out_indptr,
                         WS_GLOBAL const WS_T4* indptr, WS_GLOBAL const WS_T5* indices,
                         WS_GLOBAL const WS_V* data, WS_GLOBAL const WS_T7* right_indptr,
                         WS_GLOBAL const WS_T8* right_indices, WS_GLOBAL const WS_V* right_data,
                         const ws_task_t task) {
  const ws_index_t start = WS_START(row), count = WS_START(row + 1) - start;
  ws_index_t places[WS_WAYS], ends[WS_WAYS];
  ws_count_t heads[WS_WAYS];
  WS_FOR(way, WS_WAYS) {
    const ws_index_t other = way < count ? ws_at_most(indices[start + way], task.depth - 1) : 0;
    places[way] = ws_at_most(right_indptr[other], task.width);
    ends[way] = way < count ? ws_at_most(right_indptr[other + 1], task.width) : 0;
    heads[way] = WS_HEAD(way);
  }
  ws_i64 place = WS_COUNTS ? 0 : out_indptr[row];
  while (WS_COUNTS || place < out_indptr[row + 1]) {
    ws_count_t column = WS_NO_COLUMN;
    WS_FOR(way, WS_WAYS) column = heads[way] < column ? heads[way] : column;
    if (column == WS_NO_COLUMN) break;
    WS_V sum = ws_zero();
    WS_FOR(way, WS_WAYS) {
      if (heads[way] == column) {
        if (!WS_COUNTS) sum = ws_plus(sum, ws_times(data[start + way], right_data[places[way]]));
        places[way]++;
        heads[way] = WS_HEAD(way);
      }
    }
    if (!WS_COUNTS) {
      out_indices[place] = column;
      ((WS_GLOBAL WS_V*)out_data)[place] = sum;
    }
    place++;
  }
  if (WS_COUNTS) out_indices[row] = place;
}
