#include "ops/index/mask.h"

#include "base/embedded.h"
#include "ops/elementwise/elementwise.h"
#include "ops/scan/scan.h"
#include "ops/walk.h"
#include "runtime/replay/recording.h"

enum { GPU_THREADS = 256, GPU_TILE = 32 * GPU_THREADS, CPU_TILE = 1 << 16, MASK_ALIGNMENT = 16 };

// kernels/index/mask.h has the same.
typedef enum step_t { STEP_COUNT, STEP_LOCATE, STEP_GATHER, STEP_SCATTER } step_t;

typedef struct kind_t {
  uint16_t step;
  ws_walk_kind_t walk;
} kind_t;

// One kernel. The loop runs over the mask's positions, and its one operand is the table.
typedef struct pass_t {
  kind_t kind;
  const ws_device_t* device;
  const ws_dtype_t* word;
  ws_buffer_t *source, *target;
  int64_t list_offset, list_strides[2];
  ws_loop_t loop;
} pass_t;

static int tile_size(const ws_device_t* device) {
  return device->backend->is_host ? CPU_TILE : GPU_TILE;
}

static ws_status_t write_source(const void* context, ws_text_t* source) {
  const pass_t* pass = context;
  ws_source_define(source, "WS_STEP", pass->kind.step);
  ws_source_define(source, "WS_THREADS", GPU_THREADS);
  ws_source_define(source, "WS_TILE", tile_size(pass->device));
  ws_text_printf(source, "#define WS_WORD %s\n", pass->word->storage_type);
  ws_walk_emit(&pass->kind.walk, &pass->word, source);
  ws_embedded_append(source, "index/mask.h");
  if (pass->device->backend->is_host) {
    ws_embedded_append(source, "index/mask_cpu.h");
    return WS_OK;
  }
  ws_embedded_append(source, "scan/piece.h");
  ws_embedded_append(source, "scan/lanes.h");
  ws_embedded_append(source, "index/mask.cl");
  return WS_OK;
}

static ws_status_t launch(const ws_census_t* census, step_t step, pass_t* pass) {
  static ws_map_t kernels;
  ws_device_t* device = census->mask->device;
  pass->device = device;
  pass->kind.step = (uint16_t)step;
  ws_walk_classify(device, &pass->loop, &pass->word, 0, census->size, &pass->kind.walk);
  const int64_t own[] = {census->size, census->offset, pass->list_offset, pass->list_strides[0],
                         pass->list_strides[1]};
  ws_argument_t arguments[6] = {
      ws_argument_read(census->mask, 0), ws_argument_read(census->ends, 0),
      ws_argument_read(pass->source, 0), ws_argument_write(pass->target, 0)};
  return ws_walk_launch(&(ws_walk_launch_t){
      device, &kernels, &pass->kind, &pass->kind.walk, write_source, pass, &pass->loop,
      .blocks = ws_divide_up(census->size, tile_size(device)), .threads = GPU_THREADS,
      .buffer_count = 4, .arguments = arguments, .own = own, .own_size = sizeof own});
}

// A pass with no table, whose loop keeps every axis.
static void init_bare(const ws_census_t* census, int ndim, const int64_t* shape, pass_t* pass) {
  pass->word = WS_UINT8;
  pass->source = census->mask;
  pass->loop.rank = ndim;
  pass->loop.count = 1;
  pass->loop.size = census->size;
  pass->loop.offsets[0] = pass->list_offset = pass->list_strides[0] = pass->list_strides[1] = 0;
  for (int axis = 0; axis < ndim; axis++) {
    pass->loop.shape[axis] = shape[ndim - 1 - axis];
    pass->loop.strides[0][axis] = 0;
  }
}

static void build_identity(ws_graph_t* graph, const void* key) {
  ws_graph_output(graph, ws_graph_input(graph, *(const ws_dtype_t* const*)key));
}

static ws_status_t add_up(ws_buffer_t* counts, int64_t tiles) {
  static ws_map_t graphs;
  int64_t stride = sizeof(int64_t);
  const ws_operand_t ends = {counts, .layout = {WS_INT64, 1, &tiles, &stride, 0}}, *input = &ends;
  ws_scan_job_t job = {.items = {.inputs = &input,
                                 .whole = &ends.layout,
                                 .axes = 1,
                                 .reducer = WS_REDUCER_SUM,
                                 .result = WS_INT64}};
  WS_TRY(
      ws_graph_intern(&graphs, &job.items.result, sizeof(void*), build_identity, &job.items.graph));
  return ws_scan_run(&job, &ends);
}

static ws_status_t fill_census(const ws_operand_t* truths, const ws_operand_t* written,
                               ws_census_t* census) {
  ws_device_t* device = truths->buffer->device;
  const ws_layout_t* layout = &truths->layout;
  if (layout->dtype == WS_BOOL && ws_layout_is_contiguous(layout, WS_ROW_MAJOR) &&
      layout->offset % MASK_ALIGNMENT == 0 && !(written && ws_operands_overlap(truths, written))) {
    ws_buffer_retain(census->mask = truths->buffer);
    census->offset = layout->offset;
  } else {
    WS_TRY(ws_buffer_allocate(device, census->size, &census->mask));
    ws_axes_t axes;
    ws_operand_t copy = {.buffer = census->mask, .layout = ws_layout_copy(layout, &axes)};
    copy.layout.dtype = WS_BOOL;
    copy.layout.offset = 0;
    ws_layout_pack(&copy.layout, WS_ROW_MAJOR);
    WS_TRY(ws_elementwise_copy(&copy, truths));
  }
  const int64_t tiles = ws_divide_up(census->size, tile_size(device)), word = sizeof census->count;
  WS_TRY(ws_buffer_allocate(device, tiles * word, &census->ends));
  pass_t pass;
  init_bare(census, 1, &census->size, &pass);
  pass.target = census->ends;
  WS_TRY(launch(census, STEP_COUNT, &pass));
  if (tiles > 1) WS_TRY(add_up(census->ends, tiles));
  return ws_submit_download(&census->count, census->ends, (tiles - 1) * word, word);
}

ws_status_t ws_census_take(const ws_operand_t* truths, const ws_operand_t* written,
                           ws_census_t* out_census) {
  *out_census = (ws_census_t){.size = ws_layout_size(&truths->layout)};
  if (!out_census->size) return WS_OK;
  if (ws_is_recording())
    return WS_FAIL(WS_ERROR_VALUE,
                   "how many elements a mask selects depends on its values, so this cannot be "
                   "recorded; use where, or assign one value through the mask");
  const ws_status_t status = fill_census(truths, written, out_census);
  if (status) ws_census_release(out_census);
  return status;
}

void ws_census_release(ws_census_t* census) {
  if (census->mask) ws_buffer_release(census->mask);
  if (census->ends) ws_buffer_release(census->ends);
  census->mask = census->ends = NULL;
}

ws_status_t ws_census_locate(const ws_census_t* census, int ndim, const int64_t* shape,
                             const ws_operand_t* indices) {
  if (!census->count || !ndim) return WS_OK;
  pass_t pass;
  init_bare(census, ndim, shape, &pass);
  pass.target = indices->buffer;
  pass.list_offset = indices->layout.offset;
  pass.list_strides[0] = indices->layout.strides[0];
  pass.list_strides[1] = indices->layout.strides[1];
  return launch(census, STEP_LOCATE, &pass);
}

static int64_t address_bits(const ws_layout_t* layout) {
  int64_t bits = layout->offset;
  for (int axis = 0; axis < layout->ndim; axis++)
    if (layout->shape[axis] > 1) bits |= layout->strides[axis];
  return bits;
}

bool ws_census_can_move(const ws_operand_t* operand) {
  const int size = operand->layout.dtype->size;
  return ws_walk_word(size, address_bits(&operand->layout))->size == size;
}

ws_status_t ws_census_move(const ws_census_t* census, const ws_operand_t* table,
                           const ws_operand_t* list, bool is_to_table) {
  if (!census->count) return WS_OK;
  pass_t pass;
  pass.word = ws_walk_word(table->layout.dtype->size, 0);
  pass.source = (is_to_table ? list : table)->buffer;
  pass.target = (is_to_table ? table : list)->buffer;
  pass.list_offset = list->layout.offset;
  pass.list_strides[0] = ws_layout_broadcast_stride(&list->layout, 1, 0);
  pass.list_strides[1] = 0;
  ws_loop_init(&pass.loop, 1, (const ws_layout_t*[]){&table->layout}, 0, WS_LOOP_INDEX_ORDER);
  return launch(census, is_to_table ? STEP_SCATTER : STEP_GATHER, &pass);
}

static void build_choice(ws_graph_t* graph, const void* key) {
  const ws_dtype_t* word = *(const ws_dtype_t* const*)key;
  ws_node_id_t inputs[3];
  for (int i = 0; i < 3; i++) inputs[i] = ws_graph_input(graph, i ? word : WS_BOOL);
  ws_graph_output(graph, ws_graph_apply(graph, WS_OP_WHERE, inputs));
}

ws_status_t ws_mask_copy(const ws_operand_t* to, const ws_operand_t* from,
                         const ws_operand_t* mask) {
  static ws_map_t graphs;
  const ws_layout_t* whole = &to->layout;
  if (!ws_layout_size(whole)) return WS_OK;
  const int size = whole->dtype->size;
  const ws_dtype_t* word =
      ws_walk_word(size, address_bits(whole) | address_bits(&from->layout) | WS_UINT64->size);
  // Without the axes of extent 1, there is room for one along an element's words.
  ws_axes_t axes[3];
  ws_operand_t parts[3] = {*mask, *from, *to};
  for (int i = 0; i < 3; i++) {
    const ws_layout_t own = parts[i].layout;
    parts[i].layout = ws_layout_in(&axes[i], i ? word : WS_BOOL, own.offset);
    for (int axis = 0; axis < whole->ndim; axis++)
      if (whole->shape[axis] > 1)
        ws_layout_add_axis(&parts[i].layout, whole->shape[axis],
                           ws_layout_broadcast_stride(&own, whole->ndim, axis));
    ws_layout_add_axis(&parts[i].layout, size / word->size, i ? word->size : 0);
  }
  ws_graph_t* graph;
  WS_TRY(ws_graph_intern(&graphs, &word, sizeof(void*), build_choice, &graph));
  return ws_elementwise_run(
      graph, (const ws_operand_t*[]){&parts[0], &parts[1], &parts[2], &parts[2]}, NULL);
}
