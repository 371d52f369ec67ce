// Textures from the inside.
#ifndef WS_MODULE_TEXTURE_H
#define WS_MODULE_TEXTURE_H

#include "backend/texture.h"
#include "runtime/memory/buffer.h"

// Launches pass the back end's objects as buffers, which orders them and keeps the texture alive.
// Users hold those buffers, and the buffers hold the rest.
struct ws_texture_t {
  ws_refcount_t references, holders;
  ws_device_t* device;
  const ws_dtype_t* dtype;
  int channels;  // the raw texture has 4 where the device lacks a format with fewer
  ws_raw_texture_t raw;
  ws_buffer_t *object, *buffer_object;  // either may be NULL
};

// Whether it is one of OpenCL's arrays of images.
bool ws_texture_is_array(const ws_texture_t* texture);

// A texture whose content is undefined.
WS_MUST_CHECK ws_status_t ws_texture_allocate(ws_device_t* device, const ws_dtype_t* dtype,
                                              const ws_texture_format_t* format,
                                              ws_texture_t** out_texture);
// `from` holds the texels from its start, row-major.
WS_MUST_CHECK ws_status_t ws_texture_fill(ws_texture_t* texture, ws_buffer_t* from);
// The other way.
WS_MUST_CHECK ws_status_t ws_texture_read(ws_texture_t* texture, ws_buffer_t* to);
// A copy of a CUDA texture on the cpu.
WS_MUST_CHECK ws_status_t ws_texture_download(ws_texture_t* texture, ws_device_t* cpu,
                                              ws_texture_t** out_copy);

#endif
