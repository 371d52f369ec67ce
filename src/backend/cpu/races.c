// Finding races on shared memory. Each place remembers its latest write, its latest atomic and two
// reads. Two accesses by different threads race if one writes, and no barrier or warp operation
// lies between them.
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "backend/cpu/run.h"

enum { LANES = WS_CPU_WARP_SIZE, WARPS = WS_CPU_MAX_THREADS / LANES, WORD = 4, MAX_COMPARED = 64 };

typedef struct access_t {
  uint64_t time;
  uint32_t code;  // from the library's base
  uint16_t thread;
  uint8_t how;
  bool is_guarded;  // its thread may have held a lock
} access_t;

typedef struct cell_t {
  access_t write, atomic, reads[2];
} cell_t;

typedef struct conflict_t {
  const ws_shared_array_t* array;
  int64_t block, offset, size;
  access_t earlier, later;
} conflict_t;

// Time only advances, so nothing is ever cleared: what an earlier block did is before its barrier.
struct ws_races_t {
  uint64_t now, barrier;
  int64_t block;
  cell_t* cells;
  int64_t capacity, bytes;
  bool is_fine;  // a cell is a byte, not a word
  // Threads may all write one value. A hook runs before its write, so that is judged later.
  conflict_t pending;
  char before[MAX_COMPARED];
  uint64_t exchanged[WS_CPU_MAX_THREADS];
  uint64_t warp_joined[WARPS], lanes_joined[WARPS][LANES][LANES];
};

static _Thread_local ws_races_t* own_races;

static void free_races(void) {
  if (own_races) free(own_races->cells);
  free(own_races);
  own_races = NULL;
}

void ws_races_begin(ws_cpu_worker_t* worker, int64_t bytes) {
  if (!own_races && (own_races = ws_calloc(1, sizeof *own_races))) ws_thread_at_exit(free_races);
  ws_races_t* races = own_races;
  if (races && races->capacity < bytes) {
    free(races->cells);
    races->cells = ws_calloc((size_t)bytes, sizeof *races->cells);
    races->capacity = races->cells ? bytes : 0;
  }
  if (!races || races->capacity < bytes) ws_cpu_give_up(worker, WS_FAIL_HOST_MEMORY());
  races->bytes = bytes;
  races->block = -1;
  races->is_fine = false;
  races->pending.array = NULL;
  worker->races = races;
}

static const char* verb(const access_t* access, bool is_past) {
  if (access->how == WS_CPU_READ) return is_past ? "read" : "reads";
  if (access->how == WS_CPU_WRITE) return is_past ? "wrote" : "writes";
  return is_past ? "atomically changed" : "atomically changes";
}

static _Noreturn void report(ws_cpu_worker_t* worker, const conflict_t* conflict) {
  ws_text_t details = {0};
  ws_text_printf(&details, "it %s offset %" PRId64 " of %s, which ", verb(&conflict->later, false),
                 conflict->offset, ws_text_string(&conflict->array->label));
  ws_cpu_name_thread(worker, conflict->earlier.thread, &details);
  const ws_cpu_site_t other = ws_cpu_check_site(worker, conflict->earlier.code);
  ws_text_printf(&details, " %s at %s:%d, with no barrier between the two",
                 verb(&conflict->earlier, true), other.ws_file, other.ws_line);
  worker->run.ws_block_number = conflict->block;
  ws_cpu_fault(worker, conflict->later.thread, "race on shared memory",
               ws_cpu_check_site(worker, conflict->later.code), &details);
}

static const char* address_of(const ws_cpu_worker_t* worker, const conflict_t* conflict) {
  return worker->run.ws_shared + conflict->array->place + conflict->offset;
}

static void judge_pending(ws_cpu_worker_t* worker) {
  conflict_t* pending = &worker->races->pending;
  if (pending->array &&
      memcmp(address_of(worker, pending), worker->races->before, (size_t)pending->size) != 0)
    report(worker, pending);
  pending->array = NULL;
}

void ws_races_join_block(ws_cpu_worker_t* worker) {
  judge_pending(worker);
  worker->races->barrier = ++worker->races->now;
}

static void follow_block(ws_cpu_worker_t* worker) {
  if (worker->races->block == worker->run.ws_block_number) return;
  ws_races_join_block(worker);
  worker->races->block = worker->run.ws_block_number;
}

void ws_races_join_lanes(ws_races_t* races, unsigned warp, unsigned lanes, bool is_whole) {
  races->now++;
  if (is_whole) {
    races->warp_joined[warp] = races->now;
    return;
  }
  uint64_t known[LANES] = {0}, (*joined)[LANES] = races->lanes_joined[warp];
  for (unsigned rest = lanes; rest; rest &= rest - 1)
    for (int lane = 0; lane < LANES; lane++)
      known[lane] =
          lanes >> lane & 1 ? races->now : WS_MAX(known[lane], joined[__builtin_ctz(rest)][lane]);
  for (unsigned rest = lanes; rest; rest &= rest - 1)
    memcpy(joined[__builtin_ctz(rest)], known, sizeof known);
}

void ws_races_note_exchange(ws_cpu_worker_t* worker, unsigned thread) {
  follow_block(worker);
  worker->races->exchanged[thread] = worker->races->now;
}

static inline bool is_ordered(const ws_races_t* races, const access_t* earlier, unsigned thread) {
  if (earlier->time < races->barrier || earlier->thread == thread) return true;
  const unsigned warp = thread / LANES;
  return earlier->thread / LANES == warp &&
         (earlier->time < races->warp_joined[warp] ||
          earlier->time < races->lanes_joined[warp][thread % LANES][earlier->thread % LANES]);
}

// At least one of the two writes. A loop around atomicCAS starts with a plain read.
static inline bool conflicts(const ws_races_t* races, const access_t* earlier,
                             const access_t* later) {
  if (is_ordered(races, earlier, later->thread)) return false;
  const int low = WS_MIN(earlier->how, later->how), high = WS_MAX(earlier->how, later->how);
  return low < WS_CPU_ATOMIC && !(low == WS_CPU_READ && high == WS_CPU_EXCHANGE) &&
         !(earlier->is_guarded && later->is_guarded);
}

// The first read stays until it is ordered. The second is that of another warp, if there is one.
static inline void note_read(const ws_races_t* races, cell_t* cell, const access_t* read) {
  const bool is_first = is_ordered(races, &cell->reads[0], read->thread);
  if (is_first || cell->reads[1].time < races->barrier ||
      cell->reads[1].thread / LANES == cell->reads[0].thread / LANES)
    cell->reads[!is_first] = *read;
}

static bool find_conflict(const ws_races_t* races, const cell_t* cell, const access_t* access,
                          access_t* out_earlier) {
  const access_t* const earlier[] = {&cell->write, &cell->atomic, &cell->reads[0], &cell->reads[1]};
  for (int i = 0; i < (access->how == WS_CPU_READ ? 2 : 4); i++) {
    if (!conflicts(races, earlier[i], access)) continue;
    *out_earlier = *earlier[i];
    return true;
  }
  return false;
}

static void refine(ws_races_t* races) {
  for (int64_t at = races->bytes; at--;) races->cells[at] = races->cells[at / WORD];
  races->is_fine = true;
}

void ws_races_access(ws_cpu_worker_t* worker, const ws_shared_array_t* array, int64_t offset,
                     int64_t size, unsigned thread, int how, const void* code) {
  ws_races_t* races = worker->races;
  follow_block(worker);
  if (how != WS_CPU_READ) judge_pending(worker);
  if ((offset | size) % WORD && !races->is_fine) refine(races);
  const int shift = races->is_fine ? 0 : 2;
  const access_t access = {
      races->now, (uint32_t)((uintptr_t)code - worker->job->function->module->base),
      (uint16_t)thread, (uint8_t)how, races->exchanged[thread] >= races->barrier};
  const int64_t first = (array->cells + offset) >> shift;
  for (int64_t i = first; i < first + (size >> shift); i++) {
    cell_t* cell = &races->cells[i];
    access_t earlier;
    if (find_conflict(races, cell, &access, &earlier)) {
      const conflict_t conflict = {array, races->block, offset, size, earlier, access};
      if (how != WS_CPU_WRITE || earlier.how != WS_CPU_WRITE || size > MAX_COMPARED) {
        judge_pending(worker);
        report(worker, &conflict);
      }
      races->pending = conflict;
      memcpy(races->before, address_of(worker, &conflict), (size_t)size);
    }
    if (how == WS_CPU_READ)
      note_read(races, cell, &access);
    else
      *(how == WS_CPU_WRITE ? &cell->write : &cell->atomic) = access;
  }
}
