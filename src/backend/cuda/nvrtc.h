// Compiling CUDA source with NVRTC.
#ifndef WS_BACKEND_CUDA_NVRTC_H
#define WS_BACKEND_CUDA_NVRTC_H

#include "backend/backend.h"

// Of the NVRTCs whose output a driver of that major version can run, loads the one that compiles
// for most of these GPUs, and of several the newest.
bool ws_nvrtc_load(int driver_major, int count, const int* architectures, ws_text_t* log);

// Fails with WS_ERROR_COMPILE if the GPU is too old for the NVRTC that loaded.
ws_status_t ws_nvrtc_check_architecture(int architecture);

void ws_nvrtc_identify(int architecture, ws_text_t* identity);

ws_status_t ws_nvrtc_compile(int architecture, const ws_source_t* source, ws_image_t* image);

// The content of the libcudadevrt.a that goes with it.
ws_status_t ws_nvrtc_read_device_runtime(ws_text_t* library);

#endif
