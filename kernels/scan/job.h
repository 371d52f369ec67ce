// What all scan kernels share. src/ops/scan/plan.h explains the words.
//
// The planner defines, besides a reducer of kernels/reduce/ and a walk:
//   WS_ALONG_RANK     how many of the walk's axes count rows; the others count columns
//   WS_INPUTS(X)      X(n) for each input that items follow from
//   WS_SOURCES(X)     the same for all inputs, and then for the segments
//   WS_SEGMENTS(X)    X(n) for the segments, if WS_SEGMENTED
//   WS_HALF_TILE      if a tile can hold its items and results as floats of 16 bits, their tag
//   WS_EXCLUSIVE, WS_THREADS, WS_COLUMNS, WS_RUN, WS_BATCH, WS_LOOKS, WS_TURNED_IN, WS_TURNED_OUT

#define WS_OUTPUT (WS_OPERANDS - 1)

// src/ops/scan/launch.c writes this.
typedef struct {
  ws_i64 length, rows, columns, strips, span;
  ws_i64 leaves_totals, takes_totals;
  ws_scalars_t scalars;
} ws_job_t;

#define WS_BUFFERS WS_SOURCES(WS_BUFFER_PARAMETER)
#define WS_WITH_BUFFERS(next)    \
  WS_SOURCES(WS_BUFFER_ARGUMENT) \
  next
#define WS_PARAMETERS                                                               \
  WS_BUFFERS WS_GLOBAL char *target, WS_GLOBAL char *scratch, const ws_walk_t walk, \
      const ws_job_t job

// An item as it comes from memory.
typedef struct {
  ws_values_t values;
  ws_u8 is_head;
} ws_raw_t;

#define WS_READ_INPUT(n) raw.values.a##n = ws_get_##n(buffer##n + place.at[n]);
#define WS_READ_SEGMENT(n) raw.is_head = ws_get_##n(buffer##n + place.at[n]);

WS_FUNCTION ws_raw_t ws_read(WS_BUFFERS ws_place_t place) {
  ws_raw_t raw;
  raw.is_head = 0;
  WS_INPUTS(WS_READ_INPUT)
  WS_SEGMENTS(WS_READ_SEGMENT)
  return raw;
}

WS_FUNCTION ws_state_t ws_state_of(ws_raw_t raw, const ws_job_t* job) {
  ws_compute(&raw.values, &job->scalars, 0);
  return WS_ITEM_OF(&raw.values);
}

// The graph may go on from a result, as kernels/reduce/output.h says.
WS_FUNCTION void ws_write(WS_BUFFERS const ws_job_t* job, WS_GLOBAL char* target, ws_place_t place,
                          ws_result_t result) {
  WS_GLOBAL WS_OUTPUT_T* at = (WS_GLOBAL WS_OUTPUT_T*)(target + place.at[WS_OUTPUT]);
#ifdef WS_OUTPUT_OF
  ws_raw_t raw = {{0}};
  WS_AFTER_INPUTS(WS_READ_INPUT)
  WS_REDUCED_OF(&raw.values) = result;
  ws_compute(&raw.values, &job->scalars, 0);
  *at = WS_OUTPUT_OF(&raw.values);
#else
  *at = result;
#endif
}

WS_FUNCTION ws_place_t ws_locate(const ws_walk_t* walk, ws_index_t first_row, int row,
                                 ws_index_t first_column, int column) {
  const ws_place_t top =
      ws_advance(walk, ws_origin(walk), WS_ALONG_RANK, WS_RANK, first_column, column);
  return ws_advance(walk, top, 0, WS_ALONG_RANK, first_row, row);
}
