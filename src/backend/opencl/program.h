// Building OpenCL programs, and finding their kernels.
#ifndef WS_BACKEND_OPENCL_PROGRAM_H
#define WS_BACKEND_OPENCL_PROGRAM_H

#include "backend/opencl/driver.h"

// Builds a source, or compiles and links its units. If `unit` is not NULL, that one has `suffix`
// after its text. Warnings are added to `log`, unless it is NULL. Errors are as a back end's
// compile gives them.
ws_status_t ws_opencl_build(const ws_opencl_target_t* target, const ws_source_t* source,
                            const ws_source_t* unit, const char* suffix, ws_text_t* log,
                            void** out_program);

#endif
