// What every kernel of a sort is given. Rows are contiguous, and follow one another.

#define WS_DIGITS 256  // a digit is a byte

#if WS_INDEX_SIZE == 8
typedef ws_u64 ws_index_t;
#else
typedef ws_u32 ws_index_t;
#endif

#if WS_WIDE
typedef ws_u64 ws_count_t;
#else
typedef ws_u32 ws_count_t;
#endif

// As ws_sort_task_t in src/ops/sort/plan.h.
typedef struct {
  ws_i64 keys_in_at, keys_out_at, indices_in_at, indices_out_at, work_at;
  ws_i64 rows, length, flip, padding;
  ws_i64 pass, step, reads_indices, writes_keys, widens_indices;
  ws_i64 tile, tiles, span, spans;
  ws_i64 lanes, rows_in_block, reciprocal;
} ws_task_t;

#define WS_PARAMETERS                                                                        \
  WS_GLOBAL const char *keys_in, WS_GLOBAL char *keys_out, WS_GLOBAL const char *indices_in, \
      WS_GLOBAL char *indices_out, WS_GLOBAL char *work, const ws_task_t task
// One of those buffers as an array.
#define WS_ARRAY(type, buffer) ((WS_GLOBAL type*)(buffer + task.buffer##_at))

#define WS_LEAST(a, b) ((a) < (b) ? (a) : (b))

// A key's digit, not yet flipped. Kernels flip the 256 digits rather than every key.
WS_FUNCTION ws_u32 ws_digit(ws_key_t bits, ws_u32 pass) {
#if defined(__CUDACC_RTC__) && WS_KEY_SIZE <= 4
  ws_u32 digit;
  asm("prmt.b32 %0, %1, 0, %2;" : "=r"(digit) : "r"((ws_u32)ws_ordered(bits)), "r"(0x4440 | pass));
  return digit;
#else
  return (ws_u32)(ws_ordered(bits) >> 8 * pass) & (WS_DIGITS - 1);
#endif
}

// The digit that comes at a place in the sorted order.
#define WS_DIGIT_AT(place) ((place) ^ ((ws_u32)((ws_u64)task.flip >> 8 * task.pass) & 255))

// Without a look-back, each row has these lines of WS_DIGITS counts in `work`, in sorted order:
// where each digit starts, how many earlier spans hold, and how many a span's earlier tiles hold.
#define WS_ROW_LINE(row) (WS_ARRAY(ws_count_t, work) + (row) * (1 + task.spans + task.tiles) * 256)
#define WS_SPAN_LINE(row, span) (WS_ROW_LINE(row) + (1 + (span)) * 256)
#define WS_TILE_LINE(row, tile) (WS_ROW_LINE(row) + (1 + task.spans + (tile)) * 256)
