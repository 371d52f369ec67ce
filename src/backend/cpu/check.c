// Check mode: judging each address that an instrumented kernel asks about.
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "backend/cpu/run.h"
#include "base/embedded.h"
#include "base/integer.h"
#include "base/lines.h"
#include "base/os/system.h"

// An index of 32 bits reaches this far from its array.
#define NEAR (INT64_C(1) << 36)
enum { NEAR_NULL = 1 << 24 };

struct ws_cpu_checker_t {
  ws_check_t* check;
  // What the program itself holds.
  size_t array_count, variable_count;
  ws_shared_array_t* arrays;
  int64_t shared_bytes;
  ws_region_t* variables;
  ws_cpu_range_t constants[2];
  ws_mutex_t lock;
  ws_strings_t files;  // holds the names in sites
};

bool ws_is_check_mode(void) {
  static atomic_int mode;
  if (!mode) {
    const char* text = ws_environment("WARPSMITH_CHECK");
    mode = text && strcmp(text, "0") != 0 ? 1 : -1;
  }
  return mode > 0;
}

static bool is_ours(const char* path) {
  for (const ws_embedded_file_t* file = ws_embedded_files; file->path; file++)
    if (strcmp(file->path, path) == 0) return true;
  return strstr(path, WS_CPU_HEADER_PREFIX) != NULL;
}

ws_cpu_site_t ws_cpu_check_site(const ws_cpu_worker_t* worker, uint64_t code) {
  ws_cpu_checker_t* checker = worker->job->checker;
  ws_text_t file = {0};
  ws_cpu_site_t site = {"an unknown file", ws_lines_find(&worker->job->function->module->file,
                                                         code - 1, is_ours, &file)};
  ws_mutex_lock(&checker->lock);
  ws_strings_add_text(&checker->files, &file);
  if (site.ws_line && !checker->files.failed)
    site.ws_file = checker->files.items[checker->files.count - 1];
  ws_mutex_unlock(&checker->lock);
  return site;
}

void ws_cpu_check_note(ws_cpu_checker_t* checker, ws_cpu_site_t site) {
  ws_text_truncate(&checker->check->file, 0);
  if (site.ws_line) ws_text_append(&checker->check->file, site.ws_file);
  checker->check->line = site.ws_line;
}

static ws_region_t region_of(const ws_cpu_worker_t* worker, const ws_shared_array_t* array) {
  const uintptr_t start = (uintptr_t)worker->run.ws_shared + (uintptr_t)array->place;
  return (ws_region_t){start, start + (uintptr_t)array->size, start, 0, array->label};
}

static uint64_t distance(const ws_region_t* region, uintptr_t address) {
  return address < region->start ? region->start - address
         : address < region->end ? 0
                                 : address - region->end + 1;
}

// Several parameters may point into one allocation, and then the nearest pointer is the likeliest.
static void consider(ws_region_t region, uintptr_t address, ws_region_t* nearest) {
  const uint64_t gap = distance(&region, address), best = distance(nearest, address);
  if (!nearest->start || gap < best ||
      (gap == best && address - region.pointer < address - nearest->pointer))
    *nearest = region;
}

static void describe_address(const ws_cpu_worker_t* worker, uintptr_t address, ws_text_t* text) {
  const ws_cpu_checker_t* checker = worker->job->checker;
  ws_region_t nearest = {0};
  for (size_t i = 0; i < checker->check->region_count; i++)
    consider(checker->check->regions[i], address, &nearest);
  // The program's own arrays lie among other memory, so they are blamed only from close by.
  for (size_t i = 0; i < checker->array_count + checker->variable_count; i++) {
    const ws_region_t region = i < checker->array_count
                                   ? region_of(worker, &checker->arrays[i])
                                   : checker->variables[i - checker->array_count];
    if (region.label.size && distance(&region, address) < 16 * (uint64_t)WS_CPU_GAP)
      consider(region, address, &nearest);
  }
  // Windows may put arrays at addresses so low that they are near the null pointer too.
  if (!nearest.start || distance(&nearest, address) > (address < NEAR_NULL ? address : NEAR)) {
    ws_text_printf(
        text, "the address 0x%" PRIxPTR ", %s", address,
        address < NEAR_NULL ? "through a null pointer" : "which is in no live allocation");
    return;
  }
  const int64_t offset = (int64_t)(address - nearest.pointer), unit = nearest.element_size;
  const int64_t size = (int64_t)(nearest.end - nearest.pointer);
  ws_text_printf(text, "offset %" PRId64 " of %s, which has %" PRId64 " bytes", offset,
                 ws_text_string(&nearest.label), size);
  if (unit && offset % unit == 0)
    ws_text_printf(text, " (element %" PRId64 " of %" PRId64 ")", offset / unit, size / unit);
}

static _Noreturn void report(ws_cpu_worker_t* worker, unsigned thread, const char* what,
                             const void* code, ws_text_t* details) {
  const uint64_t place = (uintptr_t)code - worker->job->function->module->base;
  ws_cpu_fault(worker, thread, what, ws_cpu_check_site(worker, place), details);
}

static void on_misaligned(ws_cpu_run_t* run, unsigned thread, const void* address, size_t alignment,
                          const void* code) {
  ws_cpu_worker_t* worker = (ws_cpu_worker_t*)run;
  ws_text_t details = {0};
  ws_text_printf(&details, "it needs an address that is a multiple of %zu, but is at ", alignment);
  describe_address(worker, (uintptr_t)address, &details);
  report(worker, thread, "misaligned access", code, &details);
}

static bool holds(uintptr_t start, uintptr_t end, uintptr_t address, size_t size) {
  return address >= start && address <= end && size <= end - address;
}

static bool any_holds(size_t count, const ws_region_t* regions, uintptr_t address, size_t size) {
  for (size_t i = 0; i < count; i++)
    if (holds(regions[i].start, regions[i].end, address, size)) return true;
  return false;
}

static bool is_allocated(ws_cpu_worker_t* worker, uintptr_t address, size_t size) {
  const ws_cpu_checker_t* checker = worker->job->checker;
  const ws_check_t* check = checker->check;
  const ws_cpu_range_t* constants = checker->constants;
  ws_cpu_range_t* recent = &worker->recent;
  if (any_holds(check->region_count, check->regions, address, size) ||
      any_holds(checker->variable_count, checker->variables, address, size) ||
      holds(constants[0].ws_start, constants[0].ws_end, address, size) ||
      holds(constants[1].ws_start, constants[1].ws_end, address, size) ||
      holds(recent->ws_start, recent->ws_end, address, size))
    return true;
  if (!check->find(check->context, address, &recent->ws_start, &recent->ws_end)) return false;
  if (check->is_rehearsal)
    ws_cpu_give_up(worker, WS_FAIL(WS_ERROR_NOT_FOUND,
                                   "it follows a pointer that is not one of its parameters"));
  return holds(recent->ws_start, recent->ws_end, address, size);
}

static void on_access(ws_cpu_run_t* run, unsigned thread, const void* address, size_t size, int how,
                      const void* code) {
  ws_cpu_worker_t* worker = (ws_cpu_worker_t*)run;
  const ws_cpu_checker_t* checker = worker->job->checker;
  if (!worker->races) ws_races_begin(worker, checker->shared_bytes);
  if (how == WS_CPU_EXCHANGE) ws_races_note_exchange(worker, thread);
  const uintptr_t place = (uintptr_t)address - (uintptr_t)run->ws_shared;
  for (const ws_shared_array_t* array = checker->arrays;
       array < checker->arrays + checker->array_count; array++) {
    const uintptr_t offset = place - (uintptr_t)array->place;
    if (!holds(0, (uintptr_t)array->size, offset, size)) continue;
    if (array->label.size)
      ws_races_access(worker, array, (int64_t)offset, (int64_t)size, thread, how, code);
    return;
  }
  if (is_allocated(worker, (uintptr_t)address, size)) return;
  ws_text_t details = {0};
  ws_text_printf(&details, "%zu byte%s at ", size, size == 1 ? "" : "s");
  describe_address(worker, (uintptr_t)address, &details);
  report(worker, thread,
         how == WS_CPU_READ    ? "out-of-bounds read"
         : how == WS_CPU_WRITE ? "out-of-bounds write"
                               : "out-of-bounds atomic",
         code, &details);
}

void ws_cpu_check_prepare(ws_cpu_job_t* job) {
  job->run.ws_access = on_access;
  job->run.ws_misaligned = on_misaligned;
  job->run.ws_is_silent = job->checker->check->is_rehearsal;
}

static ws_shared_array_t* add_array(ws_cpu_checker_t* checker, int64_t place, int64_t size) {
  ws_shared_array_t* array = &checker->arrays[checker->array_count++];
  *array = (ws_shared_array_t){.place = place, .size = size, .cells = checker->shared_bytes};
  checker->shared_bytes += ws_round_up(size, 16);
  return array;
}

static bool is_index(const char* symbol) {
  const char* const names[] = {"threadIdx", "blockIdx", "blockDim", "gridDim"};
  for (size_t i = 0; i < WS_COUNT_OF(names); i++)
    if (strcmp(symbol, names[i]) == 0) return true;
  return false;
}

// The compiler's own variables of a thread, which guard constructors, are arrays with no label.
static void add_symbol(ws_cpu_checker_t* checker, const ws_cpu_module_t* module,
                       const ws_elf_symbol_t* symbol, uint64_t origin) {
  const ws_token_t name = ws_cpu_variable_name(symbol->name);
  if (symbol->is_thread_local && symbol->size &&
      (name.length ? !is_index(symbol->name) : !strstr(symbol->name, "ws_"))) {
    ws_text_t* label =
        &add_array(checker, (int64_t)(symbol->value - origin), (int64_t)symbol->size)->label;
    if (name.length) ws_text_printf(label, "the shared array %.*s", (int)name.length, name.start);
  } else if (symbol->is_variable) {
    const uintptr_t start = module->base + symbol->value;
    ws_region_t* variable = &checker->variables[checker->variable_count++];
    *variable = (ws_region_t){.start = start, .end = start + symbol->size, .pointer = start};
    if (name.length)
      ws_text_printf(&variable->label, "the variable %.*s", (int)name.length, name.start);
  }
}

static ws_status_t survey(ws_cpu_checker_t* checker, const ws_cpu_module_t* module,
                          int64_t dynamic) {
  ws_elf_symbol_t symbol;
  size_t count = 0;
  uint64_t origin = 0;
  bool uses_dynamic = false;
  for (; ws_elf_symbol(&module->file, count, &symbol); count++) {
    if (strcmp(symbol.name, WS_CPU_DYNAMIC_SHARED) == 0) origin = symbol.value;
    uses_dynamic |=
        symbol.is_thread_local && !symbol.size && ws_cpu_variable_name(symbol.name).length;
  }
  checker->arrays = ws_calloc(count + 1, sizeof *checker->arrays);
  checker->variables = ws_calloc(count + 1, sizeof *checker->variables);
  if (!checker->arrays || !checker->variables) return WS_FAIL_HOST_MEMORY();
  if (uses_dynamic)
    ws_text_append(&add_array(checker, 0, dynamic)->label, "the dynamic shared memory");
  for (size_t i = 0; ws_elf_symbol(&module->file, i, &symbol); i++)
    add_symbol(checker, module, &symbol, origin);
  const char* const sections[] = {".rodata", ".data.rel.ro"};
  for (size_t i = 0; i < WS_COUNT_OF(sections); i++) {
    const ws_elf_section_t section = ws_elf_section(&module->file, sections[i]);
    const uintptr_t start = module->base + section.address;
    checker->constants[i] = (ws_cpu_range_t){start, start + section.size};
  }
  return WS_OK;
}

// The last range stays empty, and ends the list.
static void publish_ranges(const ws_cpu_checker_t* checker, const ws_cpu_module_t* module) {
  ws_cpu_range_t* ranges = ws_shared_object_symbol(module->library, "ws_ranges");
  memset(ranges, 0, WS_CPU_RANGES * sizeof *ranges);
  const ws_check_t* check = checker->check;
  size_t count = 0;
  for (size_t i = 0; i < check->region_count + checker->variable_count && count < WS_CPU_RANGES - 1;
       i++) {
    const ws_region_t* region =
        i < check->region_count ? &check->regions[i] : &checker->variables[i - check->region_count];
    if (region->label.size) ranges[count++] = (ws_cpu_range_t){region->start, region->end};
  }
}

ws_status_t ws_cpu_launch_checked(const ws_function_t* function, const ws_geometry_t* geometry,
                                  ws_raw_arguments_t arguments, ws_check_t* check) {
  const ws_cpu_function_t* self = function->handle;
  ws_cpu_checker_t checker = {.check = check, .lock = WS_MUTEX_INIT};
  ws_status_t status = survey(&checker, self->module, geometry->shared);
  if (!status) {
    publish_ranges(&checker, self->module);
    status = ws_cpu_run(self, geometry, arguments, &checker, NULL);
  }
  for (size_t i = 0; i < checker.array_count; i++) ws_text_free(&checker.arrays[i].label);
  for (size_t i = 0; i < checker.variable_count; i++) ws_text_free(&checker.variables[i].label);
  free(checker.arrays);
  free(checker.variables);
  ws_strings_free(&checker.files);
  return status;
}
