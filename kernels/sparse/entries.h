// What the kernels for a sparse product share. Every position that comes from memory is clamped.

// As task_t in src/ops/sparse/product.c. The dense operand is `depth` by `width`.
typedef struct {
  ws_i64 rows, entries, depth, width, tiles;
} ws_task_t;

#define WS_START(row) ws_within(indptr[row], 0, task.entries)

#if WS_SUMS
#define WS_TERM(entry, column) data[entry]
#else
#define WS_ROW_OF(entry) ((ws_u64)indices[entry] < (ws_u64)task.depth ? (ws_i64)indices[entry] : 0)
#define WS_TERM(entry, column) \
  ws_times(data[entry],        \
           dense[WS_IS_VECTOR ? WS_ROW_OF(entry) : WS_ROW_OF(entry) * task.width + (column)])
#endif
