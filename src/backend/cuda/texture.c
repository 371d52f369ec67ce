// CUDA's texture objects. Texels lie in a CUDA array; see kernels/cuda/texture_1d.h for 1-D ones.
#include "backend/texture.h"

#include <inttypes.h>

#include "backend/cuda/driver.h"
#include "cuda/texture_1d.h"

static int element_format(const ws_texture_format_t* format) {
  if (format->kind == 'f')
    return format->channel_size == 2 ? WS_CU_AD_FORMAT_HALF : WS_CU_AD_FORMAT_FLOAT;
  return (format->kind == 'u' ? WS_CU_AD_FORMAT_UNSIGNED_INT8 : WS_CU_AD_FORMAT_SIGNED_INT8) +
         format->channel_size / 2;
}

static int64_t limit(const ws_target_t* target, int attribute) {
  int value = 0;
  ws_cuda.cuDeviceGetAttribute(&value, attribute, ((const ws_cuda_target_t*)target)->device);
  return value;
}

static ws_status_t allocate_tiled(const ws_target_t* target, ws_raw_texture_t* texture,
                                  ws_cuda_resource_t* resource) {
  static const int limits[3][3] = {
      {WS_CUDA_MAXIMUM_TEXTURE1D_WIDTH},
      {WS_CUDA_MAXIMUM_TEXTURE2D_WIDTH, WS_CUDA_MAXIMUM_TEXTURE2D_HEIGHT},
      {WS_CUDA_MAXIMUM_TEXTURE3D_WIDTH, WS_CUDA_MAXIMUM_TEXTURE3D_HEIGHT,
       WS_CUDA_MAXIMUM_TEXTURE3D_DEPTH}};
  const ws_texture_format_t* format = &texture->format;
  ws_cuda_array_shape_t shape = {.format = element_format(format),
                                 .channels = (unsigned)format->sampling.channels};
  for (int axis = 0; axis < format->ndim; axis++) {
    const int64_t most = limit(target, limits[format->ndim - 1][axis]);
    if (format->size[axis] > most)
      return WS_FAIL(WS_ERROR_VALUE,
                     "the texture has %" PRId64 " texels along %c; the limit is %" PRId64 "%s",
                     format->size[axis], "xyz"[axis], most,
                     format -> ndim == 1 ? " with linear filtering or normalized coordinates" : "");
    shape.size[axis] = (size_t)format->size[axis];
  }
  WS_TRY(WS_CUDA(cuArray3DCreate_v2, &texture->tiled, &shape));
  resource->kind = WS_CU_RESOURCE_TYPE_ARRAY;
  resource->as.array = texture->tiled;
  return WS_OK;
}

static ws_status_t allocate_plain(ws_raw_texture_t* texture, ws_cuda_resource_t* resource) {
  const ws_texture_format_t* format = &texture->format;
  resource->kind = WS_CU_RESOURCE_TYPE_LINEAR;
  resource->as.linear.format = element_format(format);
  resource->as.linear.channels = (unsigned)format->sampling.channels;
  resource->as.linear.size = (size_t)ws_texture_bytes(format);
  WS_TRY(WS_CUDA(cuMemAlloc_v2, &texture->plain.address, resource->as.linear.size));
  resource->as.linear.address = texture->plain.address;
  return WS_OK;
}

static ws_cuda_sampling_t describe_sampling(const ws_texture_format_t* format) {
  static const int modes[] = {[WS_ADDRESS_CLAMP] = WS_CU_TR_ADDRESS_MODE_CLAMP,
                              [WS_ADDRESS_BORDER] = WS_CU_TR_ADDRESS_MODE_BORDER,
                              [WS_ADDRESS_WRAP] = WS_CU_TR_ADDRESS_MODE_WRAP,
                              [WS_ADDRESS_MIRROR] = WS_CU_TR_ADDRESS_MODE_MIRROR};
  const ws_texture_desc_t* desc = &format->sampling;
  ws_cuda_sampling_t sampling = {0};
  // tex1D samples a single row at y = 0, where a border along y would weigh half.
  for (int axis = 0; axis < 3; axis++)
    sampling.address[axis] = modes[axis < format->ndim ? desc->address[axis] : WS_ADDRESS_CLAMP];
  if (desc->filter == WS_FILTER_LINEAR) sampling.filter = WS_CU_TR_FILTER_MODE_LINEAR;
  if (desc->normalized) sampling.flags |= WS_CU_TRSF_NORMALIZED_COORDINATES;
  if (format->kind != 'f' && !desc->scaled) sampling.flags |= WS_CU_TRSF_READ_AS_INTEGER;
  return sampling;
}

static ws_status_t create_objects(const ws_target_t* target, ws_raw_texture_t* texture) {
  const ws_texture_format_t* format = &texture->format;
  const bool is_exact = !format->sampling.filter && !format->sampling.normalized;
  const bool is_wide = format->ndim == 1 && is_exact &&
                       format->size[0] > limit(target, WS_CUDA_MAXIMUM_TEXTURE1D_WIDTH);
  ws_cuda_sampling_t sampling = describe_sampling(format);
  ws_cuda_resource_t tiled = {.as.reserved = {0}}, plain = {.as.reserved = {0}};
  if (!is_wide) {
    WS_TRY(allocate_tiled(target, texture, &tiled));
    WS_TRY(WS_CUDA(cuTexObjectCreate, &texture->tiled_object, &tiled, &sampling, NULL));
  }
  texture->object.address = texture->tiled_object;
  if (format->ndim > 1) return WS_OK;

  sampling = (ws_cuda_sampling_t){.flags = sampling.flags & WS_CU_TRSF_READ_AS_INTEGER};
  WS_TRY(allocate_plain(texture, &plain));
  WS_TRY(WS_CUDA(cuTexObjectCreate, &texture->plain_object, &plain, &sampling, NULL));
  if ((texture->tiled_object | texture->plain_object) >= WS_TEXTURE_WIDE)
    return WS_FAIL(WS_ERROR_DRIVER, "the driver's texture objects do not fit in 31 bits");
  const uint64_t wide = WS_TEXTURE_WIDE | (uint64_t)(format->size[0] - 1) |
                        (format->sampling.address[0] == WS_ADDRESS_BORDER ? WS_TEXTURE_BORDER : 0);
  texture->object.address = is_wide ? wide << 32 | texture->plain_object
                                    : texture->plain_object << 32 | texture->tiled_object;
  texture->buffer_object.address = is_exact ? texture->plain_object : texture->tiled_object;
  return WS_OK;
}

static ws_status_t create(ws_target_t* target, ws_raw_texture_t* texture) {
  void* earlier = ws_cuda_enter(target);
  return ws_cuda_leave(earlier, create_objects(target, texture));
}

static void destroy(ws_target_t* target, ws_raw_texture_t* texture) {
  void* earlier = ws_cuda_enter(target);
  if (texture->tiled_object) ws_cuda.cuTexObjectDestroy(texture->tiled_object);
  if (texture->plain_object) ws_cuda.cuTexObjectDestroy(texture->plain_object);
  if (texture->tiled) ws_cuda.cuArrayDestroy(texture->tiled);
  if (texture->plain.address) ws_cuda.cuMemFree_v2(texture->plain.address);
  ws_cuda_leave(earlier, WS_OK);
}

static ws_status_t copy(ws_target_t* target, void* queue, const ws_raw_texture_t* texture,
                        uint64_t address, bool is_fill) {
  const ws_texture_format_t* format = &texture->format;
  const size_t row = (size_t)ws_texture_row_bytes(format), rows = (size_t)format->size[1];
  const ws_cuda_copy_end_t tiled = {.memory_type = WS_CU_MEMORYTYPE_ARRAY, .array = texture->tiled};
  const ws_cuda_copy_end_t given = {
      .memory_type = WS_CU_MEMORYTYPE_DEVICE, .address = address, .pitch = row, .height = rows};
  const ws_cuda_copy_node_t box = {is_fill ? given : tiled, is_fill ? tiled : given, row, rows,
                                   (size_t)format->size[2]};
  const uint64_t plain = texture->plain.address;
  void* earlier = ws_cuda_enter(target);
  ws_status_t status = WS_OK;
  if (plain)
    status = WS_CUDA(cuMemcpyDtoDAsync_v2, is_fill ? plain : address, is_fill ? address : plain,
                     row, queue);
  if (!status && texture->tiled && (is_fill || !plain))
    status = WS_CUDA(cuMemcpy3DAsync_v2, &box, queue);
  return ws_cuda_leave(earlier, status);
}

static ws_status_t fill(ws_target_t* target, void* queue, const ws_raw_texture_t* texture,
                        ws_memory_t from) {
  return copy(target, queue, texture, from.address, true);
}

static ws_status_t read_texels(ws_target_t* target, void* queue, const ws_raw_texture_t* texture,
                               ws_memory_t to) {
  return copy(target, queue, texture, to.address, false);
}

const ws_texture_backend_t ws_cuda_textures = {create, destroy, fill, read_texels};
