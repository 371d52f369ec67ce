// Fourier transforms of a batch of signals.
#ifndef WS_OPS_FFT_FFT_H
#define WS_OPS_FFT_FFT_H

#include "runtime/memory/operand.h"

enum { WS_FFT_BATCH_RANK = 3, WS_FFT_MAX_POINTS = 1 << 29 };

// The values are those of kernels/fft/pass.h.
typedef enum ws_fft_form_t {
  WS_FFT_FORM_COMPLEX,
  WS_FFT_FORM_REAL,
  WS_FFT_FORM_HALF,  // of a real signal's spectrum
  // Only the planner chooses these, in place of the two above.
  WS_FFT_FORM_PAIRS,
  WS_FFT_FORM_FOLDED,
} ws_fft_form_t;

// Offsets and strides count elements.
typedef struct ws_signals_t {
  ws_buffer_t* buffer;
  ws_fft_form_t form;
  int64_t offset, stride;
  int64_t count;  // of the points that each signal has here
  int64_t steps[WS_FFT_BATCH_RANK];
} ws_signals_t;

typedef struct ws_fft_job_t {
  const ws_dtype_t* dtype;  // complex
  int64_t points;
  int64_t extents[WS_FFT_BATCH_RANK];  // fastest first; none is 0
  ws_signals_t source, result;         // they do not overlap
  bool is_inverse;
  double scale;
} ws_fft_job_t;

WS_MUST_CHECK ws_status_t ws_fft_run(const ws_fft_job_t* job);

#endif
