// Moving packs of operand WS_N on a GPU: WS_WIDTH neighbours along axis 0, in one access if they
// are dense and aligned.

#undef WS_PACK_BYTES
#undef WS_PACK_BITS
#define WS_PACK_BYTES (WS_WIDTH * WS_SIZE)
#if WS_PACK_BYTES == 16
#define WS_PACK_BITS uint4
#elif WS_PACK_BYTES == 8
#define WS_PACK_BITS uint2
#elif WS_PACK_BYTES == 4
#define WS_PACK_BITS ws_u32
#elif WS_PACK_BYTES == 2
#define WS_PACK_BITS ws_u16
#else
#define WS_PACK_BITS ws_u8
#endif

typedef union {
  WS_PACK_BITS bits;
  WS_T elements[WS_WIDTH];
#if WS_PACK_BYTES >= 4
  ws_u32 words[WS_PACK_BYTES / 4];
#endif
} WS_OWN(ws_pack_);

WS_FUNCTION WS_OWN(ws_pack_) WS_OWN(ws_get_pack_)(WS_GLOBAL const char* at, const ws_loop_t* loop) {
  WS_OWN(ws_pack_) pack;
#if WS_ALIGNED == WS_PACKS && WS_IS_ADDRESS
  // The mask changes nothing, but shows the compiler that the positions differ only in their low
  // bits.
  WS_UNROLL
  for (int i = 0; i < WS_WIDTH; i++)
    pack.elements[i] = ((WS_T)at & -(WS_T)WS_PACK_BYTES) | i * WS_SIZE;
#elif WS_ALIGNED == WS_PACKS
  pack.bits = *(WS_GLOBAL const WS_PACK_BITS*)at;
#elif WS_STEP == WS_DENSE && WS_SIZE < 4 && WS_PACK_BYTES >= 4
  // Small elements come as the aligned words around them, shifted into place.
  const ws_u32 skew = (ws_u32)(size_t)at & 3;
  WS_GLOBAL const ws_u32* words = (WS_GLOBAL const ws_u32*)(at - skew);
  WS_UNROLL
  for (int i = 0; i < WS_PACK_BYTES / 4; i++) {
    const ws_u64 next = skew || i + 1 < WS_PACK_BYTES / 4 ? words[i + 1] : 0;
    pack.words[i] = (ws_u32)((next << 32 | words[i]) >> 8 * skew);
  }
#else
  WS_UNROLL
  for (int i = 0; i < WS_WIDTH; i++)
    pack.elements[i] = WS_OWN(ws_get_)(at + (ws_i64)i * WS_OWN(ws_step_)(loop));
#endif
  return pack;
}

WS_FUNCTION void WS_OWN(ws_put_pack_)(WS_GLOBAL char* at, const ws_loop_t* loop,
                                      WS_OWN(ws_pack_) pack) {
#if WS_ALIGNED == WS_PACKS && WS_SIZE < 4 && WS_PACK_BYTES == 16 && defined(__OPENCL_VERSION__)
  // Given `bits`, NVIDIA's compiler would collect the elements in memory instead of registers.
  *(WS_GLOBAL uint4*)at = (uint4)(pack.words[0], pack.words[1], pack.words[2], pack.words[3]);
#elif WS_ALIGNED == WS_PACKS
  *(WS_GLOBAL WS_PACK_BITS*)at = pack.bits;
#else
  WS_UNROLL
  for (int i = 0; i < WS_WIDTH; i++)
    WS_OWN(ws_put_)(at + (ws_i64)i * WS_OWN(ws_step_)(loop), pack.elements[i]);
#endif
}
