// Reducing segments. kernels/index/segments.cl describes the method.
#include "graph/emit.h"
#include "ops/index/combine.h"
#include "ops/items/items.h"

enum {
  GROUP = 256,
  LARGEST_TEAM = 32,
  THREAD_SHARE = 16,       // elements for each member of a team, about
  LONGEST_SHARE = 256,     // and at most, without levels
  WIDE = 16,               // columns, from which neighbouring results read neighbouring elements
  HOST_LONGEST = 1 << 12,  // without levels, which also keep a long sum's error small
};

// As in kernels/index/segments.cl.
typedef struct task_t {
  int64_t outer, length, inner, segments;
  int64_t levels;
} task_t;

static void define(const ws_items_t* items, ws_text_t* source) {
  ws_combine_emit((ws_op_t)items->kinds[0].value, items->value, source);
  ws_text_printf(source, "#define WS_LOAD %s\n", ws_unpacker(items->arrays[1]->layout.dtype).text);
}

static int64_t team_shift(const ws_device_t* device, const task_t* task) {
  if (device->backend->is_host || task->inner >= WIDE) return 0;
  const int64_t wanted = task->length / task->segments / THREAD_SHARE;
  return ws_log2_up((uint64_t)WS_MIN(wanted, LARGEST_TEAM));
}

// Without `starts`, the segments are groups.
static ws_status_t launch(ws_op_t op, task_t task, const ws_operand_t* values,
                          const ws_operand_t* starts, const ws_operand_t* groups,
                          const ws_operand_t* results) {
  const int64_t shift = team_shift(results->buffer->device, &task);
  ws_operand_t unused = *values;
  unused.layout.dtype = WS_INT64;
  ws_operand_t no_groups = *values;
  no_groups.layout.dtype = results->layout.dtype;
  return ws_items_run(
      &(ws_items_t){{"index/segments.cl"},
                    results->layout.dtype,
                    {results, values, starts ? starts : &unused, groups ? groups : &no_groups},
                    .writes = 1,
                    .kinds = {{"WS_OP", op},
                              {"WS_GROUP", GROUP},
                              {"WS_IS_EVEN", !starts},
                              {"WS_HAS_LEVELS", groups != NULL},
                              {"WS_TEAM_SHIFT", shift},
                              {"WS_HAS_OUTER", task.outer > 1},
                              {"WS_HAS_INNER", task.inner > 1}},
                    .define = define,
                    .task = &task,
                    .task_size = sizeof task,
                    .count = task.outer * task.segments * task.inner << shift,
                    .cost = 4 + WS_MIN(task.length / task.segments, HOST_LONGEST)});
}

static ws_status_t reduce_levels(ws_op_t op, task_t task, ws_operand_t from, ws_operand_t to) {
  for (int64_t level = 0; level < task.levels; level++) {
    task.segments = ws_divide_up(task.length, GROUP);
    WS_TRY(launch(op, task, &from, NULL, NULL, &to));
    from = to;
    to.layout.offset += task.outer * task.segments * task.inner * to.layout.dtype->size;
    task.length = task.segments;
  }
  return WS_OK;
}

ws_status_t ws_segments_run(ws_op_t op, const ws_operand_t* values, const ws_operand_t* starts,
                            int64_t longest, const ws_operand_t* results) {
  ws_device_t* device = results->buffer->device;
  const int64_t* shape = values->layout.shape;
  task_t task = {shape[0], shape[1], shape[2], starts->layout.shape[0], .levels = 0};
  if (!ws_layout_size(&results->layout)) return WS_OK;
  if (longest <=
      (device->backend->is_host ? HOST_LONGEST : LONGEST_SHARE << team_shift(device, &task)))
    return launch(op, task, values, starts, NULL, results);
  int64_t count = 0;
  for (int64_t length = task.length; longest / GROUP >= 2; longest /= GROUP, task.levels++)
    count += length = ws_divide_up(length, GROUP);
  ws_operand_t groups = {.layout = results->layout};
  groups.layout.offset = 0;
  WS_TRY(ws_buffer_allocate(
      device, task.outer * (count + 1) * task.inner * groups.layout.dtype->size, &groups.buffer));
  ws_status_t status = reduce_levels(op, task, *values, groups);
  if (!status) status = launch(op, task, values, starts, &groups, results);
  ws_buffer_release(groups.buffer);
  return status;
}
