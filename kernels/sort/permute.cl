// Moves items of any size: item i of the result is item indices[i] of the source, both counted
// within a row of `length` items. An item is `units` pieces of WS_UNIT_SIZE bytes.

#if WS_UNIT_SIZE < 16
typedef WS_UNIT ws_unit_t;
#elif defined(WS_CPU_KERNEL)
typedef ws_u32 ws_unit_t __attribute__((vector_size(16)));
#else
typedef uint4 ws_unit_t;
#endif

// As task_t in src/ops/permute.c.
typedef struct {
  ws_i64 from_at, indices_at, to_at, stride, units, length, count;
} ws_task_t;

#define WS_PARAMETERS                                                            \
  WS_GLOBAL const char *from, WS_GLOBAL const char *indices, WS_GLOBAL char *to, \
      const ws_task_t task

WS_FUNCTION WS_GLOBAL const ws_unit_t* ws_find(WS_GLOBAL const char* from,
                                               WS_GLOBAL const char* indices, const ws_task_t* task,
                                               WS_POSITION item) {
  ws_i64 index = ((WS_GLOBAL const WS_INDEX*)(indices + task->indices_at))[item];
  if (WS_HAS_ROWS) index += item - item % (WS_POSITION)task->length;
  return (WS_GLOBAL const ws_unit_t*)(from + task->from_at + index * task->stride);
}

#ifdef WS_CPU_KERNEL

static void ws_permute(ws_i64 first, ws_i64 last, WS_PARAMETERS) {
  const ws_i64 units = WS_HAS_UNITS ? task.units : 1, ahead = 24;
  const ws_i64 share = (WS_BLOCK_UNITS + units - 1) / units, items = task.count / units;
  const ws_i64 end = last * share < items ? last * share : items;
  for (ws_i64 item = first * share; item < end; item++) {
    if (item + ahead < end) __builtin_prefetch(ws_find(from, indices, &task, item + ahead));
    const ws_unit_t* source = ws_find(from, indices, &task, item);
    for (ws_i64 i = 0; i < units; i++)
      ((ws_unit_t*)(to + task.to_at))[item * units + i] = source[i];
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
    moved[k] = ws_find(from, indices, &task, i / units)[i % units];
  }
  WS_UNROLL
  for (int k = 0; k < WS_ITEMS; k++)
    if (first + k * WS_THREADS <= last)
      ((WS_GLOBAL ws_unit_t*)(to + task.to_at))[first + k * WS_THREADS] = moved[k];
}

#endif
