// Computing on one pack of each operand.

#define WS_PACK_MEMBER(n) ws_pack_##n a##n;
typedef struct {
  WS_INPUTS(WS_PACK_MEMBER)
  WS_OUTPUTS(WS_PACK_MEMBER)
} ws_packs_t;

#define WS_TAKE(n) values.a##n = packs->a##n.elements[i];
#define WS_GIVE(n) packs->a##n.elements[i] = values.a##n;

WS_FUNCTION void ws_compute_packs(ws_packs_t* packs, const ws_scalars_t* scalars,
                                  ws_index_t position) {
  WS_UNROLL
  for (int i = 0; i < WS_WIDTH; i++) {
    ws_values_t values;
    WS_INPUTS(WS_TAKE)
    ws_compute(&values, scalars, position + i);
    WS_OUTPUTS(WS_GIVE)
  }
}
