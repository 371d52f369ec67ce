// Reading an element of operand WS_N, which is stored as WS_T, at an address that is WS_ALIGNED or
// not.

WS_FUNCTION WS_T WS_PASTE(ws_get_, WS_N)(WS_GLOBAL const char* at) {
#if WS_IS_ADDRESS
  return (WS_T)at;
#elif WS_IS_BOOL
  return *at != 0;
#elif WS_ALIGNED
  return *(WS_GLOBAL const WS_T*)at;
#else
  union {
    WS_T value;
    char bytes[sizeof(WS_T)];
  } element;
  WS_UNROLL
  for (int i = 0; i < sizeof(WS_T); i++) element.bytes[i] = at[i];
  return element.value;
#endif
}
