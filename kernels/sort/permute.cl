// Moves items of any size: item i of the result is item indices[i] of the source, or with WS_UNDOES
// the other way round. Both count within a row of `length` items. An item is `units` pieces of
// WS_UNIT_SIZE bytes.

#if WS_UNIT_SIZE < 16
typedef WS_UNIT ws_unit_t;
#elif defined(WS_CPU_KERNEL)
typedef ws_u32 ws_unit_t __attribute__((vector_size(16)));
#else
typedef uint4 ws_unit_t;
#endif

// As task_t in src/ops/sort/permute.c.
typedef struct {
  ws_i64 from_at, indices_at, to_at, stride, units, length, count;
} ws_task_t;

#define WS_PARAMETERS                                                            \
  WS_GLOBAL const char *from, WS_GLOBAL const char *indices, WS_GLOBAL char *to, \
      const ws_task_t task

WS_FUNCTION ws_i64 ws_partner(WS_GLOBAL const char* indices, const ws_task_t* task,
                              WS_POSITION item) {
  const ws_i64 index = ((WS_GLOBAL const WS_INDEX*)(indices + task->indices_at))[item];
  return WS_HAS_ROWS ? index + (item - item % (WS_POSITION)task->length) : index;
}

#define WS_SOURCE(item)                                                                   \
  ((WS_GLOBAL const ws_unit_t*)(from + task.from_at +                                     \
                                (WS_UNDOES ? (item) : ws_partner(indices, &task, item)) * \
                                    task.stride))
#define WS_TARGET(item)                      \
  ((WS_GLOBAL ws_unit_t*)(to + task.to_at) + \
   (WS_UNDOES ? ws_partner(indices, &task, item) : (item)) * units)

#ifdef WS_CPU_KERNEL

static void ws_permute(ws_i64 first, ws_i64 last, WS_PARAMETERS) {
  const ws_i64 units = WS_HAS_UNITS ? task.units : 1, ahead = 24;
  const ws_i64 share = (WS_BLOCK_UNITS + units - 1) / units, items = task.count / units;
  const ws_i64 end = last * share < items ? last * share : items;
  for (ws_i64 item = first * share; item < end; item++) {
    if (item + ahead < end)
      __builtin_prefetch(WS_UNDOES ? WS_TARGET(item + ahead) : WS_SOURCE(item + ahead));
    const ws_unit_t* source = WS_SOURCE(item);
    ws_unit_t* target = WS_TARGET(item);
    for (ws_i64 i = 0; i < units; i++) target[i] = source[i];
  }
}

WS_CPU_KERNEL(ws_permute)

#else

#define WS_ITEMS (WS_BLOCK_UNITS / WS_THREADS)

WS_KERNEL(WS_THREADS) ws_main(WS_PARAMETERS) {
  const WS_POSITION first = (WS_POSITION)ws_block() * WS_BLOCK_UNITS + ws_thread();
  const WS_POSITION units = WS_HAS_UNITS ? (WS_POSITION)task.units : 1;
  const WS_POSITION last = (WS_POSITION)task.count - 1;
  ws_unit_t moved[WS_ITEMS];
  WS_UNROLL
  for (int k = 0; k < WS_ITEMS; k++) {
    const WS_POSITION i = first + k * WS_THREADS < last ? first + k * WS_THREADS : last;
    moved[k] = WS_SOURCE(i / units)[i % units];
  }
  WS_UNROLL
  for (int k = 0; k < WS_ITEMS; k++) {
    const WS_POSITION i = first + k * WS_THREADS;
    if (i <= last) WS_TARGET(i / units)[i % units] = moved[k];
  }
}

#endif
