// Work that waits on the host until its latches are open.
#include <warpsmith/compat.h>

#include "base/hooks.h"
#include "base/integer.h"
#include "base/memory.h"
#include "base/os/system.h"
#include "base/os/thread.h"

struct ws_latch_t {
  ws_refcount_t references;
  atomic_bool is_open;
};

typedef struct held_t {
  struct held_t* next;
  void (*run)(void* context);
  void* context;
  ws_latch_t* done;
  size_t count;
  ws_latch_t* waits[];  // those that were closed when last seen
} held_t;

static struct {
  ws_mutex_t lock;
  held_t *first, **end;
  bool is_running;  // one thread at a time runs work, which may itself add some
  atomic_size_t count;
} backlog = {.lock = WS_MUTEX_INIT, .end = &backlog.first};

ws_status_t ws_latch_create(ws_latch_t** out_latch) {
  WS_REQUIRE(out_latch);
  if (!(*out_latch = ws_malloc(sizeof **out_latch))) return WS_FAIL_HOST_MEMORY();
  **out_latch = (ws_latch_t){.references = 1};
  return WS_OK;
}

void ws_latch_release(ws_latch_t* latch) {
  if (latch && ws_refcount_release(&latch->references)) free(latch);
}

bool ws_latch_is_open(const ws_latch_t* latch) { return latch->is_open; }
size_t ws_latch_backlog(void) { return backlog.count; }

static held_t* take_ready(void) {
  for (held_t **link = &backlog.first, *held; (held = *link); link = &held->next) {
    while (held->count && held->waits[held->count - 1]->is_open)
      ws_latch_release(held->waits[--held->count]);
    if (held->count) continue;
    if (!(*link = held->next)) backlog.end = link;
    return held;
  }
  return NULL;
}

static void run_ready(void) {
  ws_mutex_lock(&backlog.lock);
  for (held_t* held; !backlog.is_running && (held = take_ready()); free(held)) {
    backlog.is_running = true;
    ws_mutex_unlock(&backlog.lock);
    held->run(held->context);
    held->done->is_open = true;
    backlog.count--;
    ws_latch_release(held->done);
    ws_mutex_lock(&backlog.lock);
    backlog.is_running = false;
  }
  ws_mutex_unlock(&backlog.lock);
}

void ws_latch_open(ws_latch_t* latch) {
  latch->is_open = true;
  run_ready();
}

ws_status_t ws_latch_open_after(ws_latch_t* latch, size_t count, ws_latch_t* const* waits,
                                void (*run)(void* context), void* context) {
  WS_REQUIRE(latch && run && (waits || !count));
  held_t* held = ws_malloc(sizeof *held + count * sizeof(void*));
  if (!held) return WS_FAIL_HOST_MEMORY();
  *held = (held_t){NULL, run, context, latch, count};
  ws_refcount_retain(&latch->references);
  for (size_t i = 0; i < count; i++) ws_refcount_retain(&(held->waits[i] = waits[i])->references);
  ws_mutex_lock(&backlog.lock);
  *backlog.end = held;
  backlog.end = &held->next;
  backlog.count++;
  ws_mutex_unlock(&backlog.lock);
  run_ready();
  return WS_OK;
}

ws_status_t ws_latch_wait(const ws_latch_t* latch) {
  WS_REQUIRE(latch);
  ws_status_t status = WS_OK;
  double deadline = 0;
  ws_blocking_begin();
  while (!latch->is_open && !(status = ws_check_interrupt(&deadline))) ws_sleep(1e-4);
  ws_blocking_end();
  return status;
}
