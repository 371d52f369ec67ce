// Partitions on the CPU. WS_IN_BLOCK copies rows, and puts their ranks in place by quickselect.
// Threads share a long row: WS_SAMPLE finds windows, WS_COUNT and WS_MOVE divide the row at their
// ends, and WS_PASS finishes each class that holds a rank.

#define WS_FEW 256

static void ws_arrange(const ws_key_t* row, ws_result_t* line, ws_i64 start, ws_i64 end,
                       const ws_i64* first, const ws_i64* last, ws_key_t low = 0,
                       ws_key_t high = WS_KEY_ONES, int tries = 40);

// A key that probably leaves the item of `rank` near the end of the smaller side.
static ws_key_t ws_pivot(const ws_key_t* row, const ws_result_t* items, ws_i64 size, ws_i64 rank) {
  if (size < 4 * WS_FEW) {
    const ws_key_t a = WS_KEY_AT(items[size / 4]), b = WS_KEY_AT(items[size / 2]),
                   c = WS_KEY_AT(items[size - 1 - size / 4]);
    const ws_key_t least = a < b ? a : b, most = a < b ? b : a;
    return c < least ? least : c < most ? c : most;
  }
  const int root = size < 16 * WS_FEW ? 4 : size < 256 * WS_FEW ? 8 : 16, count = root * root;
  ws_result_t sample[WS_FEW];
  for (int i = 0; i < count; i++) sample[i] = items[ws_sampled(i, (ws_u32)(size / count))];
  const ws_i64 near = rank * count / size + (2 * rank < size ? root / 2 : -root / 2);
  ws_arrange(row, sample, 0, count, &near, &near + 1);
  return WS_KEY_AT(sample[near]);
}

// Puts in place some ascending ranks, which lie from `start` up to `end`. The keys there lie from
// `low` to `high`. After `tries` pivots it halves that range instead, so no input takes long.
static void ws_arrange(const ws_key_t* row, ws_result_t* line, ws_i64 start, ws_i64 end,
                       const ws_i64* first, const ws_i64* last, ws_key_t low, ws_key_t high,
                       int tries) {
  while (first < last && end - start > 1 && low < high) {
    ws_key_t pivot =
        tries-- > 0 ? ws_pivot(row, line + start, end - start, first[(last - first) / 2] - start)
                    : high - (high - low) / 2;
    pivot += pivot == low;
    const ws_i64 middle = start + ws_split(row, line + start, end - start, pivot);
    const ws_i64* later = first;
    while (later < last && *later < middle) later++;
    if (later == last) {
      end = middle, high = pivot - 1;
      continue;
    }
    if (later > first) ws_arrange(row, line, start, middle, first, later, low, pivot - 1, tries);
    first = later, start = middle, low = pivot;
  }
}

static void ws_find_ends(const ws_key_t* row, const ws_task_t& task, ws_key_t* ends) {
  ws_result_t sample[WS_SAMPLES];
  for (int i = 0; i < WS_SAMPLES; i++) {
    const ws_i64 at = ws_sampled(i, (ws_u32)(task.length / WS_SAMPLES));
    sample[i] = WS_POSITIONS ? at : row[at];
  }
  const ws_i64 *first = task.ends, *last = first + 2 * task.windows;
  ws_arrange(row, sample, 0, WS_SAMPLES, first + (*first < 0), last - (last[-1] >= WS_SAMPLES));
  for (; first < last; first++)
    *ends++ = *first < 0 ? 0 : *first >= WS_SAMPLES ? WS_KEY_ONES : WS_KEY_AT(sample[*first]);
}

// How many of the elements lie in each class or an earlier one. Ties can make windows meet.
static void ws_count(const ws_key_t* elements, ws_i64 size, const ws_key_t* ends, int windows,
                     ws_u32* counts) {
  for (int c = 0; c < 2 * windows; c++) counts[c] = 0;
  for (ws_i64 start = 0; start < size; start += 1024)
    for (int w = 0; w < windows; w++) {
      const int length = (int)(size - start < 1024 ? size - start : 1024);
      ws_u32 below = 0, up_to = 0;
      for (int i = 0; i < length; i++) {
        below += WS_KEY_OF(elements[start + i]) < ends[2 * w];
        up_to += WS_KEY_OF(elements[start + i]) <= ends[2 * w + 1];
      }
      counts[2 * w] += below, counts[2 * w + 1] += up_to;
    }
  for (int c = 1; c < 2 * windows; c++)
    if (counts[c] < counts[c - 1]) counts[c] = counts[c - 1];
}

// How many elements of a row's first spans lie in classes before `c`.
static ws_i64 ws_before(const ws_u32* counts, const ws_task_t& task, ws_i64 spans, ws_i64 c) {
  if (c > 2 * task.windows) return spans < task.spans ? spans * task.span : task.length;
  ws_i64 sum = 0;
  for (ws_i64 span = 0; c && span < spans; span++) sum += counts[span * 2 * task.windows + c - 1];
  return sum;
}

static void ws_work(ws_i64 number, ws_i64 part, WS_PARAMETERS) {
  const ws_key_t* row = WS_ROW(number);
  ws_result_t* line = (ws_result_t*)(results + task.results_at) + number * task.length;
  const int windows = (int)task.windows;
  ws_key_t* ends = (ws_key_t*)scratch + number * 2 * windows;
  ws_u32* counts = (ws_u32*)(scratch + task.counts_at) + number * task.spans * 2 * windows;
  const ws_i64 *first = task.ranks, *last = first + task.count;
  ws_i64 start = part * task.span,
         end = start + task.span < task.length ? start + task.span : task.length;
  ws_result_t* next[2 * WS_MOST_WINDOWS + 1];
  switch (task.step) {
    case WS_IN_BLOCK:
      for (ws_i64 i = 0; i < task.length; i++) line[i] = WS_POSITIONS ? i : row[i];
      return ws_arrange(row, line, 0, task.length, first, last);
    case WS_SAMPLE: return ws_find_ends(row, task, ends);
    case WS_COUNT:
      return ws_count(row + start, end - start, ends, windows, counts + part * 2 * windows);
    case WS_MOVE:
      for (int c = 0; c <= 2 * windows; c++)
        next[c] = line + ws_before(counts, task, task.spans, c) +
                  ws_before(counts, task, part, c + 1) - ws_before(counts, task, part, c);
      if (windows == 1) return ws_distribute(row, start, end, ends, 1, next);
      return ws_distribute(row, start, end, ends, windows, next);
    default:
      start = ws_before(counts, task, task.spans, part);
      end = ws_before(counts, task, task.spans, part + 1);
      while (first < last && *first < start) first++;
      while (first < last && last[-1] >= end) last--;
      return ws_arrange(row, line, start, end, first, last);
  }
}

// A block takes `room` whole rows, or one part of a row.
static void ws_partition(ws_i64 block, ws_i64 last, WS_PARAMETERS) {
  const ws_i64 parts = task.step == WS_PASS                            ? 2 * task.windows + 1
                       : task.step == WS_COUNT || task.step == WS_MOVE ? task.spans
                                                                       : 1;
  for (ws_i64 i = block * task.room; i < last * task.room && i < task.rows * parts; i++)
    ws_work(i / parts, i % parts, values, pivots, scratch, results, task);
}

WS_CPU_KERNEL(ws_partition)
