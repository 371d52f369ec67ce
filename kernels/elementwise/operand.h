// Finding and moving single elements of operand WS_N.

typedef WS_T WS_OWN(ws_element_);
enum { WS_OWN(ws_is_flat_) = WS_FLAT, WS_OWN(ws_stage_width_) = WS_STAGE };

// Bytes from one element to the next along axis 0.
WS_FUNCTION ws_index_t WS_OWN(ws_step_)(const ws_loop_t* loop) {
  return WS_STEP == WS_DENSE ? WS_SIZE : WS_STEP == WS_FIXED ? 0 : WS_STRIDE(*loop, WS_N, 0);
}

WS_FUNCTION ws_i64 WS_OWN(ws_offset_)(const ws_loop_t* loop, const ws_place_t* place) {
#if WS_FLAT
  return loop->offsets[WS_N] + (ws_i64)place->position * WS_OWN(ws_step_)(loop);
#else
  ws_i64 offset = loop->offsets[WS_N] + (ws_i64)place->along[0] * WS_OWN(ws_step_)(loop);
  WS_UNROLL
  for (int axis = 1; axis < WS_RANK; axis++)
    offset += (ws_i64)place->along[axis] * WS_STRIDE(*loop, WS_N, axis);
  return offset;
#endif
}

#if WS_IS_ADDRESS

WS_FUNCTION WS_T WS_OWN(ws_get_)(WS_GLOBAL const char* at) { return (WS_T)at; }
WS_FUNCTION void WS_OWN(ws_put_)(WS_GLOBAL char* at, WS_T value) {}

#elif WS_ALIGNED >= WS_BYTES

#if WS_ALIGNED == WS_BYTES
typedef char WS_OWN(ws_word_);
#elif WS_SIZE % 16 == 0
typedef uint4 WS_OWN(ws_word_);
#elif WS_SIZE % 8 == 0
typedef uint2 WS_OWN(ws_word_);
#elif WS_SIZE % 4 == 0
typedef ws_u32 WS_OWN(ws_word_);
#else
typedef ws_u16 WS_OWN(ws_word_);
#endif

enum { WS_OWN(ws_word_count_) = WS_SIZE / sizeof(WS_OWN(ws_word_)) };

typedef union {
  WS_T value;
  WS_OWN(ws_word_) words[WS_OWN(ws_word_count_)];
} WS_OWN(ws_bytes_);

WS_FUNCTION WS_T WS_OWN(ws_get_)(WS_GLOBAL const char* at) {
  WS_OWN(ws_bytes_) element;
  WS_UNROLL
  for (int i = 0; i < WS_OWN(ws_word_count_); i++)
    element.words[i] = ((WS_GLOBAL const WS_OWN(ws_word_)*)at)[i];
  return element.value;
}

WS_FUNCTION void WS_OWN(ws_put_)(WS_GLOBAL char* at, WS_T value) {
  WS_OWN(ws_bytes_) element;
  element.value = value;
  WS_UNROLL
  for (int i = 0; i < WS_OWN(ws_word_count_); i++)
    ((WS_GLOBAL WS_OWN(ws_word_)*)at)[i] = element.words[i];
}

#else

WS_FUNCTION WS_T WS_OWN(ws_get_)(WS_GLOBAL const char* at) { return *(WS_GLOBAL const WS_T*)at; }
WS_FUNCTION void WS_OWN(ws_put_)(WS_GLOBAL char* at, WS_T value) { *(WS_GLOBAL WS_T*)at = value; }

#endif
