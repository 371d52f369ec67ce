// Textures on the CPU. A kernel gets the address of a description, and samples in software.
#include "backend/texture.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/system.h"
#include "cpu/abi.h"
#include "cpu/cuda_abi.h"

_Static_assert((int)WS_ADDRESS_BORDER == WS_CPU_BORDER && (int)WS_ADDRESS_WRAP == WS_CPU_WRAP &&
                   (int)WS_ADDRESS_MIRROR == WS_CPU_MIRROR,
               "the kernels' address modes are the API's");

static ws_status_t create(ws_target_t* target, ws_raw_texture_t* texture) {
  (void)target;
  const ws_texture_format_t* format = &texture->format;
  const ws_texture_desc_t* desc = &format->sampling;
  ws_cpu_texture_t made = {.ws_channels = desc->channels,
                           .ws_channel_size = format->channel_size,
                           .ws_kind = format->kind,
                           .ws_is_linear = desc->filter == WS_FILTER_LINEAR,
                           .ws_is_normalized = desc->normalized,
                           .ws_is_scaled = desc->scaled};
  for (int axis = 0; axis < 3; axis++) {
    if (format->size[axis] > 1 << 28)
      return WS_FAIL(WS_ERROR_VALUE, "the texture has %" PRId64 " texels along %c; the limit is %d",
                     format->size[axis], "xyz"[axis], 1 << 28);
    made.ws_size[axis] = (int)format->size[axis];
    made.ws_address[axis] = (int)desc->address[axis];
  }
  made.ws_texels = texture->plain.handle = ws_pages_allocate((size_t)ws_texture_bytes(format));
  texture->object.handle = malloc(sizeof made);
  if (!made.ws_texels || !texture->object.handle) return WS_FAIL_HOST_MEMORY();
  memcpy(texture->object.handle, &made, sizeof made);
  return WS_OK;
}

static void destroy(ws_target_t* target, ws_raw_texture_t* texture) {
  (void)target;
  ws_pages_free(texture->plain.handle, (size_t)ws_texture_bytes(&texture->format));
  free(texture->object.handle);
}

static ws_status_t fill(ws_target_t* target, void* queue, const ws_raw_texture_t* texture,
                        ws_memory_t from) {
  (void)target, (void)queue;
  memcpy(texture->plain.handle, from.handle, (size_t)ws_texture_bytes(&texture->format));
  return WS_OK;
}

const ws_texture_backend_t ws_cpu_textures = {create, destroy, fill, NULL};
