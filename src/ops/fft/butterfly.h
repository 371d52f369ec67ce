// Short transforms as straight-line source.
#ifndef WS_OPS_FFT_BUTTERFLY_H
#define WS_OPS_FFT_BUTTERFLY_H

#include "base/text.h"

// Appends ws_butterfly_<radix>(v, step), which transforms v[0], v[step], ... in place. It needs
// kernels/fft/butterfly.h.
void ws_fft_write_butterfly(int radix, ws_text_t* source);

#endif
