// One kernel of a gather or a scatter.
#ifndef WS_OPS_INDEX_GATHER_LAUNCH_H
#define WS_OPS_INDEX_GATHER_LAUNCH_H

#include "ops/index/gather.h"

// kernels/index/lookup.h has the same.
typedef enum ws_gather_step_t {
  WS_STEP_GATHER,
  WS_STEP_SCATTER,
  WS_STEP_CHECK,  // looks at the positions only
  WS_STEP_CLAIM,  // notes the last entry for each position: see kernels/index/claims.h
  WS_STEP_SCATTER_CLAIMED,
} ws_gather_step_t;

enum { WS_CLAIMS_HEAD_BYTES = 128 };

typedef struct ws_gather_pass_t {
  ws_gather_step_t step;
  bool is_serial;       // on the host
  ws_buffer_t* flag;    // for WS_BOUNDS_RAISE
  ws_buffer_t* claims;  // a head, and 2 to `claim_bits` slots of 32 bits
  int claim_bits;
} ws_gather_pass_t;

WS_MUST_CHECK ws_status_t ws_gather_launch(const ws_gather_job_t* job,
                                           const ws_gather_pass_t* pass);

#endif
