// Building OpenCL programs, and finding their kernels.
#ifndef WS_BACKEND_OPENCL_PROGRAM_H
#define WS_BACKEND_OPENCL_PROGRAM_H

#include "backend/opencl/driver.h"

// On WS_ERROR_COMPILE, the message is the build log.
ws_status_t ws_opencl_build(const ws_opencl_target_t* target, const char* text, const char* options,
                            void** out_program);

// The back end's operations of the same names.
ws_status_t ws_opencl_compile(ws_target_t* target, const ws_source_t* source, ws_image_t* image,
                              void** out_module);
ws_status_t ws_opencl_load(ws_target_t* target, const ws_text_t* binary, void** out_module);
void ws_opencl_unload(ws_target_t* target, void* module);
ws_status_t ws_opencl_find_function(ws_target_t* target, void* module, const char* symbol,
                                    ws_function_t* out_function);

#endif
