// Compiles only if the tables of cuSOLVER agree with its header.
#include <cusolverDn.h>

#include "backend/cuda/cusolver_api.h"
#include "vendor_tables.cpp"

#define TYPED(name, symbol, parameters) FUNCTION(int, symbol, false, parameters)
WS_CUSOLVER_FUNCTIONS(FUNCTION)
WS_CUSOLVER_S(TYPED)
WS_CUSOLVER_D(TYPED)
WS_CUSOLVER_C(TYPED)
WS_CUSOLVER_Z(TYPED)
WS_CUSOLVER_CONSTANTS(CONSTANT)
