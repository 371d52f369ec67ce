// Finds the elements of some ranks in each row. A search narrows a range of keys: a pass counts the
// keys in each of WS_DIGITS parts of it, and the part that holds the rank is the next range.
//
// With WS_IN_BLOCK, a block makes every pass of a row. Longer rows are read once: WS_SAMPLE finds
// windows, WS_FILTER keeps the keys in them, and each launch of WS_PASS makes a pass over those.
// Where a window misses its rank, or holds too many keys, the passes read the row itself.

#define WS_HELD 1024

typedef struct {
  ws_u64 low, high;
  ws_u32 rank, size;  // among the keys in the range, and how many those are at most
  int is_lost;        // its window missed
  short shift;        // from a key in the range to its part
  short owner;        // the first search with this range, which counts for all; -1 once it is over
} ws_search_t;

// The start of a row's scratch memory, which is zeros at first.
typedef struct {
  ws_u64 ends[2 * WS_MOST_WINDOWS];
  ws_u32 tallies[3 * WS_MOST_WINDOWS];  // of the keys below each window, up to its start, and in
                                        // the rest
  ws_search_t searches[2][WS_MOST_RANKS];
} ws_row_t;

typedef struct {
  ws_search_t searches[WS_MOST_RANKS];
  ws_u32 sums[WS_SUMS], size;
  ws_u32 bins[WS_SEARCHES * WS_DIGITS];
#if WS_STAGE == WS_IN_BLOCK || WS_STAGE == WS_SAMPLE
  ws_key_t held[WS_HELD];
#endif
} ws_shared_t;

#ifdef __CUDACC_RTC__
#define ws_leading_zeros __clzll
#define popcount __popc
#else
#define ws_leading_zeros clz
#endif

WS_FUNCTION ws_key_t ws_element_of(ws_key_t key) {
#if WS_KEY_IS_FLOAT
  if (key == WS_KEY_ONES) return WS_KEY_INFINITY | WS_KEY_INFINITY >> 1;
  return key < WS_KEY_INFINITY ? WS_KEY_SIGN | (WS_KEY_INFINITY - key) : key - WS_KEY_INFINITY;
#else
  return key ^ WS_FLIP;
#endif
}

WS_FUNCTION ws_search_t ws_search(ws_u64 low, ws_u64 high, ws_i64 rank) {
  const ws_search_t search = {low, high, (ws_u32)rank, ~0u, 0, 0, 0};
  return search;
}

// Readies a pass, and gives how many keys it will count at most: 0 if every search is over.
WS_FUNCTION ws_u64 ws_begin_pass(WS_LOCAL ws_shared_t* shared, int count) {
  WS_LOCAL ws_search_t* searches = shared->searches;
  ws_barrier();
  if (ws_thread() < count) {
    const ws_u64 low = searches[ws_thread()].low, high = searches[ws_thread()].high;
    int owner = 0;
    while (searches[owner].low != low || searches[owner].high != high) owner++;
    searches[ws_thread()].owner = (short)(low == high ? -1 : owner);
    searches[ws_thread()].shift = (short)(56 - (int)ws_leading_zeros((high - low) | 255));
  }
  for (int s = 0; s < count; s++) shared->bins[s * WS_DIGITS + ws_thread()] = 0;
  ws_barrier();
  ws_u64 size = 0;
  for (int s = 0; s < count; s++) size += searches[s].owner == s ? searches[s].size : 0;
  return size;
}

// Gives a bit for each of the first `items` keys that it counted.
WS_FUNCTION ws_u32 ws_tally(WS_LOCAL ws_shared_t* shared, int count, const ws_key_t* keys,
                            int items) {
  ws_u32 counted = 0;
  for (int s = 0; s < count; s++) {
    const ws_search_t search = shared->searches[s];
    if (search.owner != s) continue;
    WS_EACH_ITEM(k) {
      if (k >= items) break;
      const ws_key_t distance = keys[k] - (ws_key_t)search.low;
      if (distance > (ws_key_t)(search.high - search.low)) continue;
      ws_local_add(&shared->bins[s * WS_DIGITS + (int)(distance >> search.shift)], 1u);
      counted |= 1u << k;
    }
  }
  return counted;
}

WS_FUNCTION void ws_narrow(WS_LOCAL ws_shared_t* shared, int count) {
  ws_barrier();
  for (int s = 0; s < count; s++) {
    ws_search_t search = shared->searches[s];
    const ws_u32 size = search.owner < 0 ? 0 : shared->bins[search.owner * WS_DIGITS + ws_thread()];
    search.rank -= ws_sum_before(size, shared->sums);
    if (search.rank < size) {
      const ws_u64 width = ((ws_u64)1 << search.shift) - 1;
      search.low += (ws_u64)ws_thread() << search.shift;
      if (search.high - search.low > width) search.high = search.low + width;
      search.size = size;
      shared->searches[s] = search;
    }
    ws_barrier();
  }
}

#if WS_STAGE == WS_IN_BLOCK || WS_STAGE == WS_SAMPLE

// Once few keys are left in the ranges, the block holds them, and reads the row no more.
WS_FUNCTION void ws_search_row(WS_LOCAL ws_shared_t* shared, int count,
                               WS_GLOBAL const ws_key_t* elements, ws_u32 length) {
  const ws_u32 size = WS_STAGE == WS_SAMPLE ? WS_SAMPLES : length;
  if (!ws_thread()) shared->size = 0;
  bool is_held = false;
  for (ws_u64 left; (left = ws_begin_pass(shared, count)) != 0; is_held |= left <= WS_HELD) {
    ws_key_t keys[WS_ITEMS];
    for (ws_u32 i = ws_thread(); is_held && i < shared->size; i += WS_THREADS) {
      keys[0] = shared->held[i];
      ws_tally(shared, count, keys, 1);
    }
    for (ws_u32 first = 0; !is_held && first < size; first += WS_TILE) {
#if WS_STAGE == WS_SAMPLE
      WS_EACH_ITEM(k) {
        keys[k] = elements[ws_sampled(first + k * WS_THREADS + ws_thread(), length / WS_SAMPLES)];
      }
#else
      WS_LOAD_TILE(keys, elements, first, size, WS_GREATEST)
#endif
      WS_EACH_ITEM(k) keys[k] = WS_KEY_OF(keys[k]);
      const ws_u32 counted = ws_tally(shared, count, keys, WS_ITEMS);
      if (left > WS_HELD || !counted) continue;
      ws_u32 at = ws_local_add(&shared->size, (ws_u32)popcount(counted));
      WS_EACH_ITEM(k) {
        if (counted >> k & 1) shared->held[at++] = keys[k];
      }
    }
    ws_narrow(shared, count);
  }
}

#endif

#define WS_RESULT(row) ((WS_GLOBAL ws_key_t*)(results + task.results_at))[(row)*count + ws_thread()]
#define WS_STATE(row) ((WS_GLOBAL ws_row_t*)scratch + (row))
// How many keys a block of the filter found, of which it kept no more than it has room for.
#define WS_SIZE ((WS_GLOBAL ws_u32*)(scratch + task.sizes_at))[ws_block()]
#define WS_KEPT ((WS_GLOBAL ws_key_t*)(scratch + task.kept_at) + ws_block() * task.room)
// A row's blocks take its tiles in turn, so that each finds its share even of a sorted row.
#define WS_EACH_TILE(first)                                                                     \
  for (ws_i64 first = (ws_i64)(ws_block() % (ws_u32)task.spans) * WS_TILE; first < task.length; \
       first += task.spans * WS_TILE)

#if WS_STAGE == WS_IN_BLOCK

WS_KERNEL(WS_THREADS) ws_main(WS_PARAMETERS) {
  WS_SHARED ws_shared_t shared;
  const int count = (int)task.count;
  if (ws_thread() < count)
    shared.searches[ws_thread()] = ws_search(0, WS_KEY_ONES, task.ranks[ws_thread()]);
  ws_search_row(&shared, count, WS_ROW(ws_block()), (ws_u32)task.length);
  if (ws_thread() < count)
    WS_RESULT((ws_i64)ws_block()) = ws_element_of((ws_key_t)shared.searches[ws_thread()].low);
}

#elif WS_STAGE == WS_SAMPLE

// A block finds one end of a window.
WS_KERNEL(WS_THREADS) ws_main(WS_PARAMETERS) {
  WS_SHARED ws_shared_t shared;
  const ws_u32 row = ws_block() / (ws_u32)(2 * task.windows);
  const ws_u32 end = ws_block() % (ws_u32)(2 * task.windows);
  const ws_i64 rank = task.ends[end];
  if (!ws_thread())
    shared.searches[0] =
        ws_search(rank < WS_SAMPLES ? 0 : WS_KEY_ONES, rank < 0 ? 0 : WS_KEY_ONES, rank);
  ws_search_row(&shared, 1, WS_ROW(row), (ws_u32)task.length);
  if (!ws_thread()) WS_STATE(row)->ends[end] = shared.searches[0].low;
}

#elif WS_STAGE == WS_FILTER

// The keys at a window's start, which may be very many, are only counted.
WS_KERNEL(WS_THREADS) ws_main(WS_PARAMETERS) {
  WS_SHARED ws_u32 sums[3 * WS_SEARCHES + 1];  // the tallies, then how many keys were found
  const ws_u32 row = ws_block() / (ws_u32)task.spans, room = (ws_u32)task.room;
  ws_key_t ends[2 * WS_SEARCHES];
  ws_u32 tallies[3 * WS_SEARCHES] = {0};
  WS_UNROLL
  for (int i = 0; i < 2 * WS_SEARCHES; i++)
    ends[i] = (ws_key_t)WS_STATE(row)->ends[i < 2 * task.windows ? i : i % 2];
  if (ws_thread() <= 3 * WS_SEARCHES) sums[ws_thread()] = 0;
  ws_barrier();
  WS_EACH_TILE(first) {
    ws_key_t keys[WS_ITEMS];
    WS_LOAD_TILE(keys, WS_ROW(row), first, task.length, WS_GREATEST)
    WS_EACH_ITEM(k) keys[k] = WS_KEY_OF(keys[k]);
    ws_u32 found = 0;
    WS_UNROLL
    for (int w = 0; w < WS_SEARCHES; w++) {
      const ws_key_t low = ends[2 * w], high = ends[2 * w + 1];
      ws_u32 inside = 0;
      WS_EACH_ITEM(k) {
        if (keys[k] < low) tallies[3 * w]++;
        if (keys[k] <= low) tallies[3 * w + 1]++;
        if (keys[k] > low && keys[k] <= high) inside |= 1u << k;
      }
      tallies[3 * w + 2] += popcount(inside);
      found |= inside;
    }
    if (!found) continue;
    const ws_u32 at = ws_local_add(&sums[3 * WS_SEARCHES], (ws_u32)popcount(found));
    if (at + popcount(found) > room) continue;
    WS_GLOBAL ws_key_t* kept = WS_KEPT + at;
    WS_EACH_ITEM(k) {
      if (found >> k & 1) *kept++ = keys[k];
    }
  }
  WS_UNROLL
  for (int i = 0; i < 3 * WS_SEARCHES; i++)
    if (tallies[i]) ws_local_add(&sums[i], tallies[i]);
  ws_barrier();
  if (ws_thread() < 3 * task.windows)
    ws_global_add(&WS_STATE(row)->tallies[ws_thread()], sums[ws_thread()]);
  if (!ws_thread()) WS_SIZE = sums[3 * WS_SEARCHES];
}

#else

WS_FUNCTION ws_search_t ws_first_search(WS_GLOBAL const ws_row_t* state, int window, ws_i64 rank) {
  const ws_u64 low = state->ends[2 * window], high = state->ends[2 * window + 1];
  const ws_i64 below = state->tallies[3 * window], tied = state->tallies[3 * window + 1];
  const ws_i64 above = tied + state->tallies[3 * window + 2];
  ws_search_t search = rank < below   ? ws_search(0, low - 1, rank)
                       : rank < tied  ? ws_search(low, low, 0)
                       : rank < above ? ws_search(low + 1, high, rank - tied)
                                      : ws_search(high + 1, WS_KEY_ONES, rank - above);
  search.is_lost = rank < below || rank >= above;
  return search;
}

#define WS_COUNTS(pass) \
  ((WS_GLOBAL ws_u32*)(scratch + task.counts_at) + ((pass)*task.rows + row) * count * WS_DIGITS)

// Every block first narrows the searches by the counts of the pass before. The last launch does
// only that, with a block for each row.
WS_KERNEL(WS_THREADS) ws_main(WS_PARAMETERS) {
  WS_SHARED ws_shared_t shared;
  const ws_i64 row = ws_block() / (ws_u32)task.spans;
  const int count = (int)task.count, pass = (int)task.step, own = ws_thread();
  if (own < count)
    shared.searches[own] =
        pass           ? WS_STATE(row)->searches[(pass - 1) % 2][own]
        : task.windows ? ws_first_search(WS_STATE(row), (int)task.window_of[own], task.ranks[own])
                       : ws_search(0, WS_KEY_ONES, task.ranks[own]);
  for (int i = own; pass && i < count * WS_DIGITS; i += WS_THREADS)
    shared.bins[i] = WS_COUNTS(pass - 1)[i];
  ws_narrow(&shared, pass ? count : 0);
  const bool counts = ws_begin_pass(&shared, count) != 0;
  if (own < count && ws_block() == row * task.spans) {
    WS_STATE(row)->searches[pass % 2][own] = shared.searches[own];
    if (pass == WS_KEY_SIZE) WS_RESULT(row) = ws_element_of((ws_key_t)shared.searches[own].low);
  }
  bool reads_row = counts && (!task.windows || WS_SIZE > task.room);
  for (int s = 0; s < count; s++)
    reads_row |= shared.searches[s].is_lost && shared.searches[s].owner >= 0;
  ws_key_t keys[WS_ITEMS];
  if (reads_row) {
    WS_EACH_TILE(first) {
      WS_LOAD_TILE(keys, WS_ROW(row), first, task.length, WS_GREATEST)
      WS_EACH_ITEM(k) keys[k] = WS_KEY_OF(keys[k]);
      ws_tally(&shared, count, keys, WS_ITEMS);
    }
  } else if (counts) {
    const ws_u32 size = WS_SIZE;
    for (ws_u32 first = 0; first < size; first += WS_TILE) {
      WS_LOAD_TILE(keys, WS_KEPT, first, size, WS_KEY_ONES)
      ws_tally(&shared, count, keys, WS_ITEMS);
    }
  }
  ws_barrier();
  for (int i = own; counts && i < count * WS_DIGITS; i += WS_THREADS)
    if (shared.bins[i]) ws_global_add(WS_COUNTS(pass) + i, shared.bins[i]);
}

#endif
