#include "ops/random/random.h"

#include <inttypes.h>
#include <string.h>

#include "base/embedded.h"
#include "ops/builtin.h"
#include "ops/defer.h"
#include "ops/elementwise/elementwise.h"
#include "ops/elementwise/stand_in.h"
#include "ops/random/generator.h"
#include "runtime/queue/submit.h"
#include "runtime/replay/recording.h"

enum {
  THREADS = 256,
  ALIGNED_UNIFORM_DEPTH = 16,  // too deep for the shared memory that misaligned results go through
  CPU_DEPTH = 4096,            // packs for a block
};

// Packs for a thread. More of them spread the cost of its start, and fewer keep writes in order.
static const int gpu_depths[] = {[WS_RANDOM_UNIFORM] = 4,
                                 [WS_RANDOM_NORMAL] = 8,
                                 [WS_RANDOM_EXPONENTIAL] = 8,
                                 [WS_RANDOM_INTEGERS] = 4,
                                 [WS_RANDOM_POISSON] = 1};

// What selects a kernel. It has no padding.
typedef struct kind_t {
  const ws_device_t* device;
  const ws_dtype_t* dtype;
  uint8_t distribution, count, rank, is_standard, is_aligned, is_array[2], unused;
} kind_t;

// The kernel's ws_job_t, whose last two members are there only if it walks arrays.
typedef struct arguments_t {
  uint64_t key;
  int64_t size, offset;
  uint64_t scalars[2], excluded;
  int64_t offsets[2];
  struct {
    int64_t extent, strides[2];
  } axes[WS_MAX_RANK];
} arguments_t;

const ws_dtype_t* ws_random_parameter_dtype(ws_distribution_t distribution,
                                            const ws_dtype_t* result, const ws_device_t* device) {
  if (distribution == WS_RANDOM_INTEGERS) return WS_UINT64;
  if (distribution == WS_RANDOM_POISSON) return ws_device_fit(device, WS_FLOAT64);
  return ws_dtype_widen_half(result);
}

// How many results one block of Philox gives.
static uint8_t pack_count(ws_distribution_t distribution, int size) {
  if (distribution == WS_RANDOM_POISSON) return 1;
  return (uint8_t)(16 / (distribution == WS_RANDOM_UNIFORM ? size : WS_MAX(size, 4)));
}

static int depth(const kind_t* kind) {
  if (kind->device->backend->is_host) return CPU_DEPTH;
  if (kind->distribution == WS_RANDOM_UNIFORM && kind->is_aligned) return ALIGNED_UNIFORM_DEPTH;
  return gpu_depths[kind->distribution];
}

static ws_status_t write_source(const void* context, ws_text_t* source) {
  static const char* const names[] = {"UNIFORM", "NORMAL", "EXPONENTIAL", "INTEGERS", "POISSON"};
  const kind_t* kind = context;
  const ws_dtype_t* parameter =
      ws_random_parameter_dtype(kind->distribution, kind->dtype, kind->device);
  ws_text_printf(source,
                 "#define WS_%s\n#define WS_STANDARD %d\n#define WS_T %s\n#define WS_SIZE %d\n"
                 "#define WS_P %s\n#define WS_COUNT %d\n#define WS_ARRAY_0 %d\n"
                 "#define WS_ARRAY_1 %d\n#define WS_RANK %d\n"
                 "#define WS_ALIGNED %d\n#define WS_THREADS %d\n#define WS_DEPTH %d\n",
                 names[kind->distribution], kind->is_standard, kind->dtype->storage_type,
                 kind->dtype->size, parameter->storage_type, kind->count, kind->is_array[0],
                 kind->is_array[1], kind->rank, kind->is_aligned, THREADS, depth(kind));
  ws_text_printf(source, "#define WS_TAG %s\n", kind->dtype->tag);
  ws_embedded_append(source, "random/generator.h");
  ws_embedded_append(source, "random/job.h");
  ws_embedded_append(source, "random/distributions.h");
  ws_embedded_append(source, kind->device->backend->is_host ? "random/cpu.h" : "random/fill.cl");
  return WS_OK;
}

// Returns the rank of the walk over the parameters.
static uint8_t describe_arrays(const ws_random_job_t* job, const ws_layout_t* output,
                               arguments_t* arguments) {
  const ws_layout_t* layouts[3] = {output, output, output};
  for (int i = 0; i < 2; i++)
    if (job->arrays[i]) layouts[i] = &job->arrays[i]->layout;
  ws_loop_t loop;
  ws_loop_init(&loop, 3, layouts, 2, WS_LOOP_INDEX_ORDER);
  for (int i = 0; i < 2; i++) {
    arguments->offsets[i] = loop.offsets[i];
    for (int axis = 0; axis < loop.rank; axis++) {
      arguments->axes[axis].extent = loop.shape[axis];
      arguments->axes[axis].strides[i] = loop.strides[i][axis];
    }
  }
  return (uint8_t)loop.rank;
}

static bool is_standard_uniform(const ws_random_job_t* job, const ws_dtype_t* dtype) {
  if (job->distribution != WS_RANDOM_UNIFORM || job->arrays[0] || job->arrays[1]) return false;
  return dtype->size == 8 ? job->numbers[0].real == 0 && job->numbers[1].real == 1
                          : job->numbers[0].single == 0 && job->numbers[1].single == 1;
}

// The output is row-major, and everything is aligned to its elements.
static ws_status_t launch(uint64_t key, ws_argument_t position, const ws_random_job_t* job,
                          const ws_operand_t* output) {
  static ws_map_t kernels;
  ws_device_t* device = output->buffer->device;
  const ws_layout_t* layout = &output->layout;
  const bool is_host = device->backend->is_host;
  const int size = layout->dtype->size;
  arguments_t given;
  given.key = key;
  given.size = ws_layout_size(layout);
  given.offset = layout->offset;
  given.excluded = !job->has_endpoint;
  memcpy(given.scalars, job->numbers, sizeof given.scalars);
  if (!given.size) return WS_OK;

  kind_t kind = {.device = device,
                 .dtype = layout->dtype->kind == WS_KIND_FLOAT
                              ? layout->dtype
                              : ws_dtype_find(WS_KIND_UNSIGNED, size),
                 .distribution = (uint8_t)job->distribution,
                 .count = pack_count(job->distribution, size),
                 .is_standard = is_standard_uniform(job, layout->dtype),
                 .is_array = {job->arrays[0] != NULL, job->arrays[1] != NULL}};
  kind.is_aligned = is_host || !(layout->offset & (kind.count * size - 1));
  if (job->arrays[0] || job->arrays[1]) kind.rank = describe_arrays(job, layout, &given);
  const int64_t threads = is_host ? 1 : THREADS;
  const ws_builtin_t kernel = {
      device,
      &kernels,
      &kind,
      sizeof kind,
      write_source,
      &kind,
      .blocks = ws_divide_up(given.size, threads * depth(&kind) * kind.count),
      .threads = threads};

  ws_argument_t arguments[5] = {ws_argument_write(output->buffer, 0)};
  size_t count = 1;
  for (int i = 0; i < 2 && kind.rank; i++)
    arguments[count++] = ws_argument_read(job->arrays[job->arrays[i] ? i : !i]->buffer, 0);
  arguments[count++] = position;
  arguments[count++] = ws_argument_bytes(
      &given, kind.rank ? offsetof(arguments_t, axes) + kind.rank * sizeof given.axes[0]
                        : offsetof(arguments_t, offsets));
  return ws_builtin_launch(&kernel, count, arguments);
}

static bool can_read_directly(const ws_operand_t* array, const ws_dtype_t* dtype,
                              const ws_operand_t* output) {
  const ws_dtype_t* own = array->layout.dtype;
  return (own == dtype || (own == WS_INT64 && dtype == WS_UINT64)) &&
         ws_operand_is_aligned_to(array, dtype->size) && !ws_operands_overlap(array, output);
}

// A draw as a graph, which other work can take in.
typedef struct draw_key_t {
  const ws_dtype_t* dtype;
  int64_t distribution;
} draw_key_t;

typedef struct draw_scalars_t {
  uint64_t key, position, distribution;
  char parameters[16];
} draw_scalars_t;

static void build_draw(ws_graph_t* graph, const void* context) {
  const draw_key_t* key = context;
  ws_node_id_t arguments[5] = {ws_graph_index(graph)};
  for (int i = 1; i < 3; i++) arguments[i] = ws_graph_scalar(graph, WS_UINT64);
  ws_graph_scalar(graph, WS_UINT64);
  for (int i = 3; i < 5; i++) arguments[i] = ws_graph_scalar(graph, key->dtype);
  ws_graph_output(graph, ws_graph_draw(graph, (int)key->distribution, arguments));
}

static ws_status_t draw_alone(const ws_operand_t* const* operands, const void* scalars) {
  const size_t size = (size_t)operands[0]->layout.dtype->size;
  draw_scalars_t given;
  memcpy(&given, scalars, offsetof(draw_scalars_t, parameters) + 2 * size);
  ws_random_job_t job = {.distribution = (ws_distribution_t)given.distribution};
  for (size_t i = 0; i < 2; i++) memcpy(&job.numbers[i], given.parameters + i * size, size);
  return launch(given.key, ws_argument_bytes(&given.position, sizeof given.position), &job,
                operands[0]);
}

static ws_status_t draw_later(ws_generator_t* generator, const ws_random_job_t* job,
                              const ws_operand_t* output) {
  static ws_map_t graphs;
  const draw_key_t key = {output->layout.dtype, job->distribution};
  const size_t size = (size_t)key.dtype->size;
  ws_graph_t* graph;
  WS_TRY(ws_graph_intern(&graphs, &key, sizeof key, build_draw, &graph));
  draw_scalars_t scalars = {generator->seed, generator->position->value++,
                            .distribution = job->distribution};
  for (size_t i = 0; i < 2; i++) memcpy(scalars.parameters + i * size, &job->numbers[i], size);
  WS_OFFER(ws_defer_map(graph, &output, &scalars, draw_alone));
  return draw_alone(&output, &scalars);
}

// A replay must draw anew. On the host, a fused draw would compute each block of Philox once for
// every element.
static bool can_fuse(const ws_random_job_t* job, const ws_operand_t* output) {
  const ws_layout_t* layout = &output->layout;
  return !output->buffer->device->backend->is_host && job->distribution <= WS_RANDOM_EXPONENTIAL &&
         layout->dtype->size >= 4 && !job->arrays[0] && !job->arrays[1] && ws_layout_size(layout) &&
         ws_layout_is_contiguous(layout, WS_ROW_MAJOR) &&
         ws_operand_is_aligned_to(output, layout->dtype->size) && !ws_is_recording();
}

ws_status_t ws_random_run(ws_generator_t* generator, const ws_random_job_t* job,
                          const ws_operand_t* output) {
  if (can_fuse(job, output)) return draw_later(generator, job, output);
  const ws_dtype_t* dtype = output->layout.dtype;
  ws_random_job_t direct = *job;
  ws_stand_in_t parameters[2], results;
  parameters[0].operand.buffer = parameters[1].operand.buffer = results.operand.buffer = NULL;
  ws_status_t status = WS_OK;
  for (int i = 0; i < 2 && !status; i++) {
    if (!job->arrays[i]) continue;
    const ws_dtype_t* wanted =
        ws_random_parameter_dtype(job->distribution, dtype, output->buffer->device);
    if (can_read_directly(job->arrays[i], wanted, output)) continue;
    status = ws_stand_in_copy(job->arrays[i], wanted, 0, &parameters[i]);
    direct.arrays[i] = &parameters[i].operand;
  }
  const bool is_direct = ws_layout_is_contiguous(&output->layout, WS_ROW_MAJOR) &&
                         ws_operand_is_aligned_to(output, dtype->size);
  if (!status && !is_direct) status = ws_stand_in_allocate(output, dtype, WS_ROW_MAJOR, &results);
  if (!status)
    status = launch(generator->seed, ws_argument_counter(generator->position, 1), &direct,
                    is_direct ? output : &results.operand);
  if (!status && !is_direct) status = ws_elementwise_copy(output, &results.operand);
  ws_stand_in_free(&parameters[0]);
  ws_stand_in_free(&parameters[1]);
  ws_stand_in_free(&results);
  return status;
}
