// OpenCL: turns a row's counts into offsets. A block takes a row, and a thread a digit.

WS_KERNEL(WS_THREADS) ws_main(WS_PARAMETERS) {
  WS_SHARED ws_count_t sums[WS_SUMS];
  ws_count_t total = 0;
  for (ws_u32 first = 0; first < (ws_u32)task.spans; first += WS_ITEMS) {
    WS_GLOBAL ws_count_t* words = WS_SPAN_LINE(ws_block(), first) + ws_thread();
    const int left = (int)task.spans - (int)first;
    ws_count_t counts[WS_ITEMS];
    WS_EACH_ITEM(k) counts[k] = k < left ? words[k * WS_DIGITS] : 0;
    WS_EACH_ITEM(k) {
      if (k < left) words[k * WS_DIGITS] = total;
      total += counts[k];
    }
  }
  const ws_count_t start = ws_sum_before(total, sums);
  WS_ROW_LINE(ws_block())[ws_thread()] = start;
}
