// Programs of several units, which NVRTC compiles and the driver links.
#ifndef WS_BACKEND_CUDA_CODE_LINK_H
#define WS_BACKEND_CUDA_CODE_LINK_H

#include "backend/backend.h"

// The image's table describes only the units that have source.
ws_status_t ws_cuda_link(ws_target_t* target, const ws_source_t* source, ws_image_t* image);

#endif
