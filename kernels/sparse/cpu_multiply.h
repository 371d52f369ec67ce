// The product of two sparse matrices on a CPU, by Gustavson's method. An item takes a share of the
// rows, and adds up each in a dense row of its own. With WS_COUNTS it only finds their lengths.

// Shell's sort, which is quick on the short and nearly sorted rows that are common.
static void ws_sort(WS_T0* columns, ws_i64 count) {
  for (ws_i64 gap = count; gap > 1;) {
    gap = gap < 16 ? 1 : gap * 3 / 10 | 1;
    for (ws_i64 i = gap, k; i < count; i++) {
      const WS_T0 column = columns[i];
      for (k = i; k >= gap && columns[k - gap] > column; k -= gap) columns[k] = columns[k - gap];
      columns[k] = column;
    }
  }
}

// What an item keeps for each column: the last row that reached it, and that row's sum.
typedef struct {
  ws_i64 row;
  WS_V sum;
} ws_slot_t;

// Both structures have been surveyed. The task's `width` is the columns, and `tiles` the items.
WS_FUNCTION void ws_item(ws_i64 share, WS_T0* out_indices, WS_T1* out_data, WS_T2* room,
                         const WS_T3* out_indptr, const WS_T4* indptr, const WS_T5* indices,
                         const WS_V* data, const WS_T7* right_indptr, const WS_T8* right_indices,
                         const WS_V* right_data, const ws_task_t task) {
  ws_slot_t* slots = (ws_slot_t*)room + share * task.width;
  for (ws_i64 column = 0; column < task.width; column++) slots[column].row = -1;
  // Bands of rows go round the items, so that the long rows are shared too.
  for (ws_i64 band = share * WS_BAND; band < task.rows; band += task.tiles * WS_BAND)
    for (ws_i64 row = band; row < band + WS_BAND && row < task.rows; row++) {
      WS_T0* columns = out_indices + (WS_COUNTS ? row : out_indptr[row]);
      ws_i64 count = 0;
      for (ws_i64 entry = indptr[row]; entry < indptr[row + 1]; entry++) {
        const WS_V factor = data[entry];
        const ws_i64 end = right_indptr[indices[entry] + 1];
        for (ws_i64 k = right_indptr[indices[entry]]; k < end; k++) {
          ws_slot_t* slot = slots + right_indices[k];
          if (slot->row != row) {
            *slot = {row, ws_zero()};
            if (!WS_COUNTS) columns[count] = right_indices[k];
            count++;
          }
          if (!WS_COUNTS) slot->sum = ws_plus(slot->sum, ws_times(factor, right_data[k]));
        }
      }
      if (WS_COUNTS) {
        *columns = count;
        continue;
      }
      ws_sort(columns, count);
      for (ws_i64 k = 0; k < count; k++)
        ((WS_V*)out_data)[out_indptr[row] + k] = slots[columns[k]].sum;
    }
}
