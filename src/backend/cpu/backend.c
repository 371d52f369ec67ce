// The CPU back end. Kernels are shared libraries, and a launch shares its blocks among the workers.
#include <stdio.h>
#include <string.h>

#include "backend/cpu/compiler.h"
#include "base/integer.h"
#include "base/library.h"
#include "base/system.h"
#include "base/trap.h"
#include "base/workers.h"
#include "cpu/abi.h"

// Limits are a recent GPU's, so that a launch that is accepted here is accepted there.
static ws_target_t cpu = {
    .has_float64 = true,
    .max_threads = 1024,
    .max_block = {1024, 1024, 64},
    .max_grid = {INT32_MAX, 65535, 65535},
    .max_shared = 227 << 10,
    .max_parameter_size = 1 << 20,
};
static ws_text_t compiler, features;

enum { COPY_PIECE = 1 << 20 };

static void probe_cpu(ws_probe_t* probe) {
  ws_text_t name = {0};
  ws_processor_describe(&name, &features);
  snprintf(cpu.name, sizeof cpu.name, "%s", ws_text_string(&name));
  ws_text_free(&name);
  cpu.total_memory = ws_physical_memory();
  cpu.compute_units = ws_workers_count();
  probe->targets = &cpu;
  if (ws_cpu_compiler_find(&compiler, &probe->log)) return;
  probe->problem = "there is no C++ compiler, so the CPU can hold arrays but not compute";
  probe->remedy = WS_CPU_COMPILER_REMEDY;
}

static void attributes(ws_target_t* target, ws_attribute_visitor_t visit, void* context) {
  visit(context, "THREADS", target->compute_units, NULL);
  visit(context, "MAX_THREADS_PER_BLOCK", target->max_threads, NULL);
  visit(context, "MAX_SHARED_MEMORY_PER_BLOCK", target->max_shared, NULL);
  if (features.size) visit(context, "FEATURES", 0, features.data);
  if (compiler.size) visit(context, "COMPILER", 0, compiler.data);
}

static ws_status_t open_target(ws_target_t* target, ws_text_t* identity) {
  ws_trap_install();
  ws_text_printf(identity, "cpu %s %s\n", target->name, ws_text_string(&features));
  return compiler.size ? ws_cpu_compiler_identify(compiler.data, identity) : WS_OK;
}

static ws_status_t allocate(ws_target_t* target, size_t size, ws_memory_t* out_memory) {
  (void)target;
  out_memory->handle = ws_pages_allocate(size);
  return out_memory->handle ? WS_OK : WS_FAIL_HOST_MEMORY();
}

static void free_memory(ws_target_t* target, ws_memory_t memory, size_t size) {
  (void)target;
  ws_pages_free(memory.handle, size);
}

typedef struct copy_t {
  char* to;
  const char* from;
  int64_t size;
} copy_t;

static void copy_pieces(void* context, int64_t first, int64_t last) {
  const copy_t* job = context;
  const int64_t start = first * COPY_PIECE;
  memcpy(job->to + start, job->from + start,
         (size_t)(WS_MIN(last * COPY_PIECE, job->size) - start));
}

static ws_status_t copy(ws_target_t* target, void* queue, ws_direction_t direction, ws_place_t to,
                        ws_place_t from, size_t size) {
  (void)target, (void)queue, (void)direction;
  copy_t job = {(char*)to.memory.handle + to.offset, (char*)from.memory.handle + from.offset,
                (int64_t)size};
  ws_workers_run(ws_divide_up(job.size, COPY_PIECE), copy_pieces, &job);
  return WS_OK;
}

static ws_status_t compile(ws_target_t* target, const ws_source_t* source, ws_image_t* image,
                           void** out_module) {
  (void)target;
  if (!compiler.size)
    return WS_FAIL(
        WS_ERROR_DEVICE_UNAVAILABLE,
        "the cpu device cannot compute: no C++ compiler was found. " WS_CPU_COMPILER_REMEDY);
  return ws_cpu_compile(compiler.data, source, image, out_module);
}

static ws_status_t load(ws_target_t* target, const ws_text_t* binary, void** out_module) {
  (void)target;
  return ws_library_load_bytes(binary->data, binary->size, (ws_library_t**)out_module);
}

static void unload(ws_target_t* target, void* module) {
  (void)target;
  ws_library_close(module);
}

static ws_status_t find_function(ws_target_t* target, void* module, const char* symbol,
                                 ws_function_t* out_function) {
  *out_function = (ws_function_t){.handle = ws_library_symbol(module, symbol),
                                  .max_threads = target->max_threads};
  return out_function->handle
             ? WS_OK
             : WS_FAIL(WS_ERROR_DRIVER, "the compiled program has no symbol %s", symbol);
}

typedef struct launch_t {
  ws_cpu_entry_t entry;
  ws_cpu_launch_t shared;
  atomic_bool has_trapped;
} launch_t;

static void run_blocks(void* context, int64_t first, int64_t last) {
  launch_t* job = context;
  if (!ws_trap_guard(job->entry, &job->shared, first, last)) job->has_trapped = true;
}

static ws_status_t launch(ws_target_t* target, void* queue, const ws_function_t* function,
                          const ws_geometry_t* geometry, ws_raw_arguments_t arguments) {
  (void)target, (void)queue;
  launch_t job = {.shared.ws_arguments = arguments.values};
  for (int axis = 0; axis < 3; axis++) {
    job.shared.ws_grid[axis] = (unsigned)geometry->grid[axis];
    job.shared.ws_block[axis] = (unsigned)geometry->block[axis];
  }
  memcpy(&job.entry, &function->handle, sizeof job.entry);
  ws_workers_run(geometry->grid[0] * geometry->grid[1] * geometry->grid[2], run_blocks, &job);
  if (!job.has_trapped) return WS_OK;
  return WS_FAIL(WS_ERROR_KERNEL_FAULT,
                 "a kernel on the cpu divided an integer by zero, or the smallest one by -1, and "
                 "did not finish; check the divisor first");
}

const ws_code_backend_t ws_cpu_code = {
    .compile = compile,
    .load = load,
    .unload = unload,
    .find_function = find_function,
};

const ws_backend_t ws_cpu_backend = {
    .kind = "cpu",
    .code = &ws_cpu_code,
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
    .copy = copy,
    .launch = launch,
};
