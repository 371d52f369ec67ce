// On a GPU, a thread makes one row of the product of two sparse matrices. It merges the rows of the
// right one that its entries name, of which there are at most WS_WAYS. With WS_COUNTS it only finds
// the row's length. The task's `depth` is the right matrix's rows, and `width` its entries.

#define WS_NO_COLUMN (~(ws_count_t)0)

// Where a thread has got to in each of those rows, and the column there.
typedef struct {
  ws_index_t places[WS_WAYS], ends[WS_WAYS];
  ws_count_t heads[WS_WAYS];
} ws_ways_t;

WS_FUNCTION void ws_look(ws_ways_t* ways, int way, WS_GLOBAL const WS_T8* indices) {
  const ws_index_t place = ways->places[way];
  ways->heads[way] = place < ways->ends[way] ? (ws_count_t)indices[place] : WS_NO_COLUMN;
}

// Gives the row's next column, and adds its products to `sum`.
WS_FUNCTION ws_count_t ws_next(ws_ways_t* ways, WS_V* sum, WS_GLOBAL const WS_V* factors,
                               WS_GLOBAL const WS_T8* indices, WS_GLOBAL const WS_V* data) {
  ws_count_t column = WS_NO_COLUMN;
  WS_FOR(way, WS_WAYS) column = ways->heads[way] < column ? ways->heads[way] : column;
  if (column == WS_NO_COLUMN) return column;
  WS_FOR(way, WS_WAYS) {
    if (ways->heads[way] == column) {
      if (!WS_COUNTS) *sum = ws_plus(*sum, ws_times(factors[way], data[ways->places[way]]));
      ways->places[way]++;
      ws_look(ways, way, indices);
    }
  }
  return column;
}

// In each round a thread makes WS_RUN entries, which neighbouring threads then store together.
#define WS_RUN (WS_V_SIZE + WS_T0_SIZE <= 12 ? 8 : 4)
#define WS_PITCH (WS_THREADS + 32 / WS_RUN)

typedef struct {
  WS_V sums[WS_RUN][WS_PITCH];
  WS_T0 columns[WS_RUN][WS_PITCH];
  ws_i64 places[WS_THREADS];
  int counts[WS_THREADS], rounds;
} ws_stage_t;

#if !WS_COUNTS
#define WS_SHARED_TYPE ws_stage_t
#define WS_SHARED_VALUES 1
#define WS_STAGE , WS_LOCAL ws_stage_t* stage
#else
#define WS_STAGE
#endif

#ifdef __OPENCL_VERSION__
#define ws_raise atomic_max
#else
#define ws_raise atomicMax
#endif

WS_FUNCTION void ws_item(ws_i64 i, WS_GLOBAL WS_T0* out_indices, WS_GLOBAL WS_T1* out_data,
                         WS_GLOBAL WS_T2* unused, WS_GLOBAL const WS_T3* out_indptr,
                         WS_GLOBAL const WS_T4* indptr, WS_GLOBAL const WS_T5* indices,
                         WS_GLOBAL const WS_V* data, WS_GLOBAL const WS_T7* right_indptr,
                         WS_GLOBAL const WS_T8* right_indices, WS_GLOBAL const WS_V* right_data,
                         const ws_task_t task WS_STAGE) {
  const ws_index_t row = ws_at_most(i, task.rows), next = ws_at_most(i + 1, task.rows);
  const ws_index_t start = WS_START(row), count = WS_START(next) - start;
  ws_ways_t ways;
  WS_FOR(way, WS_WAYS) {
    const ws_index_t other = way < count ? ws_at_most(indices[start + way], task.depth - 1) : 0;
    ways.places[way] = ws_at_most(right_indptr[other], task.width);
    ways.ends[way] = way < count ? ws_at_most(right_indptr[other + 1], task.width) : 0;
    ws_look(&ways, way, right_indices);
  }
#if WS_COUNTS
  WS_V sum = ws_zero();
  WS_T0 length = 0;
  while (ws_next(&ways, &sum, data + start, right_indices, right_data) != WS_NO_COLUMN) length++;
  out_indices[row] = length;
#else
  const int thread = ws_thread(), length = (int)(out_indptr[next] - out_indptr[row]);
  if (thread == 0) stage->rounds = 0;
  stage->places[thread] = out_indptr[row];
  stage->counts[thread] = length;
  ws_barrier();
  ws_raise(&stage->rounds, (length + WS_RUN - 1) / WS_RUN);
  ws_barrier();
  for (int done = 0; done < stage->rounds * WS_RUN; done += WS_RUN) {
    WS_NO_UNROLL
    for (int k = 0; k < WS_RUN && done + k < length; k++) {
      WS_V sum = ws_zero();
      stage->columns[k][thread] = ws_next(&ways, &sum, data + start, right_indices, right_data);
      stage->sums[k][thread] = sum;
    }
    ws_barrier();
    WS_FOR(pass, WS_RUN) {
      const int owner = (pass * WS_THREADS + thread) / WS_RUN, k = thread % WS_RUN;
      if (done + k < stage->counts[owner]) {
        out_indices[stage->places[owner] + done + k] = stage->columns[k][owner];
        out_data[stage->places[owner] + done + k] = stage->sums[k][owner];
      }
    }
    ws_barrier();
  }
#endif
}
