// Joining short rows on the CPU. A loop over one of them would hardly fill a vector, so operands
// whose rows lie apart are copied into one long run, and results are copied out of one.
// The planner defines WS_JOINED, the most elements in a run, and WS_LONGEST_JOINED_ROW.

// It keeps the compiler from spending time on vectorising a loop that moves whole vectors already.
#define WS_AS_WRITTEN __asm__ volatile("")

// The last chunk of a row overlaps the one before.
template <int chunk>
WS_FUNCTION void ws_copy_chunks(char* to, ws_i64 to_pitch, const char* from, ws_i64 from_pitch,
                                ws_i64 bytes, ws_i64 rows) {
  for (; rows; rows--, to += to_pitch, from += from_pitch) {
    WS_AS_WRITTEN;
    __builtin_memcpy(to, from, chunk);
    for (ws_i64 at = chunk; chunk == 32 && at < bytes - chunk; at += chunk) {
      WS_AS_WRITTEN;
      __builtin_memcpy(to + at, from + at, chunk);
    }
    __builtin_memcpy(to + bytes - chunk, from + bytes - chunk, chunk);
  }
}

template <int size, int chunk = 32>
WS_FUNCTION void ws_copy_rows(char* to, ws_i64 to_pitch, const char* from, ws_i64 from_pitch,
                              ws_i64 bytes, ws_i64 rows) {
  if (chunk == size || bytes >= chunk)
    ws_copy_chunks<chunk>(to, to_pitch, from, from_pitch, bytes, rows);
  else if constexpr (chunk > size)
    ws_copy_rows<size, chunk / 2>(to, to_pitch, from, from_pitch, bytes, rows);
}

// Each row repeats one element. It writes up to 32 bytes past the end.
template <class Word>
WS_FUNCTION void ws_fill_rows(char* to, const char* from, ws_i64 pitch, ws_i64 bytes, ws_i64 rows) {
  typedef Word vector_t __attribute__((vector_size(32)));
  for (; rows; rows--, to += bytes, from += pitch) {
    Word word;
    __builtin_memcpy(&word, from, sizeof word);
    const vector_t words = vector_t{} + word;
    ws_i64 at = 0;
    do {
      WS_AS_WRITTEN;
      __builtin_memcpy(to + at, &words, sizeof words);
    } while ((at += sizeof words) < bytes);
  }
}

template <int size, bool is_output>
WS_FUNCTION void ws_move_rows(char* run, char* at, const ws_i64* strides, ws_i64 width,
                              ws_i64 rows) {
  const ws_i64 step = strides[0], pitch = strides[1], bytes = width * size;
  if (step == size)
    return is_output ? ws_copy_rows<size>(at, pitch, run, bytes, bytes, rows)
                     : ws_copy_rows<size>(run, bytes, at, pitch, bytes, rows);
  if (!step && !is_output && size < 16)
    return size == 1   ? ws_fill_rows<ws_u8>(run, at, pitch, bytes, rows)
           : size == 2 ? ws_fill_rows<ws_u16>(run, at, pitch, bytes, rows)
           : size == 4 ? ws_fill_rows<ws_u32>(run, at, pitch, bytes, rows)
                       : ws_fill_rows<ws_u64>(run, at, pitch, bytes, rows);
  for (; width; width--, run += size, at += step)
    for (ws_i64 row = 0; row < rows; row++) {
      WS_AS_WRITTEN;
      char *own = run + row * bytes, *other = at + row * pitch;
      __builtin_memcpy(is_output ? other : own, is_output ? own : other, size);
    }
}

// Moves `count` elements of a loop, from `position` on. The last extent of `shape` is not read.
template <int size, int rank, bool is_output>
static __attribute__((noinline)) void ws_move_run(char* run, char* origin, const ws_i64* shape,
                                                  const ws_i64* strides, ws_i64 position,
                                                  ws_i64 count) {
  ws_i64 along[rank];
  for (int axis = 0; axis < rank - 1; position /= shape[axis++])
    along[axis] = position % shape[axis];
  along[rank - 1] = position;
  while (count) {
    char* at = origin;
    for (int axis = 0; axis < rank; axis++) at += along[axis] * strides[axis];
    const ws_i64 width = shape[0] - along[0] < count ? shape[0] - along[0] : count;
    ws_i64 rows = width < shape[0] ? 1 : rank > 2 ? shape[1] - along[1] : count;
    if (rows * width > count) rows = count / width;
    ws_move_rows<size, is_output>(run, at, strides, width, rows);
    run += rows * width * size;
    count -= rows * width;
    along[0] = 0;
    along[1] += rows;
    for (int axis = 1; axis < rank - 1 && along[axis] == shape[axis]; along[++axis]++)
      along[axis] = 0;
  }
}

// One operand's run. With a size of 0, the operand needs none.
template <int size, int rank>
struct ws_joined_t {
  alignas(64) char run[size ? (WS_JOINED + WS_LONGEST_JOINED_ROW) * size + 32 : 1];
  ws_i64 repeated = 0;  // where all rows are the same one: how many elements the run holds

  // For another origin, first set `repeated` to 0.
  const char* take(const char* origin, const ws_i64* shape, const ws_i64* strides, ws_i64 position,
                   ws_i64 count) {
    ws_i64 moves = 0;
    for (int axis = 1; axis < rank; axis++) moves |= strides[axis];
    const ws_i64 skipped = moves ? 0 : position % shape[0];
    if constexpr (size > 0)
      if (moves || repeated < skipped + count)
        ws_move_run<size, rank, false>(run, (char*)origin, shape, strides, moves ? position : 0,
                                       repeated = skipped + count);
    return run + skipped * size;
  }

  void give(char* origin, const ws_i64* shape, const ws_i64* strides, ws_i64 position,
            ws_i64 count) {
    if constexpr (size > 0)
      ws_move_run<size, rank, true>(run, origin, shape, strides, position, count);
  }
};
