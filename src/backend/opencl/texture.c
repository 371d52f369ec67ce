// OpenCL's images and samplers. A 1-D texture is both an image1d_t and an image1d_buffer_t, as far
// as it fits each, since only the kernel says which it wants.
#include "backend/texture.h"

#include <inttypes.h>

#include "backend/opencl/driver.h"

static ws_opencl_image_format_t image_format(const ws_texture_format_t* format) {
  const int channels = format->sampling.channels, width = format->channel_size / 2;
  const unsigned order = channels == 1 ? WS_CL_R : channels == 2 ? WS_CL_RG : WS_CL_RGBA;
  if (format->kind == 'f')
    return (ws_opencl_image_format_t){order, width == 1 ? WS_CL_HALF_FLOAT : WS_CL_FLOAT};
  const int narrowest = format->sampling.scaled
                            ? (format->kind == 'u' ? WS_CL_UNORM_INT8 : WS_CL_SNORM_INT8)
                            : (format->kind == 'u' ? WS_CL_UNSIGNED_INT8 : WS_CL_SIGNED_INT8);
  return (ws_opencl_image_format_t){order, (unsigned)(narrowest + width)};
}

static int64_t limit(const ws_opencl_target_t* target, unsigned query) {
  size_t value = 0;
  ws_opencl.clGetDeviceInfo(target->device, query, sizeof value, &value, NULL);
  return (int64_t)value;
}

static bool is_array(unsigned kind) {
  return kind == WS_CL_MEM_OBJECT_IMAGE1D_ARRAY || kind == WS_CL_MEM_OBJECT_IMAGE2D_ARRAY;
}

static ws_status_t create_image(const ws_opencl_target_t* target, const ws_texture_format_t* format,
                                unsigned kind, void* buffer, ws_memory_t* out_image) {
  ws_opencl_image_format_t texel = image_format(format);
  if (format->image.order) texel.order = format->image.order;
  if (format->image.type) texel.type = format->image.type;
  ws_opencl_image_shape_t shape = {.kind = kind, .buffer = buffer};
  for (int axis = 0; axis < format->ndim; axis++) shape.size[axis] = (size_t)format->size[axis];
  if (is_array(kind)) shape.layers = shape.size[format->ndim - 1];
  int result;
  out_image->handle =
      ws_opencl.clCreateImage(target->context, WS_CL_MEM_READ_WRITE, &texel, &shape, NULL, &result);
  if (result == WS_CL_IMAGE_FORMAT_NOT_SUPPORTED || result == WS_CL_INVALID_OPERATION ||
      result == WS_CL_INVALID_IMAGE_FORMAT_DESCRIPTOR)
    return WS_FAIL(WS_ERROR_TYPE, "%s has no %d-D images of this dtype", target->base.name,
                   format->ndim);
  if (result == WS_CL_INVALID_IMAGE_SIZE)
    return WS_FAIL(WS_ERROR_VALUE, "the image is too large for %s", target->base.name);
  WS_TRY(ws_opencl_check(result, "clCreateImage"));
  if (!format->image.order && !format->image.type) return WS_OK;
  size_t size = 0;
  WS_TRY(WS_OPENCL(clGetImageInfo, out_image->handle, WS_CL_IMAGE_ELEMENT_SIZE, sizeof size, &size,
                   NULL));
  const int given = format->sampling.channels * format->channel_size;
  return size == (size_t)given
             ? WS_OK
             : WS_FAIL(WS_ERROR_TYPE, "a texel of that format has %zu bytes, not %d", size, given);
}

static ws_status_t create_images(const ws_opencl_target_t* target, ws_raw_texture_t* texture) {
  const ws_texture_format_t* format = &texture->format;
  const unsigned kind = format->image.kind;
  const bool is_over_buffer = kind == WS_CL_MEM_OBJECT_IMAGE1D_BUFFER && format->ndim == 1;
  if (is_array(kind) && format->ndim == (kind == WS_CL_MEM_OBJECT_IMAGE1D_ARRAY ? 2 : 3))
    return create_image(target, format, kind, NULL, &texture->object);
  const unsigned plain = format->ndim == 1   ? WS_CL_MEM_OBJECT_IMAGE1D
                         : format->ndim == 2 ? WS_CL_MEM_OBJECT_IMAGE2D
                                             : WS_CL_MEM_OBJECT_IMAGE3D;
  if (kind && kind != plain && !is_over_buffer)
    return WS_FAIL(WS_ERROR_VALUE, "%#x is no kind of image with %d axes", kind, format->ndim);
  if (is_over_buffer || (!kind && format->ndim == 1 &&
                         format->size[0] <= limit(target, WS_CL_DEVICE_IMAGE_MAX_BUFFER_SIZE))) {
    int result;
    texture->plain.handle = ws_opencl.clCreateBuffer(
        target->context, WS_CL_MEM_READ_WRITE, (size_t)ws_texture_bytes(format), NULL, &result);
    WS_TRY(ws_opencl_check(result, "clCreateBuffer"));
    WS_TRY(create_image(target, format, WS_CL_MEM_OBJECT_IMAGE1D_BUFFER, texture->plain.handle,
                        &texture->buffer_object));
  }
  if (is_over_buffer) return WS_OK;
  for (int axis = 0; axis < format->ndim; axis++) {
    const int width =
        format->ndim == 3 ? WS_CL_DEVICE_IMAGE3D_MAX_WIDTH : WS_CL_DEVICE_IMAGE2D_MAX_WIDTH;
    const int64_t most = limit(target, (unsigned)(width + axis));  // height and depth come next
    if (format->size[axis] <= most) continue;
    if (texture->buffer_object.handle) return WS_OK;
    return WS_FAIL(WS_ERROR_VALUE,
                   "the texture has %" PRId64 " texels along %c; the limit of %s is %" PRId64,
                   format->size[axis], "xyz"[axis], target -> base.name, most);
  }
  return create_image(target, format, plain, NULL, &texture->object);
}

static ws_status_t create(ws_target_t* target, ws_raw_texture_t* texture) {
  static const unsigned modes[] = {[WS_ADDRESS_CLAMP] = WS_CL_ADDRESS_CLAMP_TO_EDGE,
                                   [WS_ADDRESS_BORDER] = WS_CL_ADDRESS_CLAMP,
                                   [WS_ADDRESS_WRAP] = WS_CL_ADDRESS_REPEAT,
                                   [WS_ADDRESS_MIRROR] = WS_CL_ADDRESS_MIRRORED_REPEAT};
  const ws_opencl_target_t* self = (ws_opencl_target_t*)target;
  const ws_texture_desc_t* desc = &texture->format.sampling;
  for (int axis = 1; axis < texture->format.ndim; axis++)
    if (desc->address[axis] != desc->address[0])
      return WS_FAIL(WS_ERROR_VALUE, "OpenCL has one address mode for all of a texture's axes");
  WS_TRY(create_images(self, texture));
  texture->is_layered = is_array(texture->format.image.kind);
  int result;
  texture->sampler = ws_opencl.clCreateSampler(
      self->context, desc->normalized, modes[desc->address[0]],
      desc->filter == WS_FILTER_LINEAR ? WS_CL_FILTER_LINEAR : WS_CL_FILTER_NEAREST, &result);
  return ws_opencl_check(result, "clCreateSampler");
}

static void destroy(ws_target_t* target, ws_raw_texture_t* texture) {
  (void)target;
  if (texture->sampler) ws_opencl.clReleaseSampler(texture->sampler);
  void* const objects[] = {texture->object.handle, texture->buffer_object.handle,
                           texture->plain.handle};
  for (size_t i = 0; i < WS_COUNT_OF(objects); i++)
    if (objects[i]) ws_opencl.clReleaseMemObject(objects[i]);
}

// NVIDIA's driver copies a 1-D array of images only from and to the host's addresses.
static ws_status_t copy_by_mapping(void* queue, const ws_raw_texture_t* texture, void* buffer,
                                   const size_t* region, bool is_fill) {
  int result;
  void* data = ws_opencl.clEnqueueMapBuffer(
      queue, buffer, true, is_fill ? WS_CL_MAP_READ : WS_CL_MAP_WRITE, 0,
      (size_t)ws_texture_bytes(&texture->format), 0, NULL, NULL, &result);
  WS_TRY(ws_opencl_check(result, "clEnqueueMapBuffer"));
  const size_t origin[3] = {0};
  void* image = texture->object.handle;
  const ws_status_t status = is_fill ? WS_OPENCL(clEnqueueWriteImage, queue, image, true, origin,
                                                 region, 0, 0, data, 0, NULL, NULL)
                                     : WS_OPENCL(clEnqueueReadImage, queue, image, true, origin,
                                                 region, 0, 0, data, 0, NULL, NULL);
  result = ws_opencl.clEnqueueUnmapMemObject(queue, buffer, data, 0, NULL, NULL);
  return status ? status : ws_opencl_check(result, "clEnqueueUnmapMemObject");
}

static ws_status_t copy_image(void* queue, const ws_raw_texture_t* texture, void* buffer,
                              bool is_fill) {
  const int64_t* size = texture->format.size;
  const size_t origin[3] = {0}, region[3] = {(size_t)size[0], (size_t)size[1], (size_t)size[2]};
  void* image = texture->object.handle;
  const int result = is_fill ? ws_opencl.clEnqueueCopyBufferToImage(queue, buffer, image, 0, origin,
                                                                    region, 0, NULL, NULL)
                             : ws_opencl.clEnqueueCopyImageToBuffer(queue, image, buffer, origin,
                                                                    region, 0, 0, NULL, NULL);
  if (result == WS_CL_INVALID_VALUE && texture->format.image.kind == WS_CL_MEM_OBJECT_IMAGE1D_ARRAY)
    return copy_by_mapping(queue, texture, buffer, region, is_fill);
  return ws_opencl_check(result,
                         is_fill ? "clEnqueueCopyBufferToImage" : "clEnqueueCopyImageToBuffer");
}

static ws_status_t fill(ws_target_t* target, void* queue, const ws_raw_texture_t* texture,
                        ws_memory_t from) {
  (void)target;
  if (texture->object.handle) WS_TRY(copy_image(queue, texture, from.handle, true));
  if (!texture->plain.handle) return WS_OK;
  return WS_OPENCL(clEnqueueCopyBuffer, queue, from.handle, texture->plain.handle, 0, 0,
                   (size_t)ws_texture_bytes(&texture->format), 0, NULL, NULL);
}

static ws_status_t read_texels(ws_target_t* target, void* queue, const ws_raw_texture_t* texture,
                               ws_memory_t to) {
  (void)target;
  if (texture->object.handle) return copy_image(queue, texture, to.handle, false);
  return WS_OPENCL(clEnqueueCopyBuffer, queue, texture->plain.handle, to.handle, 0, 0,
                   (size_t)ws_texture_bytes(&texture->format), 0, NULL, NULL);
}

const ws_texture_backend_t ws_opencl_textures = {create, destroy, fill, read_texels};
