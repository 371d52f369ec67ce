// Converting runs of float16 on the CPU. Compilers do not use the processor's instructions for that
// in a vectorised loop.
enum { WS_HALF_RUN = 256 };
typedef float ws_eight_floats_t __attribute__((vector_size(32), aligned(4), may_alias));
typedef ws_u16 ws_eight_halves_t __attribute__((vector_size(16), aligned(1), may_alias));
typedef ws_u16 ws_any_half_t __attribute__((aligned(1), may_alias));

WS_FUNCTION void ws_widen(float* to, const char* from, ws_i64 step, ws_i64 count) {
  ws_i64 i = 0;
#ifdef __F16C__
  for (; step == 2 && i + 8 <= count; i += 8)
    asm("vcvtph2ps %1, %0"
        : "=x"(*(ws_eight_floats_t*)(to + i))
        : "m"(*(const ws_eight_halves_t*)(from + 2 * i)));
#endif
  for (; i < count; i++) to[i] = ws_f16_to_f32(*(const ws_any_half_t*)(from + i * step));
}

WS_FUNCTION void ws_narrow(char* to, const float* from, ws_i64 step, ws_i64 count) {
  ws_i64 i = 0;
#ifdef __F16C__
  for (; step == 2 && i + 8 <= count; i += 8)
    asm("vcvtps2ph $0, %1, %0"
        : "=m"(*(ws_eight_halves_t*)(to + 2 * i))
        : "x"(*(const ws_eight_floats_t*)(from + i)));
#endif
  for (; i < count; i++) *(ws_any_half_t*)(to + i * step) = ws_f32_to_f16(from[i]);
}
