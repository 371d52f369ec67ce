// Textures on the CPU. A kernel's handle is the address of the ws_raw_texture_t.
#include "backend/cpu/texture.h"

#include <math.h>
#include <string.h>

#include "backend/texture.h"
#include "base/os/system.h"

// A GPU keeps this many steps of the position between two texels.
enum { WEIGHT_STEPS = 256, OUTSIDE = -1 };

typedef union channel_t {
  float real;
  int32_t integer;
} channel_t;

static ws_status_t create(ws_target_t* target, ws_raw_texture_t* texture) {
  (void)target;
  texture->object.handle = texture;
  texture->plain.handle = ws_pages_allocate((size_t)ws_texture_bytes(&texture->format));
  return texture->plain.handle ? WS_OK : WS_FAIL_HOST_MEMORY();
}

static void destroy(ws_target_t* target, ws_raw_texture_t* texture) {
  (void)target;
  ws_pages_free(texture->plain.handle, (size_t)ws_texture_bytes(&texture->format));
}

static ws_status_t fill(ws_target_t* target, void* queue, const ws_raw_texture_t* texture,
                        ws_memory_t from) {
  (void)target, (void)queue;
  memcpy(texture->plain.handle, from.handle, (size_t)ws_texture_bytes(&texture->format));
  return WS_OK;
}

const ws_texture_backend_t ws_cpu_textures = {create, destroy, fill, NULL};

static float widen_half(unsigned bits) {
  const int exponent = (int)(bits >> 10 & 31), fraction = (int)(bits & 1023);
  const float magnitude = exponent == 31 ? (fraction ? NAN : INFINITY)
                          : exponent     ? ldexpf((float)(fraction + 1024), exponent - 25)
                                         : ldexpf((float)fraction, -24);
  return bits >> 15 ? -magnitude : magnitude;
}

static channel_t read_channel(const ws_texture_format_t* format, const void* texels, int64_t at) {
  if (format->channel_size == 4) return ((const channel_t*)texels)[at];
  const int bits = 8 * format->channel_size;
  int32_t value = bits == 8 ? ((const uint8_t*)texels)[at] : ((const uint16_t*)texels)[at];
  if (format->kind == 'f') return (channel_t){.real = widen_half((unsigned)value)};
  if (format->kind == 'i') value -= value >> (bits - 1) << bits;
  if (!format->sampling.scaled) return (channel_t){.integer = value};
  const float scaled = (float)value / (float)((1 << (bits - (format->kind == 'i'))) - 1);
  return (channel_t){.real = scaled < -1 ? -1 : scaled};
}

static void read_texel(const ws_raw_texture_t* texture, const int64_t* at, channel_t* channels) {
  const ws_texture_format_t* format = &texture->format;
  memset(channels, 0, 4 * sizeof *channels);
  if (at[0] == OUTSIDE || at[1] == OUTSIDE || at[2] == OUTSIDE) return;
  const int64_t texel = (at[2] * format->size[1] + at[1]) * format->size[0] + at[0];
  for (int i = 0; i < format->sampling.channels; i++)
    channels[i] =
        read_channel(format, texture->plain.handle, texel * format->sampling.channels + i);
}

static int64_t resolve(int64_t index, int64_t size, ws_address_mode_t mode) {
  if (index >= 0 && index < size) return index;
  if (mode == WS_ADDRESS_BORDER) return OUTSIDE;
  if (mode == WS_ADDRESS_CLAMP) return index < 0 ? 0 : size - 1;
  const int64_t period = mode == WS_ADDRESS_WRAP ? size : 2 * size;
  index = (index % period + period) % period;
  return index < size ? index : period - 1 - index;
}

static int64_t round_down(double x) {
  if (!(fabs(x) < 0x1p60)) return isnan(x) ? 0 : (int64_t)copysign(0x1p60, x);
  const int64_t truncated = (int64_t)x;
  return truncated - (x < (double)truncated);
}

static const ws_raw_texture_t* texture_of(unsigned long long handle) {
  return ((ws_memory_t){.address = handle}).handle;
}

void ws_cpu_sample(unsigned long long handle, int ndim, float x, float y, float z,
                   unsigned* channels) {
  const ws_raw_texture_t* texture = texture_of(handle);
  const ws_texture_desc_t* desc = &texture->format.sampling;
  const float coordinates[] = {x, y, z};
  ndim = WS_MIN(ndim, texture->format.ndim);
  int64_t low[3] = {0}, high[3] = {0};
  float weights[3] = {0};
  for (int axis = 0; axis < ndim && axis < 3; axis++) {
    const int64_t size = texture->format.size[axis];
    const double position = coordinates[axis] * (desc->normalized ? (double)size : 1);
    int64_t index = round_down(position);
    if (desc->filter == WS_FILTER_LINEAR) {
      const int64_t steps = round_down((position - 0.5) * WEIGHT_STEPS + 0.5);
      const int64_t fraction = steps & (WEIGHT_STEPS - 1);
      index = (steps - fraction) / WEIGHT_STEPS;
      weights[axis] = (float)fraction / WEIGHT_STEPS;
      high[axis] = resolve(index + 1, size, desc->address[axis]);
    }
    low[axis] = resolve(index, size, desc->address[axis]);
  }
  channel_t result[4] = {{0}};
  if (desc->filter == WS_FILTER_NEAREST) read_texel(texture, low, result);
  for (int corner = 0; desc->filter == WS_FILTER_LINEAR && corner < 1 << ndim; corner++) {
    int64_t at[3];
    float weight = 1;
    for (int axis = 0; axis < 3; axis++) {
      at[axis] = corner >> axis & 1 ? high[axis] : low[axis];
      weight *= corner >> axis & 1 ? weights[axis] : 1 - weights[axis];
    }
    if (weight == 0) continue;
    channel_t texel[4];
    read_texel(texture, at, texel);
    for (int i = 0; i < 4; i++) result[i].real += weight * texel[i].real;
  }
  memcpy(channels, result, sizeof result);
}

void ws_cpu_fetch(unsigned long long handle, int index, unsigned* channels) {
  const ws_raw_texture_t* texture = texture_of(handle);
  channel_t result[4];
  read_texel(texture, (int64_t[]){resolve(index, texture->format.size[0], WS_ADDRESS_BORDER), 0, 0},
             result);
  memcpy(channels, result, sizeof result);
}
