// Texture and surface references, which CUDA 12 removed. The source's texture<...> and surface<...>
// are renamed to these two types, and become variables that are set before each launch.
#pragma once

#define cudaReadModeElementType 0
#define cudaReadModeNormalizedFloat 1
#define cudaBoundaryModeZero 0
#define cudaBoundaryModeClamp 1
#define cudaBoundaryModeTrap 2
#ifndef cudaTextureType1D
#define cudaTextureType1D 0x01
#define cudaTextureType2D 0x02
#define cudaTextureType3D 0x03
#define cudaTextureType1DLayered 0xF1
#define cudaTextureType2DLayered 0xF2
#endif
#ifndef cudaSurfaceType1D
#define cudaSurfaceType1D 0x01
#define cudaSurfaceType2D 0x02
#define cudaSurfaceType3D 0x03
#define cudaSurfaceType1DLayered 0xF1
#define cudaSurfaceType2DLayered 0xF2
#endif

// ---- Textures ----

template <class T, int Kind = 1, int Mode = 0>
struct ws_texture_reference {
  cudaTextureObject_t object;
  const char* linear;  // memory that is read as it is, in place of the object
  unsigned long long linear_bytes;
  unsigned long long layers;  // what a layer's number is divided by
};

template <class T, int Mode>
struct ws_read_as {
  typedef T type;
};
template <class T>
struct ws_read_as<T, 1> {
  typedef float type;
};
#define WS_SCALED(lane, lanes)          \
  template <>                           \
  struct ws_read_as<lane##lanes, 1> {   \
    typedef float##lanes type;          \
  };
#define WS_ALL_SCALED(lane) WS_SCALED(lane, 1) WS_SCALED(lane, 2) WS_SCALED(lane, 4)
WS_ALL_SCALED(char)
WS_ALL_SCALED(uchar)
WS_ALL_SCALED(short)
WS_ALL_SCALED(ushort)

#define WS_TEXEL typename ws_read_as<T, Mode>::type
#define WS_SAMPLER(name, ...)            \
  template <class T, int Kind, int Mode> \
  __device__ inline WS_TEXEL name(const ws_texture_reference<T, Kind, Mode>& t, __VA_ARGS__)

// clang-format off
WS_SAMPLER(tex1D, float x) { return tex1D<WS_TEXEL>(t.object, x); }
WS_SAMPLER(tex2D, float x, float y) { return tex2D<WS_TEXEL>(t.object, x, y); }
WS_SAMPLER(tex3D, float x, float y, float z) { return tex3D<WS_TEXEL>(t.object, x, y, z); }
WS_SAMPLER(tex1DLayered, float x, int layer) { return tex2D(t, x, (layer + 0.5f) / t.layers); }
WS_SAMPLER(tex2DLayered, float x, float y, int layer) {
  return tex3D(t, x, y, (layer + 0.5f) / t.layers);
}
WS_SAMPLER(tex1Dfetch, int i) {
  typedef WS_TEXEL Texel;
  if (!t.linear) return tex1Dfetch<Texel>(t.object, i);
  return i >= 0 && i < t.linear_bytes / sizeof(T) ? ((const Texel*)t.linear)[i] : Texel();
}
// clang-format on

// ---- Surfaces. x counts bytes. ----

template <class T, int Kind = 1>
struct ws_surface_reference {
  char* data;
  long long row_bytes, height, depth;
};

// Null for a place outside the surface that reads as zero.
template <class T, class Surface>
__device__ inline T* ws_surface_place(const Surface& s, long long x, long long y, long long z, int mode) {
  const long long last = s.row_bytes - (long long)sizeof(T);
  if (x < 0 || x > last || y < 0 || y >= s.height || z < 0 || z >= s.depth) {
    if (mode == cudaBoundaryModeTrap) __trap();
    if (mode != cudaBoundaryModeClamp) return 0;
    x = max(0LL, min(x, last));
    y = max(0LL, min(y, s.height - 1));
    z = max(0LL, min(z, s.depth - 1));
  }
  return (T*)(s.data + (z * s.height + y) * s.row_bytes + x);
}

#define WS_SURFACE const ws_surface_reference<void, Kind>&s
#define WS_ACCESSORS(name, y, z, ...)                                                          \
  template <class T, int Kind>                                                                 \
  __device__ inline T name##read(WS_SURFACE, __VA_ARGS__, int mode = cudaBoundaryModeTrap) {   \
    const T* place = ws_surface_place<T>(s, x, y, z, mode);                                    \
    return place ? *place : T();                                                               \
  }                                                                                            \
  template <class T, int Kind>                                                                 \
  __device__ inline void name##read(T* value, WS_SURFACE, __VA_ARGS__, int mode = cudaBoundaryModeTrap) { \
    const T* place = ws_surface_place<T>(s, x, y, z, mode);                                    \
    *value = place ? *place : T();                                                             \
  }                                                                                            \
  template <class T, int Kind>                                                                 \
  __device__ inline void name##write(T value, WS_SURFACE, __VA_ARGS__, int mode = cudaBoundaryModeTrap) { \
    if (T* place = ws_surface_place<T>(s, x, y, z, mode)) *place = value;                      \
  }
WS_ACCESSORS(surf1D, 0, 0, int x)
WS_ACCESSORS(surf2D, y, 0, int x, int y)
WS_ACCESSORS(surf3D, y, z, int x, int y, int z)
WS_ACCESSORS(surf1DLayered, layer, 0, int x, int layer)
WS_ACCESSORS(surf2DLayered, y, layer, int x, int y, int layer)
