// Moving elements by their keys on the CPU, without branches: a vector at a time where the
// processor can pack the chosen lanes of one.

// With WS_POSITIONS, what moves is an element's position in `row`.
#define WS_KEY_AT(item) WS_KEY_OF(WS_POSITIONS ? row[item] : (ws_key_t)(item))

#if defined(__AVX512F__) && defined(__AVX512VL__) && defined(__AVX512BW__)
#define WS_PACKS 1

#if WS_KEY_SIZE == 8 || WS_POSITIONS
typedef long long ws_lane_t;
#define WS_BY_LANE(single, double) __builtin_ia32_##double##512_mask
#else
typedef int ws_lane_t;
#define WS_BY_LANE(single, double) __builtin_ia32_##single##512_mask
#endif
enum { WS_LANES = 64 / sizeof(ws_lane_t) };
typedef ws_lane_t ws_lanes_t __attribute__((vector_size(64)));
typedef ws_key_t ws_elements_t __attribute__((vector_size(WS_LANES * WS_KEY_SIZE), aligned(1)));

WS_FUNCTION ws_lanes_t ws_load_lanes(const ws_key_t* from) {
  return __builtin_convertvector(*(const ws_elements_t*)from, ws_lanes_t);
}

// As WS_KEY_OF.
WS_FUNCTION ws_lanes_t ws_keys_of(ws_lanes_t bits) {
#if WS_KEY_IS_FLOAT
  const ws_lanes_t magnitude = bits & (ws_lane_t)(WS_KEY_SIGN - 1);
  const ws_lanes_t number =
      (bits == magnitude ? magnitude : -magnitude) + (ws_lane_t)WS_KEY_INFINITY;
  return magnitude > (ws_lane_t)WS_KEY_INFINITY ? ws_lanes_t{} + (ws_lane_t)WS_KEY_ONES : number;
#else
  return bits ^ (ws_lane_t)WS_FLIP;
#endif
}

// A bit for each key that is below the bound; and for each that is at most the bound.
#define ws_below(keys, bound) \
  WS_BY_LANE(ucmpd, ucmpq)(keys, ws_lanes_t{} + (ws_lane_t)(bound), 1, -1)
#define ws_up_to(keys, bound) \
  WS_BY_LANE(ucmpd, ucmpq)(keys, ws_lanes_t{} + (ws_lane_t)(bound), 2, -1)

// Writes the chosen lanes one after another, and nothing else.
WS_FUNCTION void ws_store_chosen(ws_result_t* to, ws_lanes_t lanes, unsigned chosen) {
  const ws_lanes_t packed = WS_BY_LANE(compresssi, compressdi)(lanes, ws_lanes_t{}, chosen);
  const unsigned written = (1u << __builtin_popcount(chosen)) - 1;
#if WS_KEY_SIZE >= 4 || WS_POSITIONS
  WS_BY_LANE(storedqusi, storedqudi)((ws_lane_t*)to, packed, written);
#else
  const ws_elements_t narrow = __builtin_convertvector(packed, ws_elements_t);
  asm("vmovdqu%c3 %1, %0%{%2%}"
      : "+m"(*(ws_elements_t*)to)
      : "v"(narrow), "Yk"((ws_u16)written), "i"(8 * WS_KEY_SIZE));
#endif
}

#else
#define WS_PACKS 0
#endif

// Items whose keys are below the pivot go from `left` on, and the others before `right`. There is
// room for all of them at either place, and `from` may be read to the end of a vector.
WS_FUNCTION void ws_deal(const ws_key_t* row, const ws_result_t* from, int count, ws_key_t pivot,
                         ws_result_t*& left, ws_result_t*& right) {
#if WS_PACKS
  for (int i = 0; i < count; i += WS_LANES) {
#if WS_POSITIONS
    ws_lanes_t lanes, bits;
    __builtin_memcpy(&lanes, from + i, sizeof lanes);
    WS_UNROLL
    for (int k = 0; k < WS_LANES; k++) bits[k] = row[from[i + k]];
#else
    const ws_lanes_t lanes = ws_load_lanes(from + i), bits = lanes;
#endif
    const unsigned present = (1u << (count - i < WS_LANES ? count - i : WS_LANES)) - 1;
    const unsigned less = ws_below(ws_keys_of(bits), pivot) & present;
    ws_store_chosen(left, lanes, less);
    left += __builtin_popcount(less);
    right -= __builtin_popcount(present ^ less);
    ws_store_chosen(right, lanes, present ^ less);
  }
#else
  for (int i = 0; i < count; i++) {
    const bool is_less = WS_KEY_AT(from[i]) < pivot;
    *left = right[-1] = from[i];
    left += is_less;
    right -= !is_less;
  }
#endif
}

// Puts first the items whose keys are below the pivot, and counts them. Setting both ends aside
// makes room; a run is then read from whichever end has less of it.
static ws_i64 ws_split(const ws_key_t* row, ws_result_t* items, ws_i64 size, ws_key_t pivot) {
  enum { RUN = 64 };
  ws_result_t held[3 * RUN + 16], run[RUN];
  ws_result_t *left = items, *right = items + size;
  const int front = (int)(size < 3 * RUN ? size : RUN + size % RUN),
            back = size < 3 * RUN ? 0 : RUN;
  ws_result_t *first = left + front, *last = right - back;
  __builtin_memcpy(held, items, front * sizeof *items);
  __builtin_memcpy(held + front, last, back * sizeof *items);
  __builtin_memset(held + front + back, 0, 16 * sizeof *items);
  while (first < last) {
    const bool reads_front = first - left <= right - last;
    __builtin_memcpy(run, reads_front ? first : last - RUN, sizeof run);
    first += reads_front * RUN;
    last -= !reads_front * RUN;
    ws_deal(row, run, RUN, pivot, left, right);
  }
  ws_deal(row, held, front + back, pivot, left, right);
  return left - items;
}

// Writes each element from `start` up to `end` at the next place of its class: how many of the
// windows' ends it has passed.
WS_FUNCTION void ws_distribute(const ws_key_t* row, ws_i64 start, ws_i64 end, const ws_key_t* ends,
                               int windows, ws_result_t** next) {
#if WS_PACKS
  for (; start + WS_LANES <= end; start += WS_LANES) {
    const ws_lanes_t bits = ws_load_lanes(row + start), keys = ws_keys_of(bits);
    const ws_lanes_t lanes =
        WS_POSITIONS ? ws_lanes_t{0, 1, 2, 3, 4, 5, 6, 7} + (ws_lane_t)start : bits;
    unsigned dealt = 0;
    for (int c = 0; c <= 2 * windows; c++) {
      const unsigned reached = c == 2 * windows ? (1u << WS_LANES) - 1
                               : c % 2          ? ws_up_to(keys, ends[c])
                                                : ws_below(keys, ends[c]);
      ws_store_chosen(next[c], lanes, reached & ~dealt);
      next[c] += __builtin_popcount(reached & ~dealt);
      dealt |= reached;
    }
  }
#endif
  while (start < end) {
    ws_u8 classes[256];
    const int size = (int)(end - start < 256 ? end - start : 256);
    for (int i = 0; i < size; i++) classes[i] = 2 * windows;
    for (int w = windows - 1; w >= 0; w--)
      for (int i = 0; i < size; i++) {
        const ws_key_t key = WS_KEY_OF(row[start + i]);
        classes[i] = key < ends[2 * w] ? 2 * w : key <= ends[2 * w + 1] ? 2 * w + 1 : classes[i];
      }
    for (int i = 0; i < size; i++) *next[classes[i]]++ = WS_POSITIONS ? start + i : row[start + i];
    start += size;
  }
}
