// How a sort is carried out: the method, the kernels and their arguments.
#ifndef WS_OPS_SORT_PLAN_H
#define WS_OPS_SORT_PLAN_H

#include "ops/sort/sort.h"

enum { WS_SORT_DIGITS = 256 };

typedef enum ws_sort_method_t {
  WS_SORT_WHOLE_ROWS,   // one launch, in which no two blocks share a row
  WS_SORT_ONE_SWEEP,    // CUDA: a histogram, then one launch for each digit
  WS_SORT_THREE_STEPS,  // for each digit: count, find offsets, scatter
} ws_sort_method_t;

typedef enum ws_sort_step_t {
  WS_SORT_COUNT,
  WS_SORT_OFFSETS,
  WS_SORT_SCATTER,
  WS_SORT_HISTOGRAM,
  WS_SORT_ROWS,
} ws_sort_step_t;

// What a kernel is specialised on. It has no padding.
typedef struct ws_sort_kind_t {
  int32_t device, step;
  int32_t key_size, is_bool;
  int32_t float_code;  // of the dtype, or 0 if it is no float
  int32_t index_size;  // between passes; 0 if there are no indices
  int32_t is_wide;     // counts have 64 bits
  int32_t threads, items;
  int32_t resident;  // blocks that should fit on a multiprocessor
} ws_sort_kind_t;

// The buffers of a launch.
enum { WS_KEYS_IN, WS_KEYS_OUT, WS_INDICES_IN, WS_INDICES_OUT, WS_WORK, WS_SORT_BUFFERS };

// A kernel's last argument: ws_task_t in kernels/sort/task.h.
typedef struct ws_sort_task_t {
  int64_t offsets[WS_SORT_BUFFERS];
  int64_t rows, length;
  uint64_t flip;     // the bits to flip in an ordered key
  uint64_t padding;  // a key that nothing sorts after
  int64_t pass, step, reads_indices, writes_keys, widens_indices;
  int64_t tile, tiles;  // keys in a tile, and tiles in a row
  int64_t span, spans;  // tiles that one block counts, and such spans in a row
  int64_t lanes;        // threads for a whole row
  int64_t rows_in_block;
  int64_t reciprocal;  // of the length, times 2^32
} ws_sort_task_t;

typedef struct ws_sort_plan_t {
  ws_device_t* device;
  const ws_dtype_t* dtype;
  ws_sort_method_t method;
  ws_sort_kind_t kind;  // of the kernel that moves the keys
  ws_sort_task_t task;  // as far as all launches share it
  int64_t shared;       // bytes of block memory for that kernel
  bool needs_spares;    // a second place for the keys and two for the indices
  int64_t batch;        // rows that are sorted at a time
  int64_t work_bytes;   // for their counts
} ws_sort_plan_t;

// The rows hold at least two keys.
void ws_sort_plan(const ws_sort_job_t* job, ws_sort_plan_t* plan);

// Rows that follow one another from some byte of a buffer. The buffer is NULL if it is not used.
typedef struct ws_sort_place_t {
  ws_buffer_t* buffer;
  int64_t offset;
} ws_sort_place_t;

WS_MUST_CHECK ws_status_t ws_sort_launch(const ws_sort_plan_t* plan, ws_sort_step_t step,
                                         ws_sort_task_t* task, const ws_sort_place_t* places);

#endif
