// An item is one element of the product.

WS_FUNCTION void ws_item(ws_i64 i, WS_GLOBAL WS_V* out, WS_GLOBAL const WS_T1* indptr,
                         WS_GLOBAL const WS_V* data, WS_GLOBAL const WS_T3* indices,
                         WS_GLOBAL const WS_V* dense, const ws_task_t task) {
  const ws_i64 row = WS_IS_VECTOR ? i : i / task.width, column = i - row * task.width;
  const ws_i64 end = WS_START(row + 1);
  WS_V sum = ws_zero();
#ifdef WS_CPU_KERNEL
  for (ws_i64 entry = WS_START(row); entry < end; entry++)
    sum = ws_plus(sum, WS_TERM(entry, column));
#else
  // The loads of several entries are under way together.
  for (ws_i64 first = WS_START(row); first < end; first += 6) {
    WS_V terms[6];
    WS_UNROLL
    for (int k = 0; k < 6; k++) {
      const ws_i64 entry = first + k < end ? first + k : first;
      terms[k] = WS_TERM(entry, column);
    }
    WS_UNROLL
    for (int k = 0; k < 6; k++)
      if (first + k < end) sum = ws_plus(sum, terms[k]);
  }
#endif
  out[i] = sum;
}
