// Item i looks at row i and entry i, and sets the flags of ws_survey_t in
// src/ops/sparse/multiply.h. The task's `depth` is the matrix's columns.

WS_FUNCTION bool ws_starts_row(ws_index_t entry, WS_GLOBAL const WS_T1* indptr, ws_index_t rows) {
  ws_index_t low = 0, high = rows;
  while (low < high) {
    const ws_index_t middle = low + (high - low) / 2;
    if (indptr[middle] < entry)
      low = middle + 1;
    else
      high = middle;
  }
  return indptr[low] == entry;
}

WS_FUNCTION void ws_item(ws_i64 i, WS_GLOBAL ws_u8* flags, WS_GLOBAL const WS_T1* indptr,
                         WS_GLOBAL const WS_T2* indices, const ws_task_t task) {
  if (i < task.rows) {
    const ws_i64 start = indptr[i], end = indptr[i + 1];
    if (start < 0 || end < start || end > task.entries || (i == 0 && start) ||
        (i == task.rows - 1 && end != task.entries)) {
      flags[0] = 1;
    } else {
      int length = end - start < WS_WAYS ? (int)(end - start) : WS_WAYS;
      for (ws_i64 most = WS_WAYS; most < end - start; most *= 2) length++;
      flags[2 + length] = 1;
    }
  }
  if (i >= task.entries) return;
  if (indices[i] < 0 || indices[i] >= task.depth) flags[0] = 1;
  if (i && indices[i] <= indices[i - 1] && !ws_starts_row(i, indptr, task.rows)) flags[1] = 1;
}
