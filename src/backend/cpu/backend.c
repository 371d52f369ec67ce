// The CPU back end. Kernels are shared libraries, and a launch shares its blocks among the workers.
#include <stdio.h>
#include <string.h>

#include "backend/blas.h"
#include "backend/cpu/compiler.h"
#include "backend/cpu/run.h"
#include "base/integer.h"
#include "base/os/padded.h"
#include "base/os/space.h"
#include "base/os/system.h"
#include "base/workers.h"

// Limits are a recent GPU's, so that a launch that is accepted here is accepted there.
static ws_target_t cpu = {
    .has_float64 = true,
    .max_threads = WS_CPU_MAX_THREADS,
    .max_block = {1024, 1024, 64},
    .max_grid = {INT32_MAX, 65535, 65535},
    .max_shared = WS_CPU_MAX_SHARED,
    .max_parameter_size = 1 << 20,
};
static ws_text_t features;

enum { COPY_PIECE = 1 << 20, LEAST_PADDING = 64 << 20 };

static void probe_cpu(ws_probe_t* probe) {
  ws_text_t name = {0};
  ws_processor_describe(&name, &features);
  snprintf(cpu.name, sizeof cpu.name, "%s", ws_text_string(&name));
  ws_text_free(&name);
  cpu.total_memory = ws_physical_memory();
  cpu.compute_units = ws_workers_count();
  probe->targets = &cpu;
  if (ws_cpu_compiler_find(&ws_cpu_compiler.path, &probe->log)) return;
  probe->problem = "there is no C++ compiler, so the CPU can hold arrays but not compute";
  probe->remedy = WS_CPU_COMPILER_REMEDY;
}

static void attributes(ws_target_t* target, ws_attribute_visitor_t visit, void* context) {
  visit(context, "THREADS", target->compute_units, NULL);
  visit(context, "MAX_THREADS_PER_BLOCK", target->max_threads, NULL);
  visit(context, "MAX_SHARED_MEMORY_PER_BLOCK", target->max_shared, NULL);
  if (features.size) visit(context, "FEATURES", 0, features.data);
  if (ws_cpu_compiler.path.size) visit(context, "COMPILER", 0, ws_cpu_compiler.path.data);
}

static ws_status_t open_target(ws_target_t* target, ws_text_t* identity) {
  ws_text_printf(identity, "cpu %s %s\n", target->name, ws_text_string(&features));
  target->lacks_compiler = !ws_cpu_compiler.path.size;
  return ws_cpu_compiler.path.size ? ws_cpu_compiler_identify(&ws_cpu_compiler, identity) : WS_OK;
}

// In check mode, this much address space on each side keeps an overrun out of other allocations.
static size_t padding(size_t size) { return (size_t)ws_round_up((int64_t)size + 1, LEAST_PADDING); }

static void* allocate_apart(size_t size) {
  char* space = ws_space_reserve(size + 2 * padding(size));
  if (space && ws_space_commit(space + padding(size), size + WS_OVERRUN_BYTES))
    return space + padding(size);
  ws_space_release(space, size + 2 * padding(size));
  return NULL;
}

static ws_status_t allocate(ws_target_t* target, size_t size, ws_memory_t* out_memory) {
  (void)target;
  out_memory->handle = ws_is_check_mode() ? allocate_apart(size) : ws_padded_allocate(size);
  return out_memory->handle ? WS_OK : WS_FAIL_HOST_MEMORY();
}

static void free_memory(ws_target_t* target, ws_memory_t memory, size_t size) {
  (void)target;
  if (ws_is_check_mode())
    ws_space_release((char*)memory.handle - padding(size), size + 2 * padding(size));
  else
    ws_padded_free(memory.handle, size);
}

typedef struct copy_t {
  char* to;
  const char* from;  // NULL to write zeros
  int64_t size;
} copy_t;

static void copy_pieces(void* context, int64_t first, int64_t last) {
  const copy_t* job = context;
  const int64_t start = first * COPY_PIECE;
  const size_t size = (size_t)(WS_MIN(last * COPY_PIECE, job->size) - start);
  if (job->from)
    memcpy(job->to + start, job->from + start, size);
  else
    memset(job->to + start, 0, size);
}

static ws_status_t zero(ws_target_t* target, void* queue, ws_place_t to, size_t size) {
  (void)target, (void)queue;
  copy_t job = {(char*)to.memory.handle + to.offset, NULL, (int64_t)size};
  ws_workers_run(ws_divide_up(job.size, COPY_PIECE), copy_pieces, &job);
  return WS_OK;
}

static ws_status_t copy(ws_target_t* target, void* queue, ws_direction_t direction, ws_place_t to,
                        ws_place_t from, size_t size) {
  (void)target, (void)queue, (void)direction;
  copy_t job = {(char*)to.memory.handle + to.offset, (char*)from.memory.handle + from.offset,
                (int64_t)size};
  ws_workers_run(ws_divide_up(job.size, COPY_PIECE), copy_pieces, &job);
  return WS_OK;
}

const ws_backend_t ws_cpu_backend = {
    .kind = "cpu",
    .code = &ws_cpu_code,
    .blas = &ws_cblas,
    .language = WS_LANGUAGE_CUDA,
    .prelude =
        (const char* const[]){"cpu/abi.h", "cpu/entry.h", "cpu/libm.h", "prelude/cpu.h", NULL},
    .has_addresses = true,
    .is_host = true,
    .probe = probe_cpu,
    .attributes = attributes,
    .open = open_target,
    .allocate = allocate,
    .free = free_memory,
    .zero = zero,
    .copy = copy,
    .launch = ws_cpu_launch,
};
