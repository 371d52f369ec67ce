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
