// Textures: read-only copies of arrays, which kernels sample with filtering and address modes.
#ifndef WARPSMITH_TEXTURE_H
#define WARPSMITH_TEXTURE_H

#include "warpsmith/array.h"

typedef enum ws_filter_t {
  WS_FILTER_NEAREST = 0,
  WS_FILTER_LINEAR = 1,
} ws_filter_t;

// What a coordinate outside the texture reads.
typedef enum ws_address_mode_t {
  WS_ADDRESS_CLAMP = 0,   // the nearest edge
  WS_ADDRESS_BORDER = 1,  // zero
  WS_ADDRESS_WRAP = 2,    // needs normalized coordinates
  WS_ADDRESS_MIRROR = 3,  // likewise
} ws_address_mode_t;

typedef struct ws_texture_desc_t {
  size_t struct_size;
  int channels;  // 1 (the default), 2 or 4. Above 1, the array's last axis is the channel
  ws_filter_t filter;
  ws_address_mode_t address[3];  // along x, y and z. OpenCL needs the same for each axis in use
  bool normalized;               // coordinates run from 0 to 1, not from 0 to the extent
  bool scaled;  // 8-bit and 16-bit integers read as floats from 0 to 1, or from -1 if signed
} ws_texture_desc_t;

// Copies an array of 1 to 3 axes, beside that of the channels, into a texture on its device. The
// last of those axes is x. Elements are float32, float16, or integers of up to 32 bits.
//
// ws_value_texture passes it to a kernel: as a cudaTextureObject_t, or in OpenCL as an image
// parameter and the sampler_t that follows it, if one does.
WS_STATUS_API ws_texture_create(ws_array_t* array, const ws_texture_desc_t* desc,
                                ws_texture_t** out_texture);
// These add and drop a reference. The last release frees it.
WS_API void ws_texture_retain(ws_texture_t* texture);
WS_API void ws_texture_release(ws_texture_t* texture);

// Replaces the content with that of an array of the same device, shape and dtype.
WS_STATUS_API ws_texture_set(ws_texture_t* texture, ws_array_t* array);

// A new array of the content, with the shape and dtype that made the texture.
WS_STATUS_API ws_texture_to_array(ws_texture_t* texture, ws_array_t** out_array);

// These accessors need a valid texture.
WS_API ws_device_t* ws_texture_device(const ws_texture_t* texture);
WS_API const ws_dtype_t* ws_texture_dtype(const ws_texture_t* texture);
WS_API int ws_texture_channels(const ws_texture_t* texture);
// The number of coordinates, and the extent along each in x, y, z order.
WS_API int ws_texture_ndim(const ws_texture_t* texture);
WS_API const int64_t* ws_texture_size(const ws_texture_t* texture);

#endif
