// A program that reaches each part of the library, in stages that return the first failure and
// free all that they took. Each works on `input`, and checks its results.
#ifndef WS_TESTS_WORKLOAD_H
#define WS_TESTS_WORKLOAD_H

#include <warpsmith/transfer.h>

#include "base/error.h"
#include "check.h"

enum { SIDE = 80, LENGTH = SIDE * SIDE, TOTAL = LENGTH / 2 * (LENGTH - 1), LARGE = 600000 };

static ws_array_t* input;  // int32 from LENGTH - 1 down to 0, as a square
static bool is_opencl, runs_kernels;
static char scratch_path[64];

static struct held_t {
  ws_array_t* arrays[8];
  ws_module_t* module;
  ws_stream_t* stream;
  ws_recording_t* recording;
  ws_timer_t* timer;
  ws_generator_t* generator;
  ws_fusion_t* fusion;
  ws_elementwise_t* snippet;
  ws_texture_t* texture;
  ws_trace_t* trace;
  void* pinned;
} held;

static void release_held(void) {
  ws_trace_release(held.trace);
  ws_timer_release(held.timer);
  ws_stream_release(held.stream);
  ws_recording_release(held.recording);
  ws_pinned_free(held.pinned);
  for (size_t i = 0; i < WS_COUNT_OF(held.arrays); i++) ws_array_release(held.arrays[i]);
  ws_module_release(held.module);
  ws_generator_release(held.generator);
  ws_fusion_release(held.fusion);
  ws_elementwise_release(held.snippet);
  ws_texture_release(held.texture);
  held = (struct held_t){0};
}

#define A(i) (held.arrays[i])

// Checks the last of an array of int32 or int64.
static ws_status_t ends_with(const ws_array_t* array, int64_t expected) {
  static union {
    int32_t narrow[LARGE];
    int64_t wide[LENGTH];
  } host;
  const int64_t last = ws_array_size(array) - 1;
  host.narrow[last] = -1;
  WS_TRY(ws_array_get(array, &host, NULL));
  CHECK(!runs_kernels ||
        (ws_array_dtype(array) == WS_INT32 ? host.narrow[last] : host.wide[last]) == expected);
  return WS_OK;
}

static ws_status_t load_kernel(ws_kernel_t** out_kernel) {
  const char* source =
      is_opencl ? "typedef int T; kernel void k(global T *x, global const int *y) { *x += *y; }"
                : "__global__ void k(int *x, const int *y) { *x += *y; }";
  WS_TRY(ws_module_create(&WS_DESC(ws_module_desc_t, .source = source), &held.module));
  WS_TRY(ws_module_kernel(held.module, "k", out_kernel));
  CHECK(strstr(ws_kernel_signature(*out_kernel), " *x, ") &&
        strstr(ws_kernel_signature(*out_kernel), "const int *y)"));
  return WS_OK;
}

static ws_status_t add_first(ws_kernel_t* kernel, ws_array_t* sum) {
  return ws_kernel_launch(kernel, &WS_DESC(ws_launch_desc_t, .grid = {1}, .block = {1}), 2,
                          (ws_value_t[]){ws_value_array(sum), ws_value_array(input)});
}

static ws_status_t module(void) {
  ws_kernel_t* kernel;
  WS_TRY(load_kernel(&kernel));
  WS_TRY(ws_array_full(&WS_DESC(ws_array_desc_t, .dtype = WS_INT32), ws_value_int(0), &A(0)));
  WS_TRY(add_first(kernel, A(0)));
  return ends_with(A(0), LENGTH - 1);
}

static ws_status_t transfers(void) {
  static int32_t host[LARGE] = {[LARGE - 1] = 7};
  WS_TRY(ws_array_from_host(
      &WS_DESC(ws_array_desc_t, .dtype = WS_INT32, .ndim = 1, .shape = (int64_t[]){LARGE}), host,
      NULL, &A(0)));
  return ends_with(A(0), 7);
}

static ws_status_t recorded_work(ws_kernel_t* kernel) {
  WS_TRY(ws_array_set(A(0), &(int32_t){5}, NULL));
  WS_TRY(add_first(kernel, A(0)));
  WS_TRY(ws_op_apply(WS_OP_ADD, 2, (ws_value_t[]){ws_value_array(A(0)), ws_value_int(1)}, &A(1)));
  return ws_array_get_async(A(1), held.pinned, NULL);
}

static ws_status_t recording(void) {
  ws_kernel_t* kernel;
  WS_TRY(load_kernel(&kernel));
  WS_TRY(ws_array_empty(&WS_DESC(ws_array_desc_t, .dtype = WS_INT32), &A(0)));
  WS_TRY(ws_pinned_allocate(NULL, sizeof(int32_t), &held.pinned));
  WS_TRY(ws_recording_begin(&held.recording));
  ws_status_t status = recorded_work(kernel);
  WS_TRY(ws_recording_end(held.recording));
  WS_TRY(status);

  WS_TRY(ws_stream_create(NULL, &held.stream));
  WS_TRY(ws_timer_start(NULL, &held.timer));
  OK(ws_stream_push(held.stream));
  status = ws_recording_replay(held.recording, 2);
  OK(ws_stream_pop(held.stream));
  WS_TRY(status);
  double seconds;
  WS_TRY(ws_timer_stop(held.timer));
  WS_TRY(ws_timer_seconds(held.timer, &seconds));
  CHECK(!runs_kernels || *(int32_t*)held.pinned == LENGTH + 5);
  return WS_OK;
}

static ws_status_t reductions(void) {
  WS_TRY(ws_reduce(WS_REDUCE_SUM, input, NULL, &A(0)));
  return ends_with(A(0), TOTAL);
}

static ws_status_t scans(void) {
  WS_TRY(ws_scan(WS_SCAN_SUM, input, NULL, &A(0)));
  return ends_with(A(0), TOTAL);
}

static ws_status_t sorts(void) {
  WS_TRY(ws_array_reshape(input, 1, (int64_t[]){-1}, WS_ROW_MAJOR, WS_COPY_NEVER, &A(0)));
  WS_TRY(ws_argsort(A(0), 0, NULL, &A(1)));
  WS_TRY(ends_with(A(1), 0));
  if (!runs_kernels) return WS_OK;  // the positions are not real
  WS_TRY(ws_take(A(0), A(1), NULL, WS_BOUNDS_RAISE, &A(2)));
  return ends_with(A(2), LENGTH - 1);
}

static ws_status_t random_numbers(void) {
  const ws_value_t bounds[] = {ws_value_int(9), ws_value_int(10)};
  WS_TRY(ws_generator_create(1, &held.generator));
  WS_TRY(ws_random_draw(held.generator,
                        &WS_DESC(ws_random_desc_t, WS_RANDOM_INTEGERS, 2, bounds, .ndim = 2,
                                 .shape = ws_array_shape(input)),
                        &A(0)));
  return ends_with(A(0), 9);
}

static ws_status_t products(void) {
  int64_t corner = 0;
  for (int64_t k = 0; k < SIDE; k++) corner += (SIDE - 1 - k) * (SIDE - 1 - k) * SIDE;
  WS_TRY(ws_matmul(input, input, NULL, &A(0)));
  return ends_with(A(0), corner);
}

static ws_status_t fusion(void) {
  ws_term_t x, two, doubled, most;
  WS_TRY(ws_fusion_create("f", &held.fusion));
  WS_TRY(ws_fusion_array(held.fusion, WS_INT32, 2, &x));
  WS_TRY(ws_fusion_constant(held.fusion, ws_value_int(2), &two));
  WS_TRY(ws_fusion_apply(held.fusion, WS_OP_MULTIPLY, 2, (ws_term_t[]){x, two}, &doubled));
  WS_TRY(ws_fusion_reduce(held.fusion, WS_REDUCE_SUM, doubled, NULL, &most));
  WS_TRY(ws_fusion_finish(held.fusion, 1, &most));
  WS_TRY(ws_fusion_call(held.fusion, 1, (ws_value_t[]){ws_value_array(input)}, 1, &A(0)));
  return ends_with(A(0), 2 * (int64_t)TOTAL);
}

static ws_status_t snippets(void) {
  WS_TRY(ws_elementwise_create(&WS_DESC(ws_elementwise_desc_t, "T x", "T y", "y = x + 3"),
                               &held.snippet));
  WS_TRY(ws_elementwise_call(held.snippet, 1, (ws_value_t[]){ws_value_array(input)}, 1, &A(0)));
  return ends_with(A(0), 3);
}

static ws_status_t textures(void) {
  WS_TRY(ws_array_reshape(input, 3, (int64_t[]){SIDE, -1, 4}, WS_ROW_MAJOR, WS_COPY_NEVER, &A(0)));
  WS_TRY(ws_texture_create(A(0), &WS_DESC(ws_texture_desc_t, .channels = 4), &held.texture));
  WS_TRY(ws_texture_to_array(held.texture, &A(1)));
  return ends_with(A(1), 0);
}

static ws_status_t traces(void) {
  WS_TRY(ws_trace_start(&held.trace));
  WS_TRY(reductions());
  WS_TRY(ws_trace_stop(held.trace));
  char* table;
  WS_TRY(ws_trace_table(held.trace, &table));
  ws_string_free(table);
  return WS_OK;
}

// Whatever becomes of a save, the file is whole.
static ws_status_t files(void) {
  WS_TRY(ws_npy_load(scratch_path, NULL, &A(0)));
  CHECK(ws_array_size(A(0)) == LENGTH);
  WS_TRY(ends_with(A(0), 0));
  return ws_npy_save(scratch_path, input);
}

typedef struct stage_t {
  const char* name;
  ws_status_t (*run)(void);
} stage_t;

// Each update that was accepted must happen once, whatever fails while it is pending.
static ws_array_t* tally;
static int tally_count;

static ws_status_t updates(void) {
  const ws_value_t one = ws_value_int(1), all = ws_value_array(tally);
  const ws_index_t backwards = ws_index_slice(WS_OMITTED, WS_OMITTED, -1);
  WS_TRY(ws_op_apply_into(WS_OP_ADD, 2, (ws_value_t[]){all, one}, tally));
  tally_count++;
  WS_TRY(ws_reduce(WS_REDUCE_MAX, tally, NULL, &A(0)));
  WS_TRY(ws_array_index(tally, 1, &backwards, &A(1)));
  WS_TRY(ws_op_apply(WS_OP_MINIMUM, 2, (ws_value_t[]){ws_value_array(A(0)), ws_value_array(A(1))},
                     &A(2)));
  WS_TRY(ws_op_apply_into(WS_OP_ADD, 2, (ws_value_t[]){ws_value_array(A(2)), one}, tally));
  tally_count++;
  ws_array_release(A(2));
  A(2) = NULL;
  return ends_with(tally, tally_count);
}

#define STAGE(name) \
  { #name, name }
static const stage_t stages[] = {
    STAGE(module),   STAGE(transfers),      STAGE(recording), STAGE(reductions), STAGE(scans),
    STAGE(sorts),    STAGE(random_numbers), STAGE(products),  STAGE(fusion),     STAGE(snippets),
    STAGE(textures), STAGE(traces),         STAGE(files),     STAGE(updates)};

#endif
