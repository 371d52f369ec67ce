#include "array/module/texture.h"

#include <inttypes.h>
#include <string.h>

#include "array/basics/array.h"
#include "layout/fields.h"
#include "runtime/queue/submit.h"

enum { MAX_EXTENT = 1 << 28 };

// A complex number or a vector is itself a texel of several channels.
static const ws_dtype_t* channel_dtype(const ws_dtype_t* dtype) {
  return ws_dtype_is_record(dtype) && dtype->fields->lanes ? dtype->fields->items[0].dtype
                                                           : ws_dtype_real(dtype);
}

static ws_status_t read_elements(const ws_dtype_t* dtype, ws_texture_format_t* format) {
  const ws_dtype_t* channel = channel_dtype(dtype);
  const ws_texture_desc_t* desc = &format->sampling;
  const bool is_integer = ws_dtype_is_integer(channel);
  if (channel->size > 4 || channel == WS_BFLOAT16 ||
      (!is_integer && channel->kind != WS_KIND_FLOAT))
    return WS_FAIL(
        WS_ERROR_TYPE,
        "a texture holds float32, float16, or integers of up to 32 bits, not %s; convert "
        "the array with astype",
        dtype->name);
  if (desc->scaled && (!is_integer || channel->size > 2))
    return WS_FAIL(WS_ERROR_TYPE, "only 8-bit and 16-bit integers can be scaled, not %s",
                   dtype->name);
  if (desc->filter == WS_FILTER_LINEAR && is_integer && !desc->scaled)
    return WS_FAIL(WS_ERROR_TYPE,
                   "linear filtering gives floats, but the array is %s; convert it with astype, or "
                   "make a texture of 8-bit or 16-bit integers scaled",
                   dtype->name);
  format->kind = ws_dtype_kind(channel);
  format->channel_size = channel->size;
  return WS_OK;
}

static ws_status_t read_shape(const ws_layout_t* layout, ws_texture_format_t* format) {
  const int lanes = layout->dtype->size / format->channel_size;
  int* channels = &format->sampling.channels;
  if (!*channels) *channels = lanes;
  if (*channels != 1 && *channels != 2 && *channels != 4)
    return WS_FAIL(WS_ERROR_VALUE, "a texture has 1, 2 or 4 channels, not %d%s", *channels,
                   *channels == 3 ? "; pad the array to 4" : "");
  if (lanes > 1 && lanes != *channels)
    return WS_FAIL(WS_ERROR_VALUE, "%s has %d channels, not %d", layout->dtype->name, lanes,
                   *channels);
  const bool has_channel_axis = lanes != *channels;
  if (has_channel_axis && (!layout->ndim || layout->shape[layout->ndim - 1] != *channels))
    return WS_FAIL(
        WS_ERROR_VALUE,
        "with %d channels, the array's last axis must have length %d, but its shape is %s",
        *channels, *channels, WS_SHAPE_TEXT(layout));
  format->ndim = layout->ndim - has_channel_axis;
  if (format->ndim < 1 || format->ndim > 3)
    return WS_FAIL(WS_ERROR_VALUE,
                   "a texture has 1 to 3 axes beside that of its channels, but the shape is %s",
                   WS_SHAPE_TEXT(layout));
  for (int axis = 0; axis < 3; axis++) {
    format->size[axis] = axis < format->ndim ? layout->shape[format->ndim - 1 - axis] : 1;
    if (format->size[axis] < 1 || format->size[axis] > MAX_EXTENT)
      return WS_FAIL(WS_ERROR_VALUE,
                     "a texture has 1 to %d texels along an axis, but the shape is %s", MAX_EXTENT,
                     WS_SHAPE_TEXT(layout));
  }
  return WS_OK;
}

static ws_status_t check_sampling(const ws_texture_desc_t* desc) {
  if ((unsigned)desc->filter > WS_FILTER_LINEAR)
    return WS_FAIL(WS_ERROR_VALUE, "%d is no ws_filter_t", (int)desc->filter);
  for (int axis = 0; axis < 3; axis++) {
    const ws_address_mode_t mode = desc->address[axis];
    if ((unsigned)mode > WS_ADDRESS_MIRROR)
      return WS_FAIL(WS_ERROR_VALUE, "%d is no ws_address_mode_t", (int)mode);
    if (mode >= WS_ADDRESS_WRAP && !desc->normalized)
      return WS_FAIL(WS_ERROR_VALUE, "the address mode %s needs normalized coordinates",
                     mode == WS_ADDRESS_WRAP ? "wrap" : "mirror");
  }
  return WS_OK;
}

// Spreads packed texels out to the raw texture's width.
static ws_status_t fill_wider(ws_texture_t* texture, ws_buffer_t* packed) {
  const ws_texture_format_t* format = &texture->raw.format;
  const int64_t used = (int64_t)texture->channels * format->channel_size,
                width = (int64_t)format->sampling.channels * format->channel_size,
                bytes = ws_texture_bytes(format);
  ws_layout_t layout = {WS_UINT8, 2, (int64_t[]){bytes / width, used}, (int64_t[]){used, 1}, 0};
  ws_buffer_t* wide;
  WS_TRY(ws_buffer_allocate(texture->device, bytes, &wide));
  ws_array_t *from = NULL, *to = NULL;
  ws_status_t status = ws_array_wrap(packed, &layout, true, &from);
  layout.strides[0] = width;
  if (!status) status = ws_array_wrap(wide, &layout, false, &to);
  if (!status) status = ws_submit_zero(wide, 0, bytes);
  if (!status) status = ws_array_assign(to, ws_value_array(from));
  if (!status) status = ws_texture_fill(texture, wide);
  ws_array_release(from);
  ws_array_release(to);
  ws_buffer_release(wide);
  return status;
}

static ws_status_t fill(ws_texture_t* texture, ws_array_t* array) {
  ws_array_t* packed;
  WS_TRY(ws_array_convert(array, &WS_DESC(ws_array_desc_t, .order = WS_ROW_MAJOR),
                          array->operand.layout.offset ? WS_COPY_ALWAYS : WS_COPY_IF_NEEDED,
                          &packed));
  const ws_status_t status = texture->channels == texture->raw.format.sampling.channels
                                 ? ws_texture_fill(texture, packed->operand.buffer)
                                 : fill_wider(texture, packed->operand.buffer);
  ws_array_release(packed);
  return status;
}

ws_status_t ws_texture_from_array(ws_array_t* array, const ws_texture_desc_t* desc,
                                  ws_texture_format_t* format, ws_texture_t** out_texture) {
  WS_REQUIRE(array && out_texture);
  const ws_layout_t* layout = &array->operand.layout;
  WS_TRY(ws_desc_read(desc, sizeof format->sampling, &format->sampling));
  WS_TRY(check_sampling(&format->sampling));
  WS_TRY(read_elements(layout->dtype, format));
  WS_TRY(read_shape(layout, format));
  ws_texture_t* texture;
  WS_TRY(ws_texture_allocate(ws_array_device(array), layout->dtype, format, &texture));
  const ws_status_t status = fill(texture, array);
  if (status)
    ws_texture_release(texture);
  else
    *out_texture = texture;
  return status;
}

ws_status_t ws_texture_create(ws_array_t* array, const ws_texture_desc_t* desc,
                              ws_texture_t** out_texture) {
  return ws_texture_from_array(array, desc, &(ws_texture_format_t){0}, out_texture);
}

ws_status_t ws_texture_set(ws_texture_t* texture, ws_array_t* array) {
  WS_REQUIRE(texture && array);
  const ws_layout_t* layout = &array->operand.layout;
  if (ws_array_device(array) != texture->device)
    return WS_FAIL(WS_ERROR_VALUE, "the array is on %s, but the texture is on %s",
                   ws_array_device(array)->id, texture->device->id);
  if (layout->dtype != texture->dtype)
    return WS_FAIL(WS_ERROR_TYPE, "the texture holds %s, but the array %s; convert it with astype",
                   texture->dtype->name, layout->dtype->name);
  const ws_texture_format_t* own = &texture->raw.format;
  ws_texture_format_t given = *own;
  given.sampling.channels = texture->channels;
  WS_TRY(read_shape(layout, &given));
  if (given.ndim != own->ndim || memcmp(given.size, own->size, sizeof own->size) != 0)
    return WS_FAIL(WS_ERROR_VALUE,
                   "the texture's size is %s in x, y, z order, but the array's shape is %s",
                   ws_tuple_text(own->ndim, own->size).text, WS_SHAPE_TEXT(layout));
  return fill(texture, array);
}

ws_status_t ws_texture_to_array(ws_texture_t* texture, ws_array_t** out_array) {
  WS_REQUIRE(texture && out_array);
  const ws_texture_format_t* format = &texture->raw.format;
  ws_axes_t axes;
  ws_layout_t layout = ws_layout_in(&axes, texture->dtype, 0);
  for (int axis = format->ndim; axis--;) ws_layout_add_axis(&layout, format->size[axis], 0);
  ws_layout_add_axis(&layout, format->sampling.channels, 0);
  ws_array_t *texels, *own = NULL;
  WS_TRY(ws_array_allocate(texture->device, &layout, WS_ROW_MAJOR, &texels));
  ws_layout_pack(&layout, WS_ROW_MAJOR);
  layout.shape[format->ndim] = texture->channels;
  layout.ndim -= texture->channels == 1;
  ws_status_t status = ws_texture_read(texture, texels->operand.buffer);
  if (!status) status = ws_array_wrap(texels->operand.buffer, &layout, false, &own);
  if (!status)
    status = ws_array_convert(own, &WS_DESC(ws_array_desc_t, .order = WS_ROW_MAJOR),
                              WS_COPY_IF_NEEDED, out_array);
  ws_array_release(own);
  ws_array_release(texels);
  return status;
}
