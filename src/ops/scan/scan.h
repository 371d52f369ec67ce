// Scanning a graph's output along an axis of its operands.
#ifndef WS_OPS_SCAN_SCAN_H
#define WS_OPS_SCAN_SCAN_H

#include "ops/reduce/reduce.h"

typedef struct ws_scan_job_t {
  // As for a reduction, but any input may move. A line runs over `axes` in row-major order. The
  // reducer is a sum, product, maximum, minimum or custom one. The result has the item's dtype, or
  // float16 for float32; except with a custom reducer, the items then have float16's values.
  ws_reduce_job_t items;
  const ws_operand_t* segments;  // bools that broadcast to the whole shape, or NULL
  bool is_exclusive;
} ws_scan_job_t;

// `output` has the whole shape, is on the inputs' device, and may overlap them. The results are
// cast to its dtype.
WS_MUST_CHECK ws_status_t ws_scan_run(const ws_scan_job_t* job, const ws_operand_t* output);

#endif
