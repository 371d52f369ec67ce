// Running the threads of a block that wait for one another.
//
// The first thread to wait keeps the worker's stack, and each later one gets a fiber. A warp's
// lanes run in order until each waits or ends. Then those that wait for lanes are released, and
// once none does, the next warp runs. After the last warp, the barrier opens.
#include <stdlib.h>
#include <string.h>

#include "backend/cpu/run.h"
#include "base/os/fiber.h"
#include "base/os/space.h"

enum {
  LANES = WS_CPU_WARP_SIZE,
  // More than a GPU gives a thread. The odd end spreads the stacks' tops over the cache.
  STACK = (576 << 10) + 5 * 64,
  // After this many releases in a row a warp may be spinning, and the others get a turn.
  PATIENCE = 1024,
  GUARD = 1 << 20,  // below the stacks, where endless recursion ends
  NOBODY = WS_CPU_MAX_THREADS,
};
#define ALL_STACKS (GUARD + (size_t)STACK * WS_CPU_MAX_THREADS)

// Each unsigned is a set of lanes.
typedef struct warp_t {
  unsigned present, alive, started, ready, waiting, at_barrier;
  unsigned long long values[LANES];
} warp_t;

typedef struct wait_t {
  int whom;
  unsigned mask;
  unsigned long long value;
  ws_cpu_site_t site;
  ws_cpu_meeting_t meeting;
} wait_t;

typedef struct ws_cpu_block_t {
  ws_cpu_worker_t* worker;
  bool is_active;
  unsigned warp_count, warp, releases, current;
  unsigned owner;  // the thread on the worker's stack, or NOBODY
  int votes;
  ws_cpu_meeting_t meeting;
  char* stacks;
  size_t committed;  // the bytes of those that may be used
  warp_t warps[WS_CPU_MAX_THREADS / LANES];
  ws_fiber_t fibers[WS_CPU_MAX_THREADS + 1];
  wait_t waits[WS_CPU_MAX_THREADS];
} block_t;

static _Thread_local block_t* own_block;

static void free_block(void) {
  if (own_block) ws_space_release(own_block->stacks, ALL_STACKS);
  free(own_block);
  own_block = NULL;
}

static block_t* get_block(ws_cpu_worker_t* worker) {
  if (!own_block && (own_block = ws_calloc(1, sizeof *own_block))) ws_thread_at_exit(free_block);
  if (own_block && !own_block->stacks && (own_block->stacks = ws_space_reserve(ALL_STACKS)))
    ws_space_forbid(own_block->stacks, GUARD);
  if (!own_block || !own_block->stacks) ws_cpu_give_up(worker, WS_FAIL_HOST_MEMORY());
  own_block->worker = worker;
  return worker->block = own_block;
}

static unsigned lowest(unsigned lanes) { return (unsigned)__builtin_ctz(lanes); }

static unsigned lanes_below(int64_t count) {
  return count <= 0 ? 0 : count >= LANES ? ~0u : (1u << count) - 1;
}

static void find_present(block_t* block) {
  const ws_cpu_run_t* run = &block->worker->run;
  const unsigned *size = run->ws_launch.ws_block, *grid = run->ws_launch.ws_grid;
  const unsigned threads = size[0] * size[1] * size[2];
  unsigned extent[3];
  int64_t rest = run->ws_block_number;
  for (int axis = 0; axis < 3; rest /= grid[axis++])
    extent[axis] = rest % grid[axis] + 1 == grid[axis] ? run->ws_tail[axis] : size[axis];
  block->warp_count = (threads + LANES - 1) / LANES;
  for (unsigned i = 0; i < block->warp_count; i++)
    block->warps[i].present = lanes_below((int64_t)threads - (int64_t)i * LANES);
  for (unsigned i = 0; extent[0] * extent[1] * extent[2] < threads && i < threads; i++)
    if (i % size[0] >= extent[0] || i / size[0] % size[1] >= extent[1] ||
        i / size[0] / size[1] >= extent[2])
      block->warps[i / LANES].present &= ~(1u << i % LANES);
}

static void commit_stacks(block_t* block) {
  const size_t size = (size_t)block->warp_count * LANES * STACK;
  if (size <= block->committed) return;
  if (!ws_space_commit(block->stacks + GUARD, size))
    ws_cpu_give_up(block->worker, WS_FAIL_HOST_MEMORY());
  block->committed = size;
}

// The threads before the owner have ended.
static block_t* activate(ws_cpu_worker_t* worker, unsigned owner) {
  block_t* block = get_block(worker);
  find_present(block);
  commit_stacks(block);
  const int64_t first = owner == NOBODY ? 0 : owner;
  for (unsigned i = 0; i < block->warp_count; i++) {
    warp_t* warp = &block->warps[i];
    warp->alive = warp->present & ~lanes_below(first - (int64_t)i * LANES);
    warp->started = owner / LANES == i ? 1u << owner % LANES : 0;
    warp->ready = warp->alive & ~warp->started;
    warp->waiting = warp->at_barrier = 0;
  }
  block->is_active = true;
  block->owner = block->current = owner;
  block->warp = (unsigned)first / LANES;
  block->releases = 0;
  block->votes = 0;
  return block;
}

static bool is_same_site(ws_cpu_site_t a, ws_cpu_site_t b) {
  return a.ws_line == b.ws_line && (a.ws_file == b.ws_file || strcmp(a.ws_file, b.ws_file) == 0);
}

static void explain_absence(const block_t* block, unsigned thread, ws_text_t* details) {
  const ws_cpu_site_t site = block->waits[thread].site;
  ws_cpu_name_thread(block->worker, thread, details);
  if (block->warps[thread / LANES].alive >> thread % LANES & 1)
    ws_text_printf(details, " waits at %s:%d instead", site.ws_file, site.ws_line);
  else
    ws_text_append(details, " ended without reaching it");
}

static void check_barrier(const block_t* block) {
  unsigned first = NOBODY, absent = NOBODY, count = 0, total = 0;
  for (unsigned i = 0; i < block->warp_count; i++)
    for (unsigned rest = block->warps[i].present; rest; rest &= rest - 1, total++) {
      const unsigned thread = i * LANES + lowest(rest);
      const bool is_waiting = block->warps[i].at_barrier >> thread % LANES & 1;
      if (is_waiting && first == NOBODY) first = thread;
      if (is_waiting && is_same_site(block->waits[thread].site, block->waits[first].site))
        count++;
      else if (absent == NOBODY)
        absent = thread;
    }
  if (count == total) return;
  ws_text_t details = {0};
  ws_text_printf(&details, "only %u of the block's %u threads reach it; ", count, total);
  explain_absence(block, absent, &details);
  ws_cpu_fault(block->worker, first, "divergent barrier", block->waits[first].site, &details);
}

// False if every thread has ended. As on a GPU, those that have ended count as having come.
WS_ON_FIBER static bool open_barrier(block_t* block) {
  unsigned lanes = 0;
  for (unsigned i = 0; i < block->warp_count; i++) lanes |= block->warps[i].at_barrier;
  if (!lanes) return false;
  if (block->worker->races) ws_races_join_block(block->worker);
  if (block->worker->job->checker) check_barrier(block);
  for (warp_t* warp = block->warps; warp < block->warps + block->warp_count; warp++) {
    warp->ready = warp->at_barrier;
    warp->at_barrier = 0;
  }
  block->meeting.ws_votes = block->votes;
  block->votes = 0;
  return true;
}

// The waiting lanes that wait for the same as `lane` does.
WS_ON_FIBER static unsigned group_of(const wait_t* waits, unsigned waiting, unsigned lane) {
  const wait_t* own = &waits[lane];
  unsigned group = 0;
  for (unsigned rest = waiting; rest; rest &= rest - 1) {
    const wait_t* other = &waits[lowest(rest)];
    if (other->whom == own->whom && other->mask == own->mask &&
        (own->whom == WS_CPU_WAIT_LANES || other->site.ws_line == own->site.ws_line))
      group |= rest & -rest;
  }
  return group;
}

// Lanes whose mask is complete go first. Then those that need nobody, the furthest back first,
// since they may be on their way to the others.
WS_ON_FIBER static unsigned choose_group(block_t* block, const warp_t* warp, const wait_t* waits) {
  unsigned loose = 0;
  for (unsigned rest = warp->waiting, group; rest; rest &= ~group) {
    const wait_t* wait = &waits[lowest(rest)];
    group = group_of(waits, rest, lowest(rest));
    if (wait->whom == WS_CPU_WAIT_LANES) {
      if (!(wait->mask & warp->alive & ~group)) return group;
    } else if (!loose || (wait->site.ws_line < waits[lowest(loose)].site.ws_line) ==
                             (block->releases < PATIENCE - 1)) {
      loose = group;
    }
  }
  if (loose) return loose;
  const unsigned lane = lowest(warp->waiting), group = group_of(waits, warp->waiting, lane);
  if (!block->worker->job->checker) return group;
  ws_text_t details = {0};
  ws_text_printf(&details, "its mask is 0x%08x, but only the lanes 0x%08x reach it; ",
                 waits[lane].mask, group);
  explain_absence(block, block->warp * LANES + lowest(waits[lane].mask & warp->alive & ~group),
                  &details);
  ws_cpu_fault(block->worker, block->warp * LANES + lane, "divergent warp operation",
               waits[lane].site, &details);
}

// No lane is ready, so each has read what it needs of the warp's earlier values.
WS_ON_FIBER static void release_lanes(block_t* block, warp_t* warp) {
  wait_t* waits = &block->waits[(size_t)block->warp * LANES];
  const unsigned group = choose_group(block, warp, waits);
  for (unsigned rest = group; rest; rest &= rest - 1) {
    wait_t* wait = &waits[lowest(rest)];
    warp->values[lowest(rest)] = wait->value;
    wait->meeting.ws_values = warp->values;
    wait->meeting.ws_lanes = group;
  }
  const int whom = waits[lowest(group)].whom;
  if (block->worker->races && whom != WS_CPU_WAIT_CONVERGED)
    ws_races_join_lanes(block->worker->races, block->warp, group,
                        group == warp->alive || whom == WS_CPU_WAIT_STEP);
  warp->waiting &= ~group;
  warp->ready = group;
}

// Moves to a warp with a ready lane. False if every thread has ended.
WS_ON_FIBER static bool find_work(block_t* block) {
  for (unsigned idle = 0;;) {
    warp_t* warp = &block->warps[block->warp];
    if (warp->ready) return true;
    if (warp->waiting && block->releases < PATIENCE) {
      release_lanes(block, warp);
      block->releases++;
      return true;
    }
    idle = warp->waiting ? 0 : idle + 1;
    block->releases = 0;
    if (++block->warp == block->warp_count) block->warp = 0;
    if (idle < block->warp_count) continue;
    block->warp = idle = 0;
    if (!open_barrier(block)) return false;
  }
}

static void start_thread(void);

// Returns when the current thread may go on. Once all have ended, the owner does.
WS_ON_FIBER static inline void yield(block_t* block) {
  const unsigned from = block->current;
  unsigned to = block->owner;
  if (block->warps[block->warp].ready || find_work(block)) {
    warp_t* warp = &block->warps[block->warp];
    const unsigned bit = warp->ready & -warp->ready;
    to = block->warp * LANES + lowest(bit);
    if (!(warp->started & bit))
      ws_fiber_prepare(&block->fibers[to], block->stacks + GUARD + (size_t)to * STACK, STACK,
                       start_thread);
    warp->started |= bit;
    warp->ready &= ~bit;
  }
  block->current = to;
  if (to != from) ws_fiber_switch(&block->fibers[from], &block->fibers[to]);
}

WS_ON_FIBER static void end_thread(block_t* block) {
  if (block->current != NOBODY)
    block->warps[block->current / LANES].alive &= ~(1u << block->current % LANES);
  yield(block);
}

WS_ON_FIBER static void start_thread(void) {
  block_t* block = own_block;
  const ws_cpu_run_t* run = &block->worker->run;
  const unsigned *size = run->ws_launch.ws_block, row = block->current / size[0];
  run->ws_run_thread(run->ws_call, block->current % size[0], row % size[1], row / size[1]);
  end_thread(block);
}

WS_ON_FIBER const ws_cpu_meeting_t* ws_cpu_wait(ws_cpu_run_t* run, unsigned thread, int whom,
                                                unsigned mask, unsigned long long value,
                                                ws_cpu_site_t site) {
  ws_cpu_worker_t* worker = (ws_cpu_worker_t*)run;
  block_t* block =
      worker->block && worker->block->is_active ? worker->block : activate(worker, thread);
  warp_t* warp = &block->warps[thread / LANES];
  wait_t* wait = &block->waits[thread];
  wait->site = site;
  if (whom == WS_CPU_WAIT_BLOCK) {
    warp->at_barrier |= 1u << thread % LANES;
    block->votes += value != 0;
    yield(block);
    return &block->meeting;
  }
  wait->whom = whom;
  wait->mask = mask;
  wait->value = value;
  warp->waiting |= 1u << thread % LANES;
  yield(block);
  return &wait->meeting;
}

WS_ON_FIBER void ws_cpu_finish(ws_cpu_run_t* run) {
  ws_cpu_worker_t* worker = (ws_cpu_worker_t*)run;
  block_t* block =
      worker->block && worker->block->is_active ? worker->block : activate(worker, NOBODY);
  end_thread(block);
  block->is_active = false;
}
