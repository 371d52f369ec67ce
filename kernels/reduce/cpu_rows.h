// What src/ops/reduce/rows.c writes a row's work with, on the CPU. A chunk of the row stays in the
// cache, and each pass over it is one plain loop.
#define WS_SPAN WS_CHUNK
#define WS_OFFSET_UNIT 1

#define WS_ROW_PARAMETERS const bool exists
#define WS_IS_FIRST_LANE exists
#define WS_FIRST(pack) start
#define WS_COUNT (int)(length - start < WS_CHUNK ? length - start : WS_CHUNK)

// As in elementwise/cpu_seams.h, a piece ends at a seam, and keeps its first position.
#define WS_CUT_AT_SEAM(n, scalar) \
  stop = piece +                  \
         ws_before_seam(scalars->scalar, WS_ELEMENT(n, piece), ws_step_##n(loop), stop - piece),
#define WS_IS_SEAM(n, scalar) input == n ||
constexpr bool ws_is_seam(int input) { return WS_SEAMS(WS_IS_SEAM) false; }
#define WS_EACH_BETWEEN(first, end)                                                            \
  for (ws_i64 piece = first, stop; piece < end && (stop = end, WS_SEAMS(WS_CUT_AT_SEAM) true); \
       piece = stop)                                                                           \
    WS_INDEPENDENT                                                                             \
  for (ws_i64 e = piece; e < stop; e++)
#define WS_EACH WS_EACH_BETWEEN(0, count)

// A pass between the first and the last leaves memory idle, so it asks for the next row's inputs
// and this row's outputs, a strip at a time.
#define WS_STRIP 128
WS_FUNCTION void ws_prefetch_strip(const char* row, ws_i64 first, ws_i64 step) {
  for (ws_i64 at = 0; step <= 16 && at < WS_STRIP * step; at += 64)
    __builtin_prefetch(row + first * step + at, 0, 2);
}
#define WS_PREFETCH_INPUT(n) ws_prefetch_strip(row##n, length + start + strip, ws_step_##n(loop));
#define WS_PREFETCH_OUTPUT(n) ws_prefetch_strip(row##n, start + strip, ws_step_##n(loop));
#define WS_PREFETCH            \
  WS_INPUTS(WS_PREFETCH_INPUT) \
  WS_OUTPUTS(WS_PREFETCH_OUTPUT)
#define WS_EACH_STRIP for (ws_i64 strip = 0; strip < count; strip += WS_STRIP)
#define WS_EACH_OF_STRIP                                                  \
  const ws_i64 end = strip + WS_STRIP < count ? strip + WS_STRIP : count; \
  WS_EACH_BETWEEN(strip, end)

#define WS_DECLARE(n)
#define WS_FETCH(n)
#define WS_ELEMENT(n, e) ws_get_##n(row##n + (start + (e)) * ws_step_##n(loop))
#define WS_TAKE(n) values->a##n = WS_ELEMENT(n, ws_is_seam(n) ? piece : e);
#define WS_GIVE(n, value) ws_put_##n(row##n + (start + e) * ws_step_##n(loop), value);
#define WS_STORE(n)
#define WS_SHARE(n) state##n
