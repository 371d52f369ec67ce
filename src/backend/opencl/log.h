// Build logs that speak of the user's source.
#ifndef WS_BACKEND_OPENCL_LOG_H
#define WS_BACKEND_OPENCL_LOG_H

#include "base/text.h"

// Some drivers, NVIDIA's among them, ignore #line and report "<kernel>:N:" for line N of the whole
// source. Appends `log` with each such place as the source's #line directives name it.
void ws_opencl_log_relocate(const char* log, const char* source, ws_text_t* relocated);

// Removes the remark that NVIDIA's driver makes on every kernel.
void ws_opencl_log_drop_noise(ws_text_t* log);

#endif
