// Compiles only if the tables of cuSPARSE agree with its header.
#include <cusparse.h>

#include "backend/cuda/cusparse_api.h"
#include "vendor_tables.cpp"

WS_CUSPARSE_FUNCTIONS(FUNCTION)
WS_CUSPARSE_CONSTANTS(CONSTANT)
