// Sums, minima and maxima over a window: what one position of the window adds to the total.

// As ws_window_op_t.
enum { WS_CORRELATE, WS_SPARSE, WS_EVEN, WS_ODD, WS_MINIMUM, WS_MAXIMUM, WS_RANKED };

// How a window's elements are combined. Every field is a constant, which the compiler folds.
typedef struct {
  int filter;
  bool is_full, adds;
} ws_rule_t;

#define WS_IN_PAIRS(rule) ((rule).filter == WS_EVEN || (rule).filter == WS_ODD)
// Mirrored weights are taken from the centre, and then in pairs from the ends, as SciPy does.
#define WS_STEPS(rule, taps) (WS_IN_PAIRS(rule) ? (taps) / 2 + 1 : (taps))
#define WS_TAP(rule, step, taps) (!WS_IN_PAIRS(rule) ? (step) : (step) ? (step)-1 : (taps) / 2)

WS_FUNCTION WS_V ws_empty_total(ws_rule_t rule) {
  return rule.filter == WS_MINIMUM ? WS_HIGHEST : rule.filter == WS_MAXIMUM ? WS_LOWEST : 0;
}

// Sums in float64 round as SciPy's do, so that they truncate to the same integers.
WS_FUNCTION WS_V ws_add_product(WS_V sum, WS_V a, WS_V b) {
#if WS_V_KIND == 'f' && WS_V_SIZE == 4 && (!defined(WS_CPU_KERNEL) || defined(__FMA__))
  return fma(a, b, sum);
#else
  return ws_plus(sum, ws_times(a, b));
#endif
}

WS_FUNCTION bool ws_is_left_out(ws_rule_t rule, WS_T2 weight) {
  return rule.filter == WS_SPARSE ? weight == 0
                                  : rule.filter >= WS_MINIMUM && !rule.is_full && weight != weight;
}

WS_FUNCTION WS_V ws_pair(ws_rule_t rule, WS_V x, WS_V mirrored) {
  return rule.filter == WS_EVEN ? ws_plus(x, mirrored) : ws_minus(x, mirrored);
}

WS_FUNCTION WS_V ws_combine(ws_rule_t rule, WS_V total, WS_V x, WS_T2 weight) {
  if (rule.filter < WS_MINIMUM) return ws_add_product(total, x, (WS_V)weight);
  if (rule.adds) x = ws_plus(x, (WS_V)weight);
  return rule.filter == WS_MINIMUM ? ws_lesser(total, x) : ws_greater(total, x);
}

// Where a plane of the window lies in the image, over the axes before the last two; -1 if outside.
WS_FUNCTION ws_index_t ws_plane(const ws_index_t* at, ws_count_t number, const ws_task_t task) {
  ws_index_t offset = 0, stride = WS_EXTENT(WS_Y) * WS_EXTENT(WS_X);
  WS_UNROLL
  for (int axis = WS_Y - 1; axis >= 0; axis--) {
    const ws_count_t extent = task.window[axis];
    const ws_index_t place =
        ws_extend(at[axis] - (ws_index_t)task.before[axis] + (ws_index_t)(number % extent),
                  WS_EXTENT(axis), task.pass.boundary);
    offset = (offset | place) < 0 ? -1 : offset + place * stride;
    stride *= WS_EXTENT(axis);
    number /= extent;
  }
  return offset;
}

#ifdef WS_NETWORK

#define WS_ORDER(a, b)                                \
  {                                                   \
    const WS_V low = ws_lesser(values[a], values[b]); \
    values[b] = ws_greater(values[b], values[a]);     \
    values[a] = low;                                  \
  }

// The element of the wanted rank. Of the network, the compiler keeps only what that one needs.
WS_FUNCTION WS_V ws_ranked(const WS_V* window, WS_GLOBAL const WS_T2* weights) {
  WS_V values[WS_TAPS];
  WS_UNROLL
  for (int tap = 0; tap < WS_TAPS; tap++)
    values[tap] = WS_IS_FULL || weights[tap] == weights[tap] ? window[tap] : WS_HIGHEST;
  WS_NETWORK
  return values[WS_CHOSEN];
}

#endif
