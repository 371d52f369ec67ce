// Textures and surfaces of double and complex values, which are stored as integer channels.
#pragma once

extern "C++" {
#include <pycuda-complex.hpp>
#include <warpsmith-references.hpp>

typedef float fp_tex_float;
typedef int2 fp_tex_double;
typedef uint2 fp_tex_cfloat;
typedef int4 fp_tex_cdouble;

__device__ inline float ws_joined(fp_tex_float t) { return t; }
__device__ inline double ws_joined(fp_tex_double t) { return __hiloint2double(t.y, t.x); }
__device__ inline pycuda::complex<float> ws_joined(fp_tex_cfloat t) {
  return pycuda::complex<float>(__int_as_float(t.x), __int_as_float(t.y));
}
__device__ inline pycuda::complex<double> ws_joined(fp_tex_cdouble t) {
  return pycuda::complex<double>(__hiloint2double(t.y, t.x), __hiloint2double(t.w, t.z));
}

#define WS_JOINING(name, ...)            \
  template <class T, int Kind, int Mode> \
  __device__ inline auto fp_##name(const ws_texture_reference<T, Kind, Mode>& t, __VA_ARGS__) -> decltype(ws_joined(T()))

// clang-format off
WS_JOINING(tex1Dfetch, int i) { return ws_joined(tex1Dfetch(t, i)); }
WS_JOINING(tex2D, int x, int y) { return ws_joined(tex2D(t, x, y)); }
WS_JOINING(tex3D, int x, int y, int z) { return ws_joined(tex3D(t, x, y, z)); }
// clang-format on

// Here x counts elements.
#define WS_ELEMENT_ACCESSORS(name)                                                               \
  template <class T, int Kind>                                                                   \
  __device__ inline void fp_##name##read(T* value, WS_SURFACE, int x, int y, int z, int mode) {  \
    name##read(value, s, x*(int)sizeof(T), y, z, mode);                                          \
  }                                                                                              \
  template <class T, int Kind>                                                                   \
  __device__ inline void fp_##name##write(T value, WS_SURFACE, int x, int y, int z, int mode) {  \
    name##write(value, s, x*(int)sizeof(T), y, z, mode);                                         \
  }
WS_ELEMENT_ACCESSORS(surf2DLayered)
WS_ELEMENT_ACCESSORS(surf3D)
}
