// Searching sorted elements, and counting elements into bins. Operands are contiguous and aligned.
#ifndef WS_OPS_SEARCH_SEARCH_H
#define WS_OPS_SEARCH_SEARCH_H

#include "runtime/device/device.h"
#include "runtime/memory/operand.h"

typedef enum ws_search_mode_t {
  WS_SEARCH_LEFT,  // in this and the next, the results are int64 positions
  WS_SEARCH_RIGHT,
  WS_SEARCH_MEMBERS,  // in this and the next, they are bools
  WS_SEARCH_STRANGERS,
} ws_search_mode_t;

// `sorted` and `values` have one dtype.
WS_MUST_CHECK ws_status_t ws_search_run(ws_search_mode_t mode, const ws_operand_t* sorted,
                                        const ws_operand_t* values, const ws_operand_t* results);

// One coordinate of the points that are counted.
typedef struct ws_tally_axis_t {
  const ws_operand_t* values;  // with several axes, a vector of any stride
  // One more than the bins, ascending, and no float of 16 bits; NULL if the values are bins'
  // numbers.
  const ws_operand_t* edges;
  int64_t bins;
} ws_tally_axis_t;

enum { WS_TALLY_AXES = 32 };

// The axes' values have one dtype, and so do their edges.
typedef struct ws_tally_job_t {
  int count;
  ws_tally_axis_t axes[WS_TALLY_AXES];
  const ws_operand_t* weights;  // float32 or float64; NULL to count
  bool is_even;                 // the edges are floats, about equally far apart
  int64_t bins;                 // in all
} ws_tally_job_t;

// How many rows of sums a tally leaves for its caller to add up.
int64_t ws_tally_rows(const ws_tally_job_t* job);
// `sums` starts its buffer, and is int64, or with weights the device's widest float.
WS_MUST_CHECK ws_status_t ws_tally_run(const ws_tally_job_t* job, const ws_operand_t* sums);

#endif
