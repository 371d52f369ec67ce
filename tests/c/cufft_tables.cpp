// Compiles only if the tables of cuFFT agree with its header.
#include <cufftXt.h>

#include "backend/cuda/cufft_api.h"
#include "vendor_tables.cpp"

WS_CUFFT_FUNCTIONS(FUNCTION)
WS_CUFFT_CONSTANTS(CONSTANT)
