// The transforms that a vendor's library does faster than our kernels.
#ifndef WS_OPS_FFT_LIBRARY_H
#define WS_OPS_FFT_LIBRARY_H

#include "ops/fft/fft.h"

// Takes what ws_fft_run does, and may answer WS_DECLINED. The answer follows from the layouts and
// the device alone, so the same call always gives the same bits.
WS_MUST_CHECK ws_status_t ws_fft_offer_library(const ws_transform_t* transform,
                                               const ws_operand_t* source,
                                               const ws_operand_t* result);

#endif
