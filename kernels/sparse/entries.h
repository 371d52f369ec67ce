// What the kernels for sparse products share. Every position that comes from memory is clamped.

// As in src/ops/sparse/task.h. A dense operand is `depth` by `width`.
typedef struct {
  ws_i64 rows, entries, depth, width, tiles;
} ws_task_t;

#if WS_IS_WIDE
typedef ws_i64 ws_index_t;
typedef ws_u64 ws_count_t;
#else
typedef ws_i32 ws_index_t;
typedef ws_u32 ws_count_t;
#endif

// A negative number counts as a large one.
WS_FUNCTION ws_index_t ws_at_most(ws_count_t x, ws_count_t most) { return x < most ? x : most; }

#define WS_START(row) ws_at_most(indptr[row], task.entries)
