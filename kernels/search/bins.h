// Which bin an element belongs to. WS_EDGE is the type in which it is compared with edges.

#define WS_BINS_OWN 0  // the element is the bin's number
#define WS_BINS_EVEN 1
#define WS_BINS_UNEVEN 2

#if WS_WEIGHTED && WS_HAS_FLOAT64
typedef double ws_sum_t;
#elif WS_WEIGHTED
typedef float ws_sum_t;
#else
typedef ws_u64 ws_sum_t;
#endif

// As task_t in src/ops/search/tally.c.
typedef struct {
  ws_i64 weights_at, count, span, bins, copies;
  struct {
    ws_i64 values_at, step, edges_at, bins;
  } axes[WS_RANK];
} ws_task_t;

#define WS_AXIS_PARAMETERS(n) WS_GLOBAL const char *values##n, WS_GLOBAL const char *edges##n,
#define WS_PARAMETERS         \
  WS_AXES(WS_AXIS_PARAMETERS) \
  WS_GLOBAL const char *weights, WS_GLOBAL char *sums, const ws_task_t task

#define WS_WEIGHT_AT(i) ((WS_GLOBAL const WS_WEIGHT*)(weights + task.weights_at))[i]

// Those of one axis.
typedef struct {
  WS_GLOBAL const char* values;
  ws_i64 step;
  WS_GLOBAL const WS_EDGE* edges;
  WS_POSITION count;
  WS_EDGE first, last, scale;
} ws_bins_t;

WS_FUNCTION ws_bins_t ws_bins_of(WS_GLOBAL const char* values, WS_GLOBAL const char* edges,
                                 const ws_task_t* task, int axis) {
  ws_bins_t bins = {values + task->axes[axis].values_at,
                    WS_RANK > 1 ? task->axes[axis].step : (ws_i64)sizeof(WS_STORED),
                    (WS_GLOBAL const WS_EDGE*)(edges + task->axes[axis].edges_at),
                    (WS_POSITION)task->axes[axis].bins};
  if (WS_BINNING != WS_BINS_OWN) bins.first = bins.edges[0], bins.last = bins.edges[bins.count];
  if (WS_BINNING == WS_BINS_EVEN) bins.scale = bins.count / (bins.last - bins.first);
  return bins;
}

#define WS_BINS_OF(n) ws_bins_of(values##n, edges##n, &task, n),

typedef struct {
  WS_STORED along[WS_RANK];
} ws_point_t;

WS_FUNCTION ws_point_t ws_point_at(const ws_bins_t* axes, ws_i64 i) {
  ws_point_t point;
  WS_UNROLL
  for (int n = 0; n < WS_RANK; n++)
    point.along[n] = *(WS_GLOBAL const WS_STORED*)(axes[n].values + i * axes[n].step);
  return point;
}

// The number of bins for an element that is in none.
WS_FUNCTION WS_POSITION ws_bin_of(const ws_bins_t* bins, WS_STORED stored) {
#if WS_BINNING == WS_BINS_OWN
  const ws_u64 number = WS_LOAD(stored);
  return number < bins->count ? (WS_POSITION)number : bins->count;
#else
  const WS_EDGE value = (WS_EDGE)(WS_LOAD(stored));
  if (!(value >= bins->first && value <= bins->last)) return bins->count;
  WS_POSITION bin = 0;
#if WS_BINNING == WS_BINS_EVEN
  // The edges have the last word, since they and this guess round differently.
  const WS_EDGE guess = (value - bins->first) * bins->scale;
  bin = guess < (WS_EDGE)(bins->count - 1) ? (WS_POSITION)guess : bins->count - 1;
  while (bin > 0 && value < bins->edges[bin]) bin--;
  while (bin + 1 < bins->count && value >= bins->edges[bin + 1]) bin++;
#else
  for (WS_POSITION size = bins->count; size > 1; size -= size / 2)
    bin += size / 2 & -(WS_POSITION)(value >= bins->edges[bin + size / 2]);
#endif
  return bin;
#endif
}

// Whether the point is in a bin, whose row-major number `cell` then has.
WS_FUNCTION bool ws_cell_of(const ws_bins_t* axes, ws_point_t point, WS_POSITION* cell) {
  bool is_inside = true;
  *cell = 0;
  WS_UNROLL
  for (int n = 0; n < WS_RANK; n++) {
    const WS_POSITION bin = ws_bin_of(&axes[n], point.along[n]);
    is_inside &= bin < axes[n].count;
    *cell = *cell * axes[n].count + bin;
  }
  return is_inside;
}
