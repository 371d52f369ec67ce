// Ten times the size takes about ten times the allocations and bytes, and what is beyond a limit is
// refused. Nothing here is timed.
#include <stdatomic.h>

#include "base/error.h"
#include "check.h"

typedef struct cost_t {
  long allocations, bytes;
} cost_t;

static atomic_long allocations, bytes;

// NOLINTBEGIN(bugprone-reserved-identifier): the linker sends the library's allocations here
#define WRAP(name, size, parameters, ...) \
  void* __real_##name parameters;         \
  void* __wrap_##name parameters {        \
    allocations++;                        \
    bytes += (long)(size);                \
    return __real_##name(__VA_ARGS__);    \
  }
WRAP(malloc, a, (size_t a), a)
WRAP(calloc, a* b, (size_t a, size_t b), a, b)
WRAP(realloc, b, (void* a, size_t b), a, b)
// NOLINTEND(bugprone-reserved-identifier)

static ws_array_t* one;

static ws_status_t add_chain(ws_fusion_t* fusion, int length, ws_term_t* last) {
  for (int i = 0; i < length; i++)
    WS_TRY(ws_fusion_apply(fusion, WS_OP_ADD, 2, (ws_term_t[]){*last, 0}, last));
  return WS_OK;
}

static void fused_chain(int length) {
  ws_fusion_t* fusion;
  ws_term_t last;
  size_t steps;
  OK(ws_fusion_create(NULL, &fusion));
  OK(ws_fusion_array(fusion, WS_INT32, 1, &last));
  OK(add_chain(fusion, length, &last));
  OK(ws_fusion_finish(fusion, 1, &last));
  OK(ws_fusion_count_steps(fusion, 1, (ws_value_t[]){ws_value_array(one)}, &steps));
  CHECK(steps <= (size_t)length / 100 + 1);
  ws_fusion_release(fusion);
}

static void recording(int length) {
  ws_recording_t* steps;
  ws_array_t* copy;
  OK(ws_recording_begin(&steps));
  for (int i = 0; i < length; i++) {
    OK(ws_array_convert(one, &WS_DESC(ws_array_desc_t, .dtype = WS_INT32), WS_COPY_ALWAYS, &copy));
    ws_array_release(copy);
  }
  OK(ws_recording_end(steps));
  ws_memory_info_t memory = {.struct_size = sizeof memory};
  OK(ws_device_memory(ws_array_device(one), &memory));
  CHECK(ws_recording_length(steps) == (size_t)length && memory.used <= 1024);
  OK(ws_recording_replay(steps, 1));
  ws_recording_release(steps);
}

static void concatenation(int count) {
  static ws_array_t *parts[10000], *whole;
  for (int i = 0; i < count; i++) parts[i] = one;
  OK(ws_array_concat((size_t)count, parts, 0, NULL, &whole));
  CHECK(ws_array_size(whole) == count);
  ws_array_release(whole);
}

static ws_status_t compile_padded(size_t size) {
  const char kernel[] = "__global__ void k() {}";
  char* source = memset(malloc(size + 1), '\n', size);
  memcpy(source + size + 1 - sizeof kernel, kernel, sizeof kernel);
  ws_module_t* module = NULL;
  const ws_status_t status = ws_module_create(&WS_DESC(ws_module_desc_t, source), &module);
  ws_module_release(module);
  free(source);
  return status;
}

static void source(int size) { OK(compile_padded((size_t)size)); }

static cost_t measure(void (*work)(int), int size) {
  work(size);  // compiles
  allocations = bytes = 0;
  work(size);
  return (cost_t){allocations, bytes};
}

// Tables grow by doubling, so their bytes may be up to twice their share.
static void check_growth(void (*work)(int), int usual) {
  const cost_t small = measure(work, usual), large = measure(work, 10 * usual);
  printf("%ld to %ld allocations, %ld to %ld bytes\n", small.allocations, large.allocations,
         small.bytes, large.bytes);
  CHECK(small.allocations > 0 && large.allocations <= 11 * small.allocations);
  CHECK(large.bytes <= 20 * small.bytes);
}

static void test_refusals(void) {
  REFUSED(compile_padded((64 << 20) + 1), WS_ERROR_VALUE, "the limit is 64 MiB");
  ws_fusion_t* fusion;
  ws_term_t last;
  OK(ws_fusion_create(NULL, &fusion));
  OK(ws_fusion_array(fusion, WS_INT32, 1, &last));
  OK(add_chain(fusion, 1000000, &last));
  REFUSED(add_chain(fusion, 100000, &last), WS_ERROR_VALUE, "more than 1048576 operations");
  ws_fusion_release(fusion);
}

int main(void) {
  ws_device_t* cpu;
  OK(ws_device_find("cpu", &cpu));
  OK(ws_device_push(cpu));
  one = upload(WS_INT32, 1, (int64_t[]){1}, &(int32_t){1});
  check_growth(fused_chain, 1000);
  check_growth(fused_chain, 10000);
  check_growth(recording, 1000);
  check_growth(concatenation, 1000);
  check_growth(source, 100000);
  test_refusals();
  ws_array_release(one);
  return 0;
}
