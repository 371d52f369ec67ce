// One pass of a Fourier transform, as a kernel. kernels/fft/pass.h explains the terms.
#ifndef WS_OPS_FFT_PASS_H
#define WS_OPS_FFT_PASS_H

#include "ops/fft/fft.h"
#include "ops/fft/plan.h"

typedef struct ws_fft_pass_t {
  const ws_fft_plan_t* plan;
  int number;
  const int64_t* extents;  // of the batch
  ws_signals_t source, result;
  int64_t before, after;  // where the tables that multiply start, or 0 for none
  int32_t signs[3];
  double scale;
} ws_fft_pass_t;

WS_MUST_CHECK ws_status_t ws_fft_pass_run(const ws_fft_pass_t* pass);

#endif
