// Calls ws_item for each item. A file that defines WS_SHARED_VALUES also gets that many of
// WS_SHARED_TYPE, by default WS_V, in a block's memory, and must be given whole blocks.

// As range_t in src/ops/items/items.c.
typedef struct {
  ws_i64 count, share, offsets[10];
} ws_range_t;

#define WS_PARAMETER(n) WS_GLOBAL char *ws_array_##n,
#define WS_POINTER(n) (WS_GLOBAL WS_T##n*)(ws_array_##n + range.offsets[n]),
#define WS_PARAMETERS WS_ARRAYS(WS_PARAMETER) const ws_range_t range, const ws_task_t task

#ifdef WS_CPU_KERNEL

static void ws_items(ws_i64 block, ws_i64 last, WS_PARAMETERS) {
  const ws_i64 end = ws_within(last * range.share, 0, range.count);
  for (ws_i64 i = block * range.share; i < end; i++) ws_item(i, WS_ARRAYS(WS_POINTER) task);
}

WS_CPU_KERNEL(ws_items)

#else

#ifndef WS_SHARED_TYPE
#define WS_SHARED_TYPE WS_V
#endif

WS_KERNEL(WS_THREADS) ws_main(WS_PARAMETERS) {
  const ws_i64 i = (ws_i64)ws_block() * WS_THREADS + ws_thread();
#ifdef WS_SHARED_VALUES
  WS_SHARED WS_SHARED_TYPE values[WS_SHARED_VALUES];
  ws_item(i, WS_ARRAYS(WS_POINTER) task, values);
#else
  if (i < range.count) ws_item(i, WS_ARRAYS(WS_POINTER) task);
#endif
}

#endif
