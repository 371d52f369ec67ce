// On a GPU, tex1D reads only tiled texels and tex1Dfetch only plain ones; each gives zeros for the
// other kind. So a 1-D texture has both, and its handle holds two texture objects: the tiled one in
// the low half, and the plain one in the high. One that is too wide to be tiled has the plain one
// in the low half, and in the high these flags and its last index.
#ifndef WS_KERNELS_CUDA_TEXTURE_1D_H
#define WS_KERNELS_CUDA_TEXTURE_1D_H

#define WS_TEXTURE_WIDE 0x80000000u
#define WS_TEXTURE_BORDER 0x40000000u

#ifdef __CUDACC_RTC__
template <class ws_t>
__device__ ws_t ws_tex1Dfetch(cudaTextureObject_t ws_handle, int ws_index) {
  const int ws_high = int(ws_handle >> 32);
  return tex1Dfetch<ws_t>(ws_high > 0 ? unsigned(ws_high) : unsigned(ws_handle), ws_index);
}

template <class ws_t>
__device__ ws_t ws_tex1D(cudaTextureObject_t ws_handle, float ws_x) {
  const unsigned ws_high = unsigned(ws_handle >> 32);
  if (!(ws_high & WS_TEXTURE_WIDE)) return tex1D<ws_t>(unsigned(ws_handle), ws_x);
  const int ws_index = __float2int_rd(ws_x), ws_last = ws_high % WS_TEXTURE_BORDER;
  return tex1Dfetch<ws_t>(unsigned(ws_handle),
                          ws_high & WS_TEXTURE_BORDER ? ws_index : min(max(ws_index, 0), ws_last));
}

template <class ws_t>
__device__ void ws_tex1Dfetch(ws_t* ws_texel, cudaTextureObject_t ws_handle, int ws_index) {
  *ws_texel = ws_tex1Dfetch<ws_t>(ws_handle, ws_index);
}

template <class ws_t>
__device__ void ws_tex1D(ws_t* ws_texel, cudaTextureObject_t ws_handle, float ws_x) {
  *ws_texel = ws_tex1D<ws_t>(ws_handle, ws_x);
}

#define tex1Dfetch ws_tex1Dfetch
#define tex1D ws_tex1D
#endif

#endif
