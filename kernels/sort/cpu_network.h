// Sorts WS_LANES short rows of bare keys at once: each row is one lane of a column of vectors, and
// all pass through Batcher's merge exchange together. That is not stable, which shows only where
// equal keys have different bits.

// Beyond this, a radix sort's few passes over small keys cost less.
enum { WS_LONGEST_NETWORK = WS_KEY_SIZE == 1 ? 64 : 128 * WS_LEAST(WS_KEY_SIZE, 4) };

WS_FUNCTION void ws_merge_exchange(ws_lanes_t* column, int size) {
  int top = 1;
  while (2 * top < size) top *= 2;
  for (int bit = top; bit; bit /= 2) {
    // Each round compares the places whose `bit` is as in `side` with those `distance` further on.
    for (int reach = top, side = 0, distance = bit;;
         distance = reach - bit, reach /= 2, side = bit) {
      for (int k = 0, i; (i = k + (k & -bit) + side) < size - distance; k++) {
        const ws_lanes_t a = column[i], b = column[i + distance];
        column[i] = a < b ? a : b;
        column[i + distance] = a < b ? b : a;
      }
      if (reach == bit) break;
    }
  }
}

// Flips a negative float's magnitude, so that floats order as signed integers do. It undoes itself.
WS_FUNCTION ws_lanes_t ws_turn_negatives(ws_lanes_t keys) {
  if (!WS_KEY_IS_FLOAT) return keys;
  return keys ^ (((keys & (ws_lane_t)WS_KEY_SIGN) != 0) & (ws_lane_t)(WS_KEY_SIGN - 1));
}

typedef ws_key_t ws_keys_t __attribute__((vector_size(WS_LANES * WS_KEY_SIZE), aligned(1)));

// Rows go to columns and back a square at a time. The last square may overlap the one before.
WS_FUNCTION void ws_read_columns(const ws_key_t* keys, int size, ws_lanes_t* column) {
  for (int i = 0; size < WS_LANES && i < size; i++) {
    ws_lanes_t bits;
    WS_UNROLL
    for (int lane = 0; lane < WS_LANES; lane++) bits[lane] = keys[lane * size + i];
    column[i] = bits;
  }
  for (int next = 0; size >= WS_LANES && next < size; next += WS_LANES) {
    const int first = WS_LEAST(next, size - WS_LANES);
    ws_lanes_t square[WS_LANES];
    WS_UNROLL
    for (int i = 0; i < WS_LANES; i++)
      square[i] = __builtin_convertvector(*(const ws_keys_t*)(keys + i * size + first), ws_lanes_t);
    ws_transpose(square);
    WS_UNROLL
    for (int i = 0; i < WS_LANES; i++) column[first + i] = square[i];
  }
}

WS_FUNCTION void ws_write_columns(const ws_lanes_t* column, int size, ws_key_t* keys) {
  for (int i = 0; size < WS_LANES && i < size; i++) {
    const ws_lanes_t bits = column[i];
    WS_UNROLL
    for (int lane = 0; lane < WS_LANES; lane++) keys[lane * size + i] = (ws_key_t)bits[lane];
  }
  for (int next = 0; size >= WS_LANES && next < size; next += WS_LANES) {
    const int first = WS_LEAST(next, size - WS_LANES);
    ws_lanes_t square[WS_LANES];
    WS_UNROLL
    for (int i = 0; i < WS_LANES; i++) square[i] = column[first + i];
    ws_transpose(square);
    WS_UNROLL
    for (int i = 0; i < WS_LANES; i++)
      *(ws_keys_t*)(keys + i * size + first) = __builtin_convertvector(square[i], ws_keys_t);
  }
}

// False, with nothing written, if the rows hold a NaN or a negative zero.
WS_FUNCTION bool ws_sort_by_network(const ws_key_t* keys, int size, ws_key_t flip, ws_key_t* out) {
  ws_lanes_t column[WS_LONGEST_NETWORK], is_irregular = {};
  const ws_lane_t turn = (ws_lane_t)(ws_key_t)(flip ^ (WS_KEY_IS_FLOAT ? WS_KEY_SIGN : 0)) ^
                         (ws_lane_t)1 << (8 * sizeof(ws_lane_t) - 1);
  ws_read_columns(keys, size, column);
  for (int i = 0; i < size; i++) {
    const ws_lanes_t bits = column[i];
#if WS_KEY_IS_FLOAT
    is_irregular |= ((bits & (ws_lane_t)(WS_KEY_SIGN - 1)) > (ws_lane_t)WS_KEY_INFINITY) |
                    (bits == (ws_lane_t)WS_KEY_SIGN);
#endif
    column[i] = ws_turn_negatives(bits) ^ turn;
  }
  for (int lane = 0; lane < WS_LANES; lane++)
    if (is_irregular[lane]) return false;
  ws_merge_exchange(column, size);
  for (int i = 0; i < size; i++) column[i] = ws_turn_negatives(column[i] ^ turn);
  ws_write_columns(column, size, out);
  return true;
}
