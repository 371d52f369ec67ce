// A stand-in for the toolkit's <cuda_fp16.h>.
#ifndef WS_TOOLKIT_CUDA_FP16_H
#define WS_TOOLKIT_CUDA_FP16_H

#define WS_ONE __half
#define WS_TWO __half2
#define WS_STEM half
#define WS_FRACTION 10
#include <ws_halves.h>

typedef __half half;
typedef __half2 half2;

#endif
