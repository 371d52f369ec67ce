// Reading input WS_N.

// Bytes from one element of a pack to the next.
WS_FUNCTION ws_i64 WS_OWN(ws_step_)(const ws_loop_t* loop) {
  if (WS_DENSE || WS_FIXED) return WS_DENSE ? WS_SIZE : 0;
  return WS_ACROSS ? WS_KEPT_STRIDE(loop, WS_N, 0) : WS_REDUCED_STRIDE(loop, WS_N, 0);
}

WS_FUNCTION WS_T WS_OWN(ws_get_)(WS_GLOBAL const char* at) {
#if WS_IS_ADDRESS
  return (WS_T)at;
#elif WS_ALIGNMENT
  return *(WS_GLOBAL const WS_T*)at;
#else
  union {
    WS_T value;
    char bytes[WS_SIZE];
  } element;
  WS_UNROLL
  for (int i = 0; i < WS_SIZE; i++) element.bytes[i] = at[i];
  return element.value;
#endif
}

#ifndef WS_CPU_KERNEL

#undef WS_PACK_BYTES
#define WS_PACK_BYTES (WS_WIDTH * WS_SIZE)

#if WS_PACK_BYTES == 16
typedef uint4 WS_OWN(ws_bits_);
#elif WS_PACK_BYTES == 8
typedef uint2 WS_OWN(ws_bits_);
#elif WS_PACK_BYTES == 4
typedef ws_u32 WS_OWN(ws_bits_);
#else
typedef ws_u16 WS_OWN(ws_bits_);
#endif

typedef union {
  WS_T elements[WS_WIDTH];
  WS_OWN(ws_bits_) bits;
  ws_u32 words[(WS_PACK_BYTES + 3) / 4];
} WS_OWN(ws_pack_);

WS_FUNCTION WS_OWN(ws_pack_) WS_OWN(ws_get_pack_)(WS_GLOBAL const char* at, const ws_loop_t* loop) {
  WS_OWN(ws_pack_) pack;
#if WS_DENSE && WS_WIDTH > 1 && WS_ALIGNMENT == WS_PACK_BYTES && WS_IS_ADDRESS
  // See kernels/elementwise/operand_pack.h.
  WS_UNROLL
  for (int i = 0; i < WS_WIDTH; i++)
    pack.elements[i] = ((WS_T)at & -(WS_T)WS_PACK_BYTES) | i * WS_SIZE;
#elif WS_STREAMED && WS_PACK_BYTES == 16 && defined(__CUDA_ARCH__)
  asm("ld.global.cs.v4.b32 {%0, %1, %2, %3}, [%4];"
      : "=r"(pack.bits.x), "=r"(pack.bits.y), "=r"(pack.bits.z), "=r"(pack.bits.w)
      : "l"(at));
#elif WS_DENSE && WS_WIDTH > 1 && WS_ALIGNMENT == WS_PACK_BYTES
  pack.bits = *(WS_GLOBAL const WS_OWN(ws_bits_)*)at;
#elif WS_DENSE && WS_SIZE < 4 && WS_PACK_BYTES >= 4
  // Small elements come as the aligned words around them, shifted into place.
  const ws_u32 skew = (ws_u32)(size_t)at & 3;
  WS_GLOBAL const ws_u32* words = (WS_GLOBAL const ws_u32*)(at - skew);
  WS_UNROLL
  for (int i = 0; i < WS_PACK_BYTES / 4; i++) {
    const ws_u64 next = words[i + (skew || i + 1 < WS_PACK_BYTES / 4)];
    pack.words[i] = (ws_u32)((next << 32 | words[i]) >> 8 * skew);
  }
#else
  WS_UNROLL
  for (int i = 0; i < WS_WIDTH; i++)
    pack.elements[i] = WS_OWN(ws_get_)(at + i * WS_OWN(ws_step_)(loop));
#endif
  return pack;
}

#endif
