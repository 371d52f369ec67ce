// What butterflies work on: one line's points, or on the host those of WS_LINES lines together.

#ifdef WS_CPU_KERNEL
typedef WS_R ws_part_t __attribute__((vector_size(WS_LINES * sizeof(WS_R))));
typedef struct {
  ws_part_t real, imag;
} ws_value_t;
#define WS_UNROLL_SIXTEEN WS_UNROLL
#else
typedef WS_R ws_part_t;
typedef ws_point_t ws_value_t;
#define WS_UNROLL_SIXTEEN WS_UNROLL_INLINED
#endif
