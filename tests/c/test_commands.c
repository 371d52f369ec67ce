// The runtime's commands from the inside: fills, calls, counters, error flags and foreign memory,
// each plainly and in a replay.
#include "check.h"
#include "runtime/memory/foreign.h"
#include "runtime/memory/operand.h"
#include "runtime/memory/storage.h"
#include "runtime/queue/flag.h"
#include "runtime/replay/recording.h"

enum { COUNT = 8 };

static ws_device_t* device;

static ws_buffer_t* buffer_of(const ws_array_t* array) { return ws_array_operand(array)->buffer; }

static ws_array_t* ascending(void) {
  return upload(WS_INT64, 1, (int64_t[]){COUNT}, (int64_t[]){1, 2, 3, 4, 5, 6, 7, 8});
}

static int64_t element(const ws_array_t* array, int index) {
  int64_t host[COUNT];
  OK(ws_array_get(array, host, NULL));
  return host[index];
}

// One launch, as a pattern for others. Its kernel adds its second argument to x[0].
static ws_recording_t* record_adder(void) {
  const char* text =
      device->backend->language == WS_LANGUAGE_OPENCL
          ? "kernel void add(global long *x, long v) { x[0] += v; }"
          : "extern \"C\" __global__ void add(long long *x, long long v) { x[0] += v; }";
  ws_module_t* module;
  ws_kernel_t* kernel;
  OK(ws_module_create(&WS_DESC(ws_module_desc_t, .source = text), &module));
  OK(ws_module_kernel(module, "add", &kernel));
  ws_array_t* x = ascending();
  ws_recording_t* recording;
  OK(ws_recording_begin(&recording));
  OK(ws_kernel_launch(kernel, &WS_DESC(ws_launch_desc_t, .grid = {1}, .block = {1}), 2,
                      (ws_value_t[]){ws_value_array(x), ws_value_int(0)}));
  OK(ws_recording_end(recording));
  ws_array_release(x);
  ws_module_release(module);
  return recording;
}

static void add(const ws_command_t* adder, ws_buffer_t* to, ws_argument_t value) {
  ws_argument_t arguments[WS_MAX_ARGUMENTS] = {ws_argument_write(to, 0), value};
  for (size_t i = 2; i < adder->count; i++)
    arguments[i] = ws_argument_is_buffer(&adder->arguments[i]) ? arguments[0] : adder->arguments[i];
  OK(ws_submit_launch(adder->launch.entry, adder->launch.geometry, adder->count, arguments));
}

static void test_zero(void) {
  for (int is_replayed = 0; is_replayed < 2; is_replayed++) {
    ws_array_t* x = ascending();
    ws_recording_t* recording = NULL;
    if (is_replayed) OK(ws_recording_begin(&recording));
    OK(ws_submit_zero(buffer_of(x), 7, 2));
    OK(ws_submit_zero(buffer_of(x), 32, 16));
    if (is_replayed) {
      OK(ws_recording_end(recording));
      OK(ws_recording_replay(recording, 1));
    }
    int64_t host[COUNT];
    OK(ws_array_get(x, host, NULL));
    CHECK(memcmp(host, (int64_t[]){1, 0, 3, 4, 0, 0, 7, 8}, sizeof host) == 0);
    ws_recording_release(recording);
    ws_array_release(x);
  }
}

// Copies as many bytes as its second argument says from the buffer's start to its middle.
static ws_status_t copy_to_middle(ws_target_t* target, void* queue, void* const* values) {
  const ws_memory_t* memory = values[0];
  const size_t* size = values[1];
  return device->backend->copy(target, queue, WS_WITHIN_DEVICE, (ws_place_t){*memory, 32},
                               (ws_place_t){*memory, 0}, *size);
}

static void test_counters_and_calls(const ws_command_t* adder) {
  ws_array_t* x = ascending();
  ws_counter_t* counter;
  OK(ws_counter_create(100, &counter));
  int64_t expected = 1, position = 100;
  for (int has_call = 0; has_call < 2; has_call++) {
    ws_recording_t* recording;
    OK(ws_recording_begin(&recording));
    add(adder, buffer_of(x), ws_argument_counter(counter, 3));
    add(adder, buffer_of(x), ws_argument_counter(counter, 3));
    size_t size = sizeof(int64_t);
    const ws_argument_t arguments[] = {ws_argument_write(buffer_of(x), 0),
                                       ws_argument_bytes(&size, sizeof size)};
    if (has_call) OK(ws_submit_call(device, "a copy", copy_to_middle, 2, arguments));
    size = 0;
    OK(ws_recording_end(recording));
    CHECK((int64_t)counter->value == position);
    add(adder, buffer_of(x), ws_argument_counter(counter, 3));
    OK(ws_recording_replay(recording, 600));
    for (int i = 0; i < 1201; i++, position += 3) expected += position;
    CHECK(element(x, 0) == expected && element(x, 4) == (has_call ? expected : 5));
    ws_recording_release(recording);
  }
  ws_counter_release(counter);
  ws_array_release(x);
}

static ws_status_t explain(const int64_t* words, const void* context) {
  return WS_FAIL(WS_ERROR_INDEX, "%s %d", (const char*)context, (int)words[0]);
}

static ws_status_t add_to_flag(const ws_command_t* adder, ws_argument_t value) {
  ws_buffer_t* flag;
  OK(ws_flag_create(device, &flag));
  add(adder, flag, value);
  const ws_status_t status = ws_flag_check(flag, explain, "bad", sizeof "bad");
  ws_buffer_release(flag);
  return status;
}

static void test_flags(const ws_command_t* adder) {
  REFUSED(add_to_flag(adder, ws_argument_bytes(&(int64_t){7}, 8)), WS_ERROR_INDEX, "bad 7");
  OK(add_to_flag(adder, ws_argument_bytes(&(int64_t){0}, 8)));

  ws_counter_t* counter;
  ws_recording_t* recording;
  ws_array_t* x = ascending();
  OK(ws_counter_create(5, &counter));
  OK(ws_recording_begin(&recording));
  OK(add_to_flag(adder, ws_argument_counter(counter, 0)));
  OK(ws_recording_end(recording));
  OK(ws_device_synchronize(device));
  OK(ws_recording_replay(recording, 1));
  counter->value = 0;
  OK(ws_recording_replay(recording, 3));  // good passes do not hide the bad one
  REFUSED(ws_device_synchronize(device), WS_ERROR_INDEX, "in a replay: bad 5");
  OK(ws_recording_replay(recording, 1));
  OK(ws_device_synchronize(device));
  counter->value = 2;
  OK(ws_recording_replay(recording, 1));
  ws_recording_release(recording);
  REFUSED(ws_array_get(x, (int64_t[COUNT]){0}, NULL), WS_ERROR_INDEX, "bad 2");
  CHECK(element(x, 0) == 1);
  ws_counter_release(counter);
  ws_array_release(x);
}

static void count_release(void* context) { ++*(int*)context; }

static void test_foreign(const ws_command_t* adder) {
  ws_array_t* owner = ascending();
  OK(ws_device_synchronize(device));
  int releases = 0;
  ws_buffer_t* foreign;
  OK(ws_buffer_wrap(device, buffer_of(owner)->storage->memory, 64, count_release, &releases,
                    &foreign));
  add(adder, foreign, ws_argument_bytes(&(int64_t){4}, 8));
  ws_buffer_release(foreign);
  CHECK(releases == device->backend->is_host);
  OK(ws_device_synchronize(device));
  CHECK(releases == 1 && element(owner, 0) == 5);

  ws_memory_t memory;
  OK(ws_buffer_reach(buffer_of(owner), WS_ACCESS_ESCAPE, &memory));
  const ws_storage_t* escaped = buffer_of(owner)->storage;
  ws_buffer_t *inside, *outside;
  if (device->backend->has_addresses) {
    OK(ws_buffer_find(device, memory.address + 63, &inside));
    OK(ws_buffer_find(device, memory.address + 64, &outside));
    CHECK(inside->storage == escaped && !outside);
    ws_buffer_release(inside);
  }
  ws_array_release(owner);
  OK(ws_buffer_find(device, memory.address, &inside));
  CHECK(!inside);
  owner = ascending();
  CHECK((buffer_of(owner)->storage == escaped) == device->backend->is_host);
  ws_array_release(owner);
}

static void test_all(void) {
  OK(ws_device_current(&device));
  ws_recording_t* pattern = record_adder();
  const ws_command_t* adder = pattern->commands[0];
  test_zero();
  test_counters_and_calls(adder);
  test_flags(adder);
  test_foreign(adder);
  ws_recording_release(pattern);
}

int main(void) {
  on_every_device(test_all);
  return 0;
}
