// Turning the positions in index arrays into places in a table. src/ops/index/gather.h explains the
// words.
//
// The planner defines, besides a walk:
//   WS_STEP, WS_BOUNDS                one of each list below
//   WS_LOOKUP_COUNT, WS_LOOKUPS(X)    X(n) for each operand n that holds positions
//   WS_WORD                           the type in which elements move
//   WS_THREADS, WS_BATCH              on a GPU, a thread moves that many words

#define WS_GATHER 0
#define WS_SCATTER 1
#define WS_CHECK 2
#define WS_CLAIM 3
#define WS_SCATTER_CLAIMED 4

enum { WS_RAISE, WS_WRAP, WS_CLIP };
enum { WS_TABLE, WS_LIST, WS_FIRST_LOOKUP };

typedef struct {
  ws_i64 extent, stride, axis;
} ws_lookup_t;

// src/ops/index/gather_launch.c writes this.
typedef struct {
  ws_i64 size, share;  // positions of the loop: in all, and for a block
  ws_u64 scrambler, claim_bits;
  ws_lookup_t lookups[WS_LOOKUP_COUNT];
} ws_job_t;

#define WS_BUFFERS WS_LOOKUPS(WS_BUFFER_PARAMETER)
#define WS_WITH_BUFFERS(next)    \
  WS_LOOKUPS(WS_BUFFER_ARGUMENT) \
  next
#define WS_PARAMETERS                                                                      \
  WS_GLOBAL const char *source, WS_BUFFERS WS_GLOBAL char *target, WS_GLOBAL ws_i64 *flag, \
      WS_GLOBAL ws_u32 *claims, const ws_walk_t walk, const ws_job_t job

// Atomic operations, which return what was there.
#if defined(WS_CPU_KERNEL)
#define ws_fill_if_zero(word, value) __sync_val_compare_and_swap(word, 0, value)
#elif defined(__CUDACC_RTC__)
#define ws_fill_if_zero(word, value) atomicCAS(word, 0u, value)
#define ws_raise_to(word, value) atomicMax(word, value)
#else
#define ws_fill_if_zero(word, value) atomic_cmpxchg(word, 0u, value)
#define ws_raise_to(word, value) atomic_max(word, value)
#endif

// An entry's position in each lookup.
typedef struct {
  ws_i64 of[WS_LOOKUP_COUNT];
} ws_entry_t;

#define WS_READ_POSITION(n) \
  entry.of[n - WS_FIRST_LOOKUP] = (ws_i64)ws_get_##n(buffer##n + place.at[n]);

WS_FUNCTION ws_entry_t ws_read_entry(WS_BUFFERS ws_place_t place) {
  ws_entry_t entry;
  WS_LOOKUPS(WS_READ_POSITION)
  return entry;
}

WS_FUNCTION ws_i64 ws_resolve(ws_i64 position, ws_i64 extent) {
  if (WS_BOUNDS == WS_CLIP) return position < 0 ? 0 : position < extent ? position : extent - 1;
  if (WS_BOUNDS == WS_WRAP && (ws_u64)position >= (ws_u64)extent) position %= extent;
  return position < 0 ? position + extent : position;
}

WS_FUNCTION bool ws_is_within(ws_i64 position, ws_i64 extent) {
  return WS_BOUNDS != WS_RAISE || (ws_u64)ws_resolve(position, extent) < (ws_u64)extent;
}

WS_FUNCTION bool ws_is_valid(ws_entry_t entry, const ws_job_t* job) {
  bool is_valid = true;
  WS_UNROLL
  for (int i = 0; i < WS_LOOKUP_COUNT; i++)
    is_valid &= ws_is_within(entry.of[i], job->lookups[i].extent);
  return is_valid;
}

// How many bytes a valid entry moves the table by.
WS_FUNCTION ws_i64 ws_distance(ws_entry_t entry, const ws_job_t* job) {
  ws_i64 distance = 0;
  WS_UNROLL
  for (int i = 0; i < WS_LOOKUP_COUNT; i++)
    distance += ws_resolve(entry.of[i], job->lookups[i].extent) * job->lookups[i].stride;
  return distance;
}

// The first thread to find a bad position describes it.
WS_FUNCTION void ws_complain(WS_GLOBAL ws_i64* flag, ws_entry_t entry, const ws_job_t* job) {
  if (ws_fill_if_zero((WS_GLOBAL ws_u32*)flag, 1u)) return;
  WS_UNROLL
  for (int i = WS_LOOKUP_COUNT - 1; i >= 0; i--) {
    if (ws_is_within(entry.of[i], job->lookups[i].extent)) continue;
    flag[1] = entry.of[i];
    flag[2] = job->lookups[i].axis;
    flag[3] = job->lookups[i].extent;
  }
}

// A scatter writes nothing if an earlier launch has found a bad position.
WS_FUNCTION bool ws_is_called_off(WS_GLOBAL const ws_i64* flag) {
  return WS_BOUNDS == WS_RAISE && (WS_STEP == WS_SCATTER || WS_STEP == WS_SCATTER_CLAIMED) && *flag;
}

WS_FUNCTION WS_WORD ws_fetch(WS_GLOBAL const char* source, ws_place_t place, ws_i64 distance) {
  const ws_i64 at = WS_STEP == WS_GATHER ? place.at[WS_TABLE] + distance : place.at[WS_LIST];
  return *(WS_GLOBAL const WS_WORD*)(source + at);
}

WS_FUNCTION void ws_deliver(WS_GLOBAL char* target, ws_place_t place, ws_i64 distance,
                            WS_WORD word) {
  const ws_i64 at = WS_STEP == WS_GATHER ? place.at[WS_LIST] : place.at[WS_TABLE] + distance;
  *(WS_GLOBAL WS_WORD*)(target + at) = word;
}
