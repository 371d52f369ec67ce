// Connected components, as a forest in which an element's parent always comes before it. A group's
// root is so its first element, and every walk towards a root ends. The background's parent is -1.

// WS_PASS is a ws_label_pass_t.

#if defined(WS_CPU_KERNEL)
#define ws_swap_if __sync_val_compare_and_swap
#elif defined(__OPENCL_VERSION__)
#define ws_swap_if atomic_cmpxchg
#else
#define ws_swap_if atomicCAS
#endif

// Runs along the last axis start as trees of at most this many elements.
#define WS_RUN 16

// Each element on the way is pointed at its grandparent. Threads may race in that, since any
// ancestor will do.
WS_FUNCTION int ws_root(WS_GLOBAL volatile int* parents, int at) {
  for (int parent = parents[at]; parent < at;) {
    const int next = parents[parent];
    if (next < parent) parents[at] = next;
    at = parent;
    parent = next;
  }
  return at;
}

// The later of the two roots gets smaller in each round.
WS_FUNCTION void ws_join(WS_GLOBAL int* parents, int a, int b) {
  a = ws_root(parents, a);
  b = ws_root(parents, b);
  while (a != b) {
    const int later = a > b ? a : b, earlier = a > b ? b : a;
    const int found = ws_swap_if(parents + later, later, earlier);
    if (found >= later) return;
    a = ws_root(parents, found);
    b = earlier;
  }
}

#define WS_LINK(n, ...)                           \
  {                                               \
    const int steps[] = {__VA_ARGS__};            \
    ws_link(out, in, (int)i, at, steps, n, task); \
  }

// Joins an element with an earlier neighbour, unless their left neighbours do that for them.
// `is_beside` says that the element is also linked to the one left of that neighbour.
WS_FUNCTION void ws_link(WS_GLOBAL int* parents, WS_GLOBAL const WS_T1* image, int i,
                         const ws_index_t* at, const int* steps, bool is_beside,
                         const ws_task_t task) {
  ws_index_t other = 0;
  WS_FOR_AXES(axis) {
    if ((ws_count_t)(at[axis] + steps[axis]) >= (ws_count_t)WS_EXTENT(axis)) return;
    other = other * WS_EXTENT(axis) + at[axis] + steps[axis];
  }
  if (!image[other]) return;
  if (WS_HAS_RUNS && at[WS_X] + steps[WS_X] > 0 && image[other - 1] &&
      (is_beside || (at[WS_X] > 0 && image[i - 1])))
    return;
  ws_join(parents, i, other);
}

// ws_label_pass_t says what `in` and `out` are. `numbers` counts the roots up to each element.
WS_FUNCTION void ws_item(ws_i64 i, WS_GLOBAL WS_T0* out, WS_GLOBAL WS_T1* in,
                         WS_GLOBAL const WS_T2* numbers, const ws_task_t task) {
#if WS_PASS == 2
  // Chains get short here, so that the last pass need not walk far.
  const int parent = in[i], root = parent < 0 ? parent : ws_root(in, parent);
  if (root < parent) in[i] = root;
  out[i] = parent == i;
#elif WS_PASS == 3
  int root = in[i];
  while (root >= 0 && in[root] < root) root = in[root];
  out[i] = root < 0 ? 0 : numbers[root];
#else
  ws_index_t at[WS_RANK];
  ws_unravel(i, at, task);
  if (WS_PASS == 0) {
    int start = in[i] ? (int)i : -1;
    for (int room = at[WS_X] % WS_RUN; WS_HAS_RUNS && start > 0 && room && in[start - 1]; room--)
      start--;
    out[i] = start;
  } else if (in[i]) {
    if (WS_HAS_RUNS && at[WS_X] && at[WS_X] % WS_RUN == 0 && in[i - 1]) ws_join(out, i, i - 1);
    WS_LINKS
  }
#endif
}
