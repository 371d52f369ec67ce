// The argument that the kernels in kernels/sparse/ share.
#ifndef WS_OPS_SPARSE_TASK_H
#define WS_OPS_SPARSE_TASK_H

#include <stdbool.h>
#include <stdint.h>

// As ws_task_t in entries.h there.
typedef struct ws_sparse_task_t {
  int64_t rows, entries, depth, width, tiles;
} ws_sparse_task_t;

// Whether positions up to this need 64 bits. Kernels count a little past the end.
static inline bool ws_sparse_is_wide(int64_t count) { return count >= INT32_MAX - (1 << 16); }

#endif
