// The processor's widest vector of signed integers that hold a key.

#if WS_KEY_SIZE == 8
typedef ws_i64 ws_lane_t;
#else
typedef ws_i32 ws_lane_t;
#endif
#ifdef __AVX512F__
typedef ws_lane_t ws_lanes_t __attribute__((vector_size(64)));
#elif defined(__AVX2__)
typedef ws_lane_t ws_lanes_t __attribute__((vector_size(32)));
#else
typedef ws_lane_t ws_lanes_t __attribute__((vector_size(16)));
#endif
enum { WS_LANES = sizeof(ws_lanes_t) / sizeof(ws_lane_t) };

// Interleaves the lanes of two vectors, from `first` on.
WS_FUNCTION ws_lanes_t ws_zip(ws_lanes_t a, ws_lanes_t b, int first) {
  ws_lanes_t result;
  WS_UNROLL
#ifdef __clang__
  for (int i = 0; i < WS_LANES; i++) result[i] = (i % 2 ? b : a)[first + i / 2];
  return result;
#else
  for (int i = 0; i < WS_LANES; i++) result[i] = i % 2 * WS_LANES + first + i / 2;
  return __builtin_shuffle(a, b, result);
#endif
}

// Each round moves one bit of a row's number into that of the lane.
WS_FUNCTION void ws_transpose(ws_lanes_t* square) {
  WS_UNROLL
  for (int round = 1; round < WS_LANES; round *= 2) {
    ws_lanes_t zipped[WS_LANES];
    WS_UNROLL
    for (int i = 0; i < WS_LANES; i++)
      zipped[i] = ws_zip(square[i / 2], square[(i + WS_LANES) / 2], i % 2 * WS_LANES / 2);
    WS_UNROLL
    for (int i = 0; i < WS_LANES; i++) square[i] = zipped[i];
  }
}
