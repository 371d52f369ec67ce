// Finding out the parameters of an OpenCL program's kernels.
#ifndef WS_BACKEND_OPENCL_SIGNATURE_H
#define WS_BACKEND_OPENCL_SIGNATURE_H

#include "backend/opencl/driver.h"

// Builds a user's source, and appends an image's table of its kernels. After a failure too, the
// caller releases a program that was given.
ws_status_t ws_opencl_build_described(const ws_opencl_target_t* target, const ws_source_t* source,
                                      ws_text_t* log, ws_text_t* table, void** out_program);

#endif
