// Moving element e of a line's signal in operand WS_N, whose type is WS_T.
//   WS_DENSE     whether its elements lie side by side
//   WS_ALIGNED   how many of them can move at once: 0 (only bytes can), 1, or 2 from an even one

#define WS_AT(e) \
  (line->starts[WS_N] + (ws_i64)(e) * (WS_DENSE ? WS_SIZE : job->places[WS_N].stride))

typedef WS_T WS_OWN(ws_element_);

#if WS_ALIGNED && !WS_IS_HOST
typedef struct __attribute__((aligned(WS_SIZE))) {
  WS_T value;
} WS_OWN(ws_one_);
#else
typedef struct {
  WS_T value;
} WS_OWN(ws_one_);
#endif

#if WS_ALIGNED == 2
typedef struct __attribute__((aligned(2 * WS_SIZE))) {
  WS_T even, odd;
} WS_OWN(ws_two_);
#endif

// With `is_paired`, the element's neighbour is wanted too, and the compiler loads the two once.
WS_FUNCTION WS_T WS_OWN(ws_get_)(const ws_job_t* job, const ws_line_t* line, int e,
                                 const bool is_paired) {
#if WS_IS_ADDRESS
  return (WS_T)WS_AT(e);
#elif WS_ALIGNED
#if WS_ALIGNED == 2
  if (is_paired) {
    const WS_OWN(ws_two_) two = ((WS_GLOBAL const WS_OWN(ws_two_)*)WS_AT(0))[e >> 1];
    return e & 1 ? two.odd : two.even;
  }
#endif
  const WS_OWN(ws_one_) one = *(WS_GLOBAL const WS_OWN(ws_one_)*)WS_AT(e);
  return one.value;
#else
  WS_T value;
  WS_UNROLL
  for (int i = 0; i < WS_SIZE; i++) ((char*)&value)[i] = WS_AT(e)[i];
  return value;
#endif
}

WS_FUNCTION void WS_OWN(ws_put_)(const ws_job_t* job, const ws_line_t* line, int e, WS_T value) {
#if WS_IS_ADDRESS
#elif WS_ALIGNED
  const WS_OWN(ws_one_) one = {value};
  *(WS_GLOBAL WS_OWN(ws_one_)*)WS_AT(e) = one;
#else
  WS_UNROLL
  for (int i = 0; i < WS_SIZE; i++) WS_AT(e)[i] = ((char*)&value)[i];
#endif
}

// Stores elements 2 i and 2 i + 1.
WS_FUNCTION void WS_OWN(ws_put_pair_)(const ws_job_t* job, const ws_line_t* line, int i, WS_T even,
                                      WS_T odd) {
#if WS_ALIGNED == 2
  const WS_OWN(ws_two_) two = {even, odd};
  ((WS_GLOBAL WS_OWN(ws_two_)*)WS_AT(0))[i] = two;
#else
  WS_OWN(ws_put_)(job, line, 2 * i, even);
  WS_OWN(ws_put_)(job, line, 2 * i + 1, odd);
#endif
}

#undef WS_AT
#undef WS_T
