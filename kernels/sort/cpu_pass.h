// One pass of a radix sort on the CPU, over some neighbouring keys.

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
};

WS_FUNCTION ws_target_t ws_target_of(char* keys_out, char* indices_out, const ws_task_t& task,
                                     ws_i64 start) {
  return {task.writes_keys ? WS_ARRAY(ws_key_t, keys_out) + start : nullptr,
          task.widens_indices ? nullptr : WS_ARRAY(ws_index_t, indices_out) + start,
          task.widens_indices ? WS_ARRAY(ws_u64, indices_out) + start : nullptr};
}

// Writing to 256 places at once thrashes the caches, so long passes gather each digit's keys first.
enum { WS_GATHERED = 32, WS_LONG_PASS = 1 << 14 };

WS_FUNCTION void ws_put_all(ws_target_t to, ws_i64 at, const ws_key_t* keys,
                            const ws_index_t* indices, ws_u32 size) {
  if (!WS_INDEX_SIZE || to.keys) __builtin_memcpy(to.keys + at, keys, size * sizeof *keys);
  if (WS_INDEX_SIZE && to.indices)
    __builtin_memcpy(to.indices + at, indices, size * sizeof *indices);
  if (WS_INDEX_SIZE && to.wide_indices)
    for (ws_u32 i = 0; i < size; i++) to.wide_indices[at + i] = indices[i];
}

// `next` holds where each digit's keys start.
static __attribute__((noinline)) void ws_scatter(const ws_source_t& source,
                                                 const ws_target_t& target, ws_u32 pass,
                                                 ws_count_t* next) {
  const ws_source_t from = source;
  const ws_target_t to = target;
  if (from.size < WS_LONG_PASS) {
    for (ws_i64 i = 0; i < from.size; i++) {
      const ws_key_t key = from.keys[i];
      to.put(next[ws_digit(key, pass)]++, key, from.index(i));
    }
    return;
  }
  alignas(64) ws_key_t keys[WS_DIGITS][WS_GATHERED];
  alignas(64) ws_index_t indices[WS_INDEX_SIZE ? WS_DIGITS : 1][WS_GATHERED];
  ws_u32 held[WS_DIGITS] = {};
  for (ws_i64 i = 0; i < from.size; i++) {
    const ws_key_t key = from.keys[i];
    const ws_u32 digit = ws_digit(key, pass), slot = held[digit];
    keys[digit][slot] = key;
    if (WS_INDEX_SIZE) indices[digit][slot] = from.index(i);
    held[digit] = (slot + 1) % WS_GATHERED;
    if (__builtin_expect(slot < WS_GATHERED - 1, 1)) continue;
    ws_put_all(to, next[digit], keys[digit], indices[WS_INDEX_SIZE ? digit : 0], WS_GATHERED);
    next[digit] += WS_GATHERED;
  }
  for (ws_u32 digit = 0; digit < WS_DIGITS; digit++)
    ws_put_all(to, next[digit], keys[digit], indices[WS_INDEX_SIZE ? digit : 0], held[digit]);
}

// A pass in which all keys have one digit.
WS_FUNCTION void ws_pass_on(ws_source_t from, ws_target_t to) {
  if (to.keys) __builtin_memmove(to.keys, from.keys, from.size * sizeof(ws_key_t));
  to.keys = nullptr;
  for (ws_i64 i = 0; WS_INDEX_SIZE && i < from.size; i++) to.put(i, 0, from.index(i));
}
