// Finding out the parameters of an OpenCL program's kernels.
#ifndef WS_BACKEND_OPENCL_SIGNATURE_H
#define WS_BACKEND_OPENCL_SIGNATURE_H

#include "backend/opencl/driver.h"

// Appends an image's table of kernels for `program`, which was built from `text` with `options`.
ws_status_t ws_opencl_describe(const ws_opencl_target_t* target, void* program,
                               const ws_source_t* source, ws_text_t* table);

#endif
