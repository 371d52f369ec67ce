// What src/ops/reduce/rows.c writes a row's work with, on the CPU. A chunk of the row stays in the
// cache, and each pass over it is one plain loop.
#define WS_SPAN WS_CHUNK
#define WS_OFFSET_UNIT 1

#define WS_ROW_PARAMETERS const bool exists
#define WS_IS_FIRST_LANE exists
#define WS_FIRST(pack) start
#define WS_COUNT (int)(length - start < WS_CHUNK ? length - start : WS_CHUNK)
#define WS_EACH  \
  WS_INDEPENDENT \
  for (ws_i64 e = 0; e < count; e++)

#define WS_DECLARE(n)
#define WS_FETCH(n)
#define WS_TAKE(n) values->a##n = ws_get_##n(row##n + (start + e) * ws_step_##n(loop));
#define WS_GIVE(n, value) ws_put_##n(row##n + (start + e) * ws_step_##n(loop), value);
#define WS_STORE(n)
#define WS_SHARE(n) state##n
