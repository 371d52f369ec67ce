#include "backend/cpu/children.h"

#include <stdlib.h>
#include <string.h>

#include "backend/cpu/run.h"

enum { OUT_OF_MEMORY = 2, INVALID_CONFIGURATION = 9 };  // CUDA's codes

// Where the name before `end` starts, as in "space::kernel<T, 2>". It is never before `start`.
static const char* find_callee(const char* start, const char* end) {
  int depth = 0;
  const char* callee = end;
  for (bool wants_word = true; end > start; end--) {
    const char last = end[-1];
    if (strchr(" \t\r\n", last)) continue;
    if (depth || (wants_word && last == '>')) {
      depth += (last == '>') - (last == '<');
    } else if (last == ':' && end - start > 1 && end[-2] == ':') {
      callee = --end - 1;
      wants_word = true;
    } else {
      const char* word = end;
      while (word > start && (ws_token_is_identifier((ws_token_t){word - 1, 1}) ||
                              (word[-1] >= '0' && word[-1] <= '9')))
        word--;
      if (!wants_word || word == end) break;
      callee = word;
      end = word + 1;
      wants_word = false;
    }
  }
  return callee;
}

static const char* find_token(const char* at, const char* text) {
  for (ws_token_t token; (token = ws_token_next(&at)).length;)
    if (ws_string_starts_with(token.start, text)) return token.start;
  return NULL;
}

void ws_cpu_rewrite_launches(const char* source, ws_text_t* text) {
  for (const char *open, *close;
       (open = find_token(source, "<<<")) && (close = find_token(open, ">>>"));
       source = close + strlen(">>>")) {
    const char *callee = find_callee(source, open), *shape = open + strlen("<<<");
    const ws_token_t name = ws_token_peek(callee);
    ws_text_printf(text, "%.*s ws_child(\"%.*s\", WS_CALLER_OF(%.*s), %.*s)",
                   (int)(callee - source), source, (int)name.length, name.start,
                   (int)(open - callee), callee, (int)(close - shape), shape);
  }
  ws_text_append(text, source);
}

struct ws_cpu_pending_t {
  ws_cpu_pending_t* next;
  ws_cpu_child_t child;
  char argument[];
};

static bool is_valid(const ws_cpu_child_t* child) {
  const unsigned *grid = child->ws_grid, *block = child->ws_block;
  for (int axis = 0; axis < 3; axis++)
    if (!grid[axis] || grid[axis] > (axis ? UINT16_MAX : INT32_MAX) || !block[axis] ||
        block[axis] > WS_CPU_MAX_THREADS)
      return false;
  return block[0] * block[1] * block[2] <= WS_CPU_MAX_THREADS &&
         child->ws_shared <= WS_CPU_MAX_SHARED;
}

int ws_cpu_spawn(ws_cpu_run_t* run, const ws_cpu_child_t* child) {
  if (!is_valid(child)) return INVALID_CONFIGURATION;
  ws_cpu_pending_t* pending = ws_malloc(sizeof *pending + child->ws_size);
  if (!pending) return OUT_OF_MEMORY;
  pending->child = *child;
  memcpy(pending->argument, child->ws_argument, child->ws_size);
  ws_cpu_job_t* job = ((ws_cpu_worker_t*)run)->job;
  ws_mutex_lock(&job->lock);
  pending->next = *job->launched;
  *job->launched = pending;
  ws_mutex_unlock(&job->lock);
  return 0;
}

// Puts a grid's launches before the waiting ones: in the order they were made, the tail ones last.
static void put_first(ws_cpu_pending_t* launched, ws_cpu_pending_t** waiting) {
  for (int takes_tails = 1; takes_tails >= 0; takes_tails--)
    for (ws_cpu_pending_t **link = &launched, *pending; (pending = *link);) {
      if (takes_tails && !pending->child.ws_is_tail) {
        link = &pending->next;
        continue;
      }
      *link = pending->next;
      pending->next = *waiting;
      *waiting = pending;
    }
}

static ws_status_t run_child(const ws_cpu_module_t* module, ws_cpu_pending_t* pending,
                             ws_cpu_pending_t** launched) {
  static const unsigned long long one_parameter[] = {2};
  ws_cpu_child_t* child = &pending->child;
  const ws_cpu_kernel_t kernel = {child->ws_entry, child->ws_name, one_parameter};
  const ws_cpu_function_t function = {child->ws_entry, &kernel, .module = module};
  ws_geometry_t geometry = {.shared = (int64_t)child->ws_shared};
  for (int axis = 0; axis < 3; axis++) {
    geometry.grid[axis] = child->ws_grid[axis];
    geometry.block[axis] = child->ws_block[axis];
  }
  void* values[] = {pending->argument, child->ws_block};
  return ws_cpu_run(&function, &geometry, (ws_raw_arguments_t){2, values, NULL}, NULL, launched);
}

ws_status_t ws_cpu_run_family(const ws_cpu_function_t* function, const ws_geometry_t* geometry,
                              ws_raw_arguments_t arguments) {
  ws_cpu_pending_t *launched = NULL, *waiting = NULL;
  ws_status_t status = ws_cpu_run(function, geometry, arguments, NULL, &launched);
  while (launched || waiting) {
    put_first(launched, &waiting);
    launched = NULL;
    ws_cpu_pending_t* pending = waiting;
    waiting = pending->next;
    if (!status) status = run_child(function->module, pending, &launched);
    free(pending);
  }
  return status;
}
