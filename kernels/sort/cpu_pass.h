// One pass of a radix sort on the CPU, over some neighbouring keys.

enum { WS_LINE = 64, WS_GROUP = 8 };  // bytes in a line of the cache, and keys moved together

struct ws_source_t {
  const ws_key_t* keys;
  const ws_index_t* indices;  // null: they count up from `first`
  ws_i64 first, size;

  ws_index_t index(ws_i64 i) const { return indices ? indices[i] : first + i; }
};

// Any may be null.
struct ws_target_t {
  ws_key_t* keys;
  ws_index_t* indices;
  ws_u64* wide_indices;

  __attribute__((always_inline)) void put(ws_i64 at, ws_key_t key, ws_index_t index) const {
    if (!WS_INDEX_SIZE || keys) keys[at] = key;
    if (WS_INDEX_SIZE && indices) indices[at] = index;
    if (WS_INDEX_SIZE && wide_indices) wide_indices[at] = index;
  }

  // The processor does not foresee 256 streams of writes by itself.
  __attribute__((always_inline)) void prefetch_after(ws_i64 at) const {
    if (!WS_INDEX_SIZE || keys) __builtin_prefetch((char*)(keys + at) + WS_LINE, 1);
    if (WS_INDEX_SIZE && indices) __builtin_prefetch((char*)(indices + at) + WS_LINE, 1);
    if (WS_INDEX_SIZE && wide_indices) __builtin_prefetch((char*)(wide_indices + at) + WS_LINE, 1);
  }
};

WS_FUNCTION ws_target_t ws_target_of(char* keys_out, char* indices_out, const ws_task_t& task,
                                     ws_i64 start) {
  return {task.writes_keys ? WS_ARRAY(ws_key_t, keys_out) + start : nullptr,
          task.widens_indices ? nullptr : WS_ARRAY(ws_index_t, indices_out) + start,
          task.widens_indices ? WS_ARRAY(ws_u64, indices_out) + start : nullptr};
}

// A load may be held back until the addresses of all earlier stores are known, so a group of keys
// finds all its places before it writes to any.
template <int size>
WS_FUNCTION void ws_scatter_group(ws_source_t from, ws_i64 first, ws_target_t to, ws_u32 pass,
                                  ws_count_t* next) {
  ws_key_t keys[size];
  ws_index_t indices[size];
  ws_count_t places[size];
  WS_UNROLL
  for (int k = 0; k < size; k++) keys[k] = from.keys[first + k], indices[k] = from.index(first + k);
  WS_UNROLL
  for (int k = 0; k < size; k++) places[k] = next[ws_digit(keys[k], pass)]++;
  WS_UNROLL
  for (int k = 0; k < size; k++)
    to.put(places[k], keys[k], indices[k]), to.prefetch_after(places[k]);
}

// `next` holds where each digit's keys start.
static __attribute__((noinline)) void ws_scatter(const ws_source_t from, const ws_target_t to,
                                                 ws_u32 pass, ws_count_t* next) {
  ws_i64 i = 0;
  for (; i + WS_GROUP <= from.size; i += WS_GROUP)
    ws_scatter_group<WS_GROUP>(from, i, to, pass, next);
  for (; i < from.size; i++) ws_scatter_group<1>(from, i, to, pass, next);
}

// A pass in which all keys have one digit.
WS_FUNCTION void ws_pass_on(ws_source_t from, ws_target_t to) {
  if (to.keys) __builtin_memmove(to.keys, from.keys, from.size * sizeof(ws_key_t));
  to.keys = nullptr;
  for (ws_i64 i = 0; WS_INDEX_SIZE && i < from.size; i++) to.put(i, 0, from.index(i));
}
