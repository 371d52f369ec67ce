#include "module/texture.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/memory/foreign.h"
#include "runtime/queue/submit.h"

static const ws_texture_backend_t* backend_of(const ws_texture_t* texture) {
  return texture->device->backend->code->textures;
}

static void drop_holder(void* context) {
  ws_texture_t* texture = context;
  if (!ws_refcount_release(&texture->holders)) return;
  backend_of(texture)->destroy(texture->device->target, &texture->raw);
  free(texture);
}

static ws_status_t wrap(ws_texture_t* texture, ws_memory_t object, ws_buffer_t** out_buffer) {
  if (!object.address) return WS_OK;
  WS_TRY(ws_buffer_wrap(texture->device, object, 0, drop_holder, texture, out_buffer));
  ws_refcount_retain(&texture->holders);
  return WS_OK;
}

static ws_status_t create_again(ws_texture_t* texture, int channels) {
  ws_raw_texture_t fresh = {.format = texture->raw.format};
  fresh.format.sampling.channels = channels;
  backend_of(texture)->destroy(texture->device->target, &texture->raw);
  texture->raw = fresh;
  return backend_of(texture)->create(texture->device->target, &texture->raw);
}

ws_status_t ws_texture_allocate(ws_device_t* device, const ws_dtype_t* dtype,
                                const ws_texture_format_t* format, ws_texture_t** out_texture) {
  WS_TRY(ws_device_open(device));
  ws_texture_t* texture = ws_calloc(1, sizeof *texture);
  if (!texture) return WS_FAIL_HOST_MEMORY();
  texture->references = texture->holders = 1;
  texture->device = device;
  texture->dtype = dtype;
  texture->channels = format->sampling.channels;
  texture->raw.format = *format;
  ws_status_t status = backend_of(texture)->create(device->target, &texture->raw);
  if (status == WS_ERROR_TYPE && texture->channels < 4 && !format->image.order)
    status = create_again(texture, 4);
  if (ws_pool_has_made_room(device, &status))
    status = create_again(texture, texture->raw.format.sampling.channels);
  if (!status) status = wrap(texture, texture->raw.object, &texture->object);
  if (!status) status = wrap(texture, texture->raw.buffer_object, &texture->buffer_object);
  if (!status) {
    *out_texture = texture;
    return WS_OK;
  }
  ws_texture_release(texture);
  return ws_pool_result(device, status);
}

void ws_texture_retain(ws_texture_t* texture) {
  if (texture) ws_refcount_retain(&texture->references);
}

void ws_texture_release(ws_texture_t* texture) {
  if (!texture || !ws_refcount_release(&texture->references)) return;
  ws_buffer_t *object = texture->object, *buffer_object = texture->buffer_object;
  drop_holder(texture);
  ws_buffer_release(object);
  ws_buffer_release(buffer_object);
}

static ws_status_t call_fill(ws_target_t* target, void* queue, void* const* values) {
  const ws_texture_t* texture = *(void**)values[0];
  return backend_of(texture)->fill(target, queue, &texture->raw, *(ws_memory_t*)values[1]);
}

static ws_status_t call_read(ws_target_t* target, void* queue, void* const* values) {
  const ws_texture_t* texture = *(void**)values[0];
  const ws_memory_t to = *(ws_memory_t*)values[1];
  if (backend_of(texture)->read) return backend_of(texture)->read(target, queue, &texture->raw, to);
  memcpy(to.handle, texture->raw.plain.handle, (size_t)ws_texture_bytes(&texture->raw.format));
  return WS_OK;
}

ws_status_t ws_texture_fill(ws_texture_t* texture, ws_buffer_t* from) {
  const void* self = texture;
  ws_argument_t arguments[4] = {ws_argument_bytes(&self, sizeof self), ws_argument_read(from, 0)};
  size_t count = 2;
  if (texture->object) arguments[count++] = ws_argument_write(texture->object, 0);
  if (texture->buffer_object) arguments[count++] = ws_argument_write(texture->buffer_object, 0);
  return ws_submit_call(texture->device, "warpsmith::texture", call_fill, count, arguments);
}

ws_status_t ws_texture_read(ws_texture_t* texture, ws_buffer_t* to) {
  const void* self = texture;
  const ws_argument_t arguments[] = {
      ws_argument_bytes(&self, sizeof self), ws_argument_write(to, 0),
      ws_argument_read(texture->object ? texture->object : texture->buffer_object, 0)};
  return ws_submit_call(texture->device, "warpsmith::texture", call_read, WS_COUNT_OF(arguments),
                        arguments);
}

ws_status_t ws_texture_download(ws_texture_t* texture, ws_device_t* cpu, ws_texture_t** out_copy) {
  const int64_t size = ws_texture_bytes(&texture->raw.format);
  ws_buffer_t* texels;
  WS_TRY(ws_buffer_allocate(texture->device, size, &texels));
  ws_texture_t* copy = NULL;
  ws_status_t status = ws_texture_read(texture, texels);
  if (!status) status = ws_texture_allocate(cpu, texture->dtype, &texture->raw.format, &copy);
  if (copy) status = ws_submit_download(copy->raw.plain.handle, texels, 0, size);
  ws_buffer_release(texels);
  if (status)
    ws_texture_release(copy);
  else
    *out_copy = copy;
  return status;
}

bool ws_texture_is_array(const ws_texture_t* texture) { return texture->raw.is_layered; }

ws_device_t* ws_texture_device(const ws_texture_t* texture) { return texture->device; }
const ws_dtype_t* ws_texture_dtype(const ws_texture_t* texture) { return texture->dtype; }
int ws_texture_channels(const ws_texture_t* texture) { return texture->channels; }
int ws_texture_ndim(const ws_texture_t* texture) { return texture->raw.format.ndim; }
const int64_t* ws_texture_size(const ws_texture_t* texture) { return texture->raw.format.size; }

ws_value_t ws_value_texture(ws_texture_t* texture) {
  return (ws_value_t){WS_VALUE_TEXTURE, .as.texture = texture};
}
