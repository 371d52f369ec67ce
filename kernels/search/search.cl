// Binary searches without branches. A thread runs WS_ITEMS of them in step, to overlap their loads.

#if WS_IS_COMPLEX
typedef struct {
  ws_key_t real, imag;
} ws_element_t;
#else
typedef ws_key_t ws_element_t;
#endif

// As task_t in src/ops/search/search.c.
typedef struct {
  ws_i64 sorted_at, values_at, results_at, length, count, flip, inverts;
  ws_i64 head, body, stride, samples;
} ws_task_t;

#if WS_IS_COMPLEX

WS_FUNCTION ws_element_t ws_order(ws_element_t x, ws_key_t flip) {
  const ws_element_t ordered = {ws_ordered(x.real), ws_ordered(x.imag)};
  return ordered;
}

WS_FUNCTION int ws_nans(ws_element_t x) {
  return 2 * (x.real == WS_KEY_ONES) + (x.imag == WS_KEY_ONES);
}

WS_FUNCTION bool ws_is_before(ws_element_t a, ws_element_t b) {
  if (ws_nans(a) != ws_nans(b)) return ws_nans(a) < ws_nans(b);
  return a.real != b.real ? a.real < b.real : a.imag < b.imag;
}

#else

#define ws_order(x, flip) ((ws_key_t)(ws_ordered(x) ^ (flip)))
#define ws_nans(x) (WS_KEY_IS_FLOAT && (x) == WS_KEY_ONES)
#define ws_is_before(a, b) ((a) < (b))

#endif

WS_FUNCTION bool ws_passes(ws_element_t value, ws_element_t element) {
  return WS_IS_RIGHT ? !ws_is_before(value, element) : ws_is_before(element, value);
}

// Scattered loads cost the same whatever their size, so the last one takes several elements.
#if WS_PACK > 1
typedef struct __attribute__((aligned(WS_PACK * WS_KEY_SIZE))) {
#else
typedef struct {
#endif
  ws_element_t elements[WS_PACK];
} ws_pack_t;

typedef struct {
  WS_POSITION position;
  bool is_member;
} ws_found_t;

WS_FUNCTION void ws_visit(ws_found_t* found, ws_element_t value, ws_element_t element) {
  found->position += ws_passes(value, element);
  found->is_member |= !ws_is_before(element, value) && !ws_is_before(value, element);
}

#define WS_PARAMETERS                                                                  \
  WS_GLOBAL const char *sorted, WS_GLOBAL const char *values, WS_GLOBAL char *results, \
      const ws_task_t task

#if WS_SAMPLES
// The block keeps the first element of every `task.stride` packs, so that only the last steps of a
// search go to memory. The gaps spread powers of two over the banks.
#define WS_SAMPLE(i) samples[(i) + (i) / 32 + (i) / 1024]
#define WS_SAMPLE_PARAMETER WS_LOCAL const ws_element_t *samples,
#else
#define WS_SAMPLE_PARAMETER
#endif

// Takes the values from `first` on, WS_THREADS apart. The sorted array is not empty.
WS_FUNCTION void ws_search(ws_i64 first, WS_SAMPLE_PARAMETER WS_PARAMETERS) {
  WS_GLOBAL const ws_element_t* elements = (WS_GLOBAL const ws_element_t*)(sorted + task.sorted_at);
  const ws_key_t flip = (ws_key_t)task.flip;
  // The body is the elements that make aligned packs. Positions below count those packs.
  WS_GLOBAL const ws_pack_t* packs = (WS_GLOBAL const ws_pack_t*)(elements + task.head);
  ws_element_t sought[WS_ITEMS];
  WS_POSITION at[WS_ITEMS];
  WS_UNROLL
  for (int k = 0; k < WS_ITEMS; k++) {
    const ws_i64 i = first + k * WS_THREADS < task.count ? first + k * WS_THREADS : 0;
    sought[k] = ws_order(((WS_GLOBAL const ws_element_t*)(values + task.values_at))[i], flip);
    at[k] = 0;
  }
#if WS_SAMPLES
  for (ws_u32 size = (ws_u32)task.samples; size > 1; size -= size / 2) {
    WS_UNROLL
    for (int k = 0; k < WS_ITEMS; k++)
      at[k] += ws_passes(sought[k], WS_SAMPLE(at[k] + size / 2)) ? size / 2 : 0;
  }
  // The last stretch may be short, and so moves back.
  const ws_u32 span = (ws_u32)task.stride;
  WS_UNROLL
  for (int k = 0; k < WS_ITEMS; k++) at[k] = min(at[k] * span, (ws_u32)task.body - span);
#else
  const WS_POSITION span = (WS_POSITION)task.body;
#endif
  for (WS_POSITION size = span; size > 1; size -= size / 2) {
    WS_UNROLL
    for (int k = 0; k < WS_ITEMS; k++) {
      const ws_element_t middle = ws_order(packs[at[k] + size / 2].elements[0], flip);
      at[k] += size / 2 & -(WS_POSITION)ws_passes(sought[k], middle);
    }
  }
  ws_pack_t last[WS_ITEMS];
  WS_UNROLL
  for (int k = 0; k < WS_ITEMS; k++) last[k] = packs[at[k]];
  WS_UNROLL
  for (int k = 0; k < WS_ITEMS; k++) {
    ws_found_t found = {at[k] * WS_PACK, false};
    WS_UNROLL
    for (int j = 0; j < WS_PACK; j++)
      ws_visit(&found, sought[k], ws_order(last[k].elements[j], flip));
#if WS_PACK > 1
    // A value at either end of the body may belong among the few elements beyond it.
    const ws_u32 head = (ws_u32)task.head, whole = (ws_u32)task.body * WS_PACK;
    const ws_u32 end = !found.position ? head : found.position == whole ? (ws_u32)task.length : 0;
    if (found.position) found.position += head;
    WS_NO_UNROLL
    for (ws_u32 j = found.position; j < end; j++)
      ws_visit(&found, sought[k], ws_order(elements[j], flip));
#endif
    const ws_i64 i = first + k * WS_THREADS;
    if (i >= task.count) continue;
#if WS_TESTS_MEMBERS
    (results + task.results_at)[i] = (found.is_member && !ws_nans(sought[k])) != task.inverts;
#else
    ((WS_GLOBAL ws_i64*)(results + task.results_at))[i] = found.position;
#endif
  }
}

#ifdef WS_CPU_KERNEL

static void ws_search_blocks(ws_i64 block, ws_i64 last, WS_PARAMETERS) {
  for (ws_i64 i = block * WS_BLOCK_VALUES; i < last * WS_BLOCK_VALUES && i < task.count;
       i += WS_ITEMS)
    ws_search(i, sorted, values, results, task);
}

WS_CPU_KERNEL(ws_search_blocks)

#else

WS_KERNEL(WS_THREADS) ws_main(WS_PARAMETERS) {
  const ws_i64 first = (ws_i64)ws_block() * WS_BLOCK_VALUES + ws_thread();
#if WS_SAMPLES
#ifdef __CUDACC_RTC__
  extern __shared__ ws_element_t samples[];
#else
  __local ws_element_t samples[WS_SAMPLES + WS_SAMPLES / 32 + WS_SAMPLES / 1024];
#endif
  WS_GLOBAL const ws_element_t* body =
      (WS_GLOBAL const ws_element_t*)(sorted + task.sorted_at) + task.head;
  for (ws_u32 i = ws_thread(); i < (ws_u32)task.samples; i += WS_THREADS)
    WS_SAMPLE(i) = ws_order(body[i * task.stride * WS_PACK], (ws_key_t)task.flip);
  ws_barrier();
  for (int done = 0; done < WS_BLOCK_VALUES && first + done < task.count;
       done += WS_THREADS * WS_ITEMS)
    ws_search(first + done, samples, sorted, values, results, task);
#else
  ws_search(first, sorted, values, results, task);
#endif
}

#endif
