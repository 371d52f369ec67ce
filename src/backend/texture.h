// The part of a back end that makes textures.
#ifndef WS_BACKEND_TEXTURE_H
#define WS_BACKEND_TEXTURE_H

#include "backend/backend.h"
#include "warpsmith/native.h"

// A texture's texels, and how they are sampled. The runtime has checked what holds on every device.
typedef struct ws_texture_format_t {
  ws_texture_desc_t sampling;
  int ndim;
  int64_t size[3];  // along x, y and z; 1 beyond ndim
  char kind;        // of a channel: 'i', 'u' or 'f'
  int channel_size;
  ws_opencl_image_desc_t image;  // all zero, unless it was asked for
} ws_texture_format_t;

static inline int64_t ws_texture_row_bytes(const ws_texture_format_t* format) {
  return format->size[0] * format->sampling.channels * format->channel_size;
}

static inline int64_t ws_texture_bytes(const ws_texture_format_t* format) {
  return ws_texture_row_bytes(format) * format->size[1] * format->size[2];
}

// A back end leaves zero what it does not need.
typedef struct ws_raw_texture_t {
  ws_texture_format_t format;
  ws_memory_t object;  // what a kernel is passed
  // For a 1-D texture: what an OpenCL image1d_buffer_t is passed, or a kernel from a CUDA binary.
  ws_memory_t buffer_object;
  uint64_t tiled_object, plain_object;  // CUDA's
  bool is_layered;                      // its first axis counts images
  void* sampler;
  void* tiled;        // the texels, in the driver's own layout
  ws_memory_t plain;  // the texels, row-major
} ws_raw_texture_t;

struct ws_texture_backend_t {
  // Fills in a texture that has only its format. It must be destroyed even on failure.
  // WS_ERROR_TYPE says that the device lacks texels of that format.
  ws_status_t (*create)(ws_target_t* target, ws_raw_texture_t* texture);
  // No queued work uses it.
  void (*destroy)(ws_target_t* target, ws_raw_texture_t* texture);
  // Queues a copy of all the texels, from or to row-major memory on the device.
  ws_status_t (*fill)(ws_target_t* target, void* queue, const ws_raw_texture_t* texture,
                      ws_memory_t from);
  // NULL on the host, where the texels are in `plain`.
  ws_status_t (*read)(ws_target_t* target, void* queue, const ws_raw_texture_t* texture,
                      ws_memory_t to);
};

extern const ws_texture_backend_t ws_cuda_textures, ws_opencl_textures, ws_cpu_textures;

#endif
