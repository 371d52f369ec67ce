// Building OpenCL programs, and finding their kernels.
#ifndef WS_BACKEND_OPENCL_PROGRAM_H
#define WS_BACKEND_OPENCL_PROGRAM_H

#include "backend/opencl/driver.h"

// On WS_ERROR_COMPILE, the message is the build log.
ws_status_t ws_opencl_build(const ws_opencl_target_t* target, const char* text, const char* options,
                            void** out_program);

#endif
