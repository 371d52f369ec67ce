// A stand-in for the toolkit's <cuda_bf16.h>.
#ifndef WS_TOOLKIT_CUDA_BF16_H
#define WS_TOOLKIT_CUDA_BF16_H

#define WS_ONE __nv_bfloat16
#define WS_TWO __nv_bfloat162
#define WS_STEM bfloat16
#define WS_FRACTION 7
#include <ws_halves.h>

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

#endif
