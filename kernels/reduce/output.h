// From a result's state to what is stored.
//
// The planner defines WS_OUTPUT_T and WS_OUTPUT_SIZE. Where the graph goes on after the reduction:
//   WS_AFTER_INPUTS(X)       X(n) for each input n that is read once for each result
//   WS_REDUCED_OF(values)    the graph's input that is the reduction's result
//   WS_OUTPUT_OF(values)     its second output

typedef WS_OUTPUT_T ws_output_t;

#define WS_READ_ONE(n) values.a##n = ws_get_##n(buffer##n + place.at[n]);

WS_FUNCTION ws_output_t ws_output(WS_BUFFERS const ws_loop_t* loop, ws_state_t state,
                                  ws_index_t result) {
#ifdef WS_OUTPUT_OF
  const ws_place_t place = ws_locate(loop, result);
  ws_values_t values = {0};
  WS_AFTER_INPUTS(WS_READ_ONE)
  WS_REDUCED_OF(&values) = ws_finish(state, loop->divisor);
  ws_compute(&values, &loop->scalars, 0);
  return WS_OUTPUT_OF(&values);
#else
  return ws_finish(state, loop->divisor);
#endif
}
