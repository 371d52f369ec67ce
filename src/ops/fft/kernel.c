#include "ops/fft/kernel.h"

#include <string.h>

#include "graph/emit.h"
#include "ops/builtin.h"

enum { HOST_BLOCK_POINTS = 1 << 14, ALIGNED_LINES = 16 };

// The kernel's ws_leg_t, and the start of its ws_job_t.
typedef struct leg_t {
  union {
    float narrow;
    double wide;
  } scale;
  uint32_t roots, halves, before, after;
  int32_t length, points, given, wanted;
  float signs[3];
  uint8_t radices[WS_FFT_MAX_FACTORS + 1];
} leg_t;

typedef struct head_t {
  uint32_t lines, divisor, signals_first, last_in, spacing, done, turn, coarse, fine, fine_bits;
  int64_t groups;
} head_t;

_Static_assert(2 * (sizeof(leg_t) + sizeof(ws_memory_t)) == WS_FFT_ARGUMENT_BYTES,
               "Bluestein's method has two legs, each with its tables");

typedef struct launch_t {
  const ws_fft_signals_t* signals;
  const ws_fft_plan_t* plan;  // the first leg's
  ws_fft_kernel_t kernel;
  bool has_pairs;
  int crossings[2];  // for inputs and outputs: 1 if they lie across, -1 if along, 0 if none tells
  ws_argument_t arguments[WS_MAX_OPERANDS + WS_FFT_MAX_LEGS + 1];
  int64_t words[WS_MAX_LOOP_WORDS], *end;
} launch_t;

static head_t make_head(const ws_fft_signals_t* signals, const ws_fft_leg_t* leg) {
  const ws_fft_plan_t* plan = leg->plan;
  const int64_t length = plan->passes[leg->pass].length;
  int64_t done = 1;
  for (int i = 0; i < leg->pass; i++) done *= plan->passes[i].length;
  const int64_t spacing = plan->length / length;
  const int64_t last = leg->result == WS_FFT_FORM_HALF ? spacing / 2 : spacing - 1;
  // Surplus lines keep a GPU's blocks aligned.
  const int64_t unit =
      plan->key.is_across || plan->key.device->backend->is_host ? 1 : ALIGNED_LINES;
  const int64_t lines = WS_MIN(ws_round_up(last + 1, unit), spacing);
  return (head_t){.lines = (uint32_t)(signals->batch.size * lines),
                  .divisor = (uint32_t)(plan->key.is_across ? signals->batch.size : lines),
                  .last_in = (uint32_t)last,
                  .spacing = (uint32_t)spacing,
                  .done = (uint32_t)done,
                  .turn = (uint32_t)(plan->length / (done * length)),
                  .coarse = plan->coarse,
                  .fine = plan->fine,
                  .fine_bits = (uint32_t)plan->fine_bits,
                  .signals_first = (uint32_t)plan->key.is_across,
                  .groups = 1};
}

// How many elements stand for a signal's points.
static int64_t extent_of(ws_fft_form_t form, int64_t points) {
  return form == WS_FFT_FORM_HALF     ? points / 2 + 1
         : form == WS_FFT_FORM_PAIRS  ? 2 * points
         : form == WS_FFT_FORM_FOLDED ? points + 1
                                      : points;
}

static void add_leg(launch_t* self, const ws_fft_leg_t* leg) {
  const ws_fft_plan_t* plan = leg->plan;
  const ws_fft_pass_t* pass = &plan->passes[leg->pass];
  ws_fft_kernel_kind_t* kind = &self->kernel.kind;
  ws_fft_leg_kind_t* own = &kind->legs[kind->leg_count++];
  const ws_fft_form_t made = leg->source == WS_FFT_FORM_PAIRS ? WS_FFT_FORM_FOLDED : leg->result;
  *own = (ws_fft_leg_kind_t){.starts = (int8_t)leg->starts,
                             .ends = (int8_t)leg->ends,
                             .source = (uint8_t)leg->source,
                             .result = (uint8_t)leg->result,
                             .has_before = leg->before != 0,
                             .has_after = leg->after != 0,
                             .pads = leg->given < extent_of(leg->source, plan->length),
                             .cuts = leg->wanted < extent_of(made, plan->length)};
  // A transform alone has one kernel for both of its directions and all of its norms.
  const bool is_chain = self->signals->job->count > 1;
  if (is_chain || leg->starts == WS_FFT_NONE) own->signs[0] = (int8_t)leg->signs[0];
  own->signs[1] = (int8_t)leg->signs[1];
  if (is_chain || leg->ends == WS_FFT_NONE) {
    own->signs[2] = (int8_t)leg->signs[2];
    own->is_unscaled = (int8_t)(leg->scale == 1);
  }
  if (!plan->key.device->backend->is_host) memcpy(own->radices, pass->radices, sizeof own->radices);
  self->has_pairs |= leg->source == WS_FFT_FORM_PAIRS || leg->result == WS_FFT_FORM_PAIRS;
  leg_t words = {.roots = pass->roots,
                 .halves = plan->halves,
                 .before = leg->before,
                 .after = leg->after,
                 .length = pass->length,
                 .points = (int32_t)plan->key.points,
                 .given = (int32_t)leg->given,
                 .wanted = (int32_t)leg->wanted,
                 .signs = {leg->signs[0], leg->signs[1], leg->signs[2]}};
  if (kind->is_double)
    words.scale.wide = leg->scale;
  else
    words.scale.narrow = (float)leg->scale;
  memcpy(words.radices, pass->radices, sizeof words.radices);
  memcpy(self->end, &words, sizeof words);
  self->end += sizeof words / sizeof *self->end;
}

// `dtype` is NULL for a room.
static void add_operand(launch_t* self, ws_argument_t argument, const ws_dtype_t* dtype,
                        int64_t offset, int64_t stride, const int64_t* steps) {
  ws_fft_kernel_kind_t* kind = &self->kernel.kind;
  const int size = (dtype ? dtype : self->plan->key.dtype)->size;
  int64_t bits = *self->end++ = offset;
  *self->end++ = stride;
  for (int axis = 0; axis < kind->rank; axis++) {
    *self->end++ = steps[axis];
    if (self->signals->batch.size > 1) bits |= steps[axis];
  }
  const bool is_memory = !dtype || !ws_is_address(dtype);
  const bool moves_pairs = self->has_pairs && is_memory && stride == size && size <= 8 &&
                           !(bits & (2 * size - 1)) && !self->kernel.device->backend->is_host;
  kind->operands[kind->operand_count] = (ws_fft_operand_kind_t){
      stride == size, (uint8_t)(moves_pairs ? 2 : !((bits | stride) & (size - 1)))};
  self->kernel.dtypes[kind->operand_count] = dtype;
  self->arguments[kind->operand_count++] = argument;
  int* crossing = &self->crossings[argument.kind == WS_ARGUMENT_WRITE];
  if (!*crossing && is_memory && stride && steps[0] && self->signals->batch.size > 1)
    *crossing = ws_abs(steps[0]) < ws_abs(stride) ? 1 : -1;
}

static void add_operands(launch_t* self, int first, int end) {
  const ws_fft_signals_t* signals = self->signals;
  for (int i = first; i < end && self->kernel.graph; i++) {
    const ws_operand_t* operand = signals->job->operands[i];
    const bool reads = i < signals->input_count;
    add_operand(self, (reads ? ws_argument_read : ws_argument_write)(operand->buffer, 0),
                operand->layout.dtype, signals->batch.offsets[i], signals->strides[i],
                signals->batch.strides[i]);
  }
}

static void add_room(launch_t* self, ws_argument_t argument) {
  if (!argument.buffer) return;
  const ws_loop_t* batch = &self->signals->batch;
  const ws_fft_key_t* key = &self->plan->key;
  int64_t steps[WS_MAX_RANK] = {0};
  int64_t step = key->dtype->size * (key->is_across ? 1 : self->plan->length);
  for (int axis = 0; axis < batch->rank; step *= batch->shape[axis++]) steps[axis] = step;
  add_operand(self, argument, NULL, 0, key->is_across ? step : key->dtype->size, steps);
}

// Whether a stage's butterflies are too few to fill sectors of memory.
static bool is_short(const ws_fft_leg_t* leg, int stage) {
  const ws_fft_pass_t* pass = &leg->plan->passes[leg->pass];
  int radix = 1;
  for (int i = 0; i <= stage && pass->radices[i]; i++) radix = pass->radices[i];
  const int bytes = pass->length / radix * leg->plan->key.dtype->size;
  return bytes < 2 * WS_FFT_SECTOR_BYTES && bytes % WS_FFT_SECTOR_BYTES;
}

static void design(launch_t* self, const ws_fft_leg_t* legs, int64_t count) {
  ws_fft_kernel_kind_t* kind = &self->kernel.kind;
  const ws_fft_key_t* key = &self->plan->key;
  ws_fft_lines_t lines = {
      count, 1, 1, key->dtype->size >> (legs->source == WS_FFT_FORM_REAL),
      .is_chain = kind->leg_count > 1 && kind->leg_count == kind->transform_count};
  for (const ws_fft_leg_t* leg = legs; leg < legs + kind->leg_count; leg++) {
    lines.team = WS_MAX(lines.team, leg->plan->passes[leg->pass].team);
    lines.places = WS_MAX(lines.places, leg->plan->passes[leg->pass].places);
  }
  const bool writes_across = self->crossings[1] > 0;
  kind->reads_across =
      kind->is_split || (self->crossings[0] ? self->crossings[0] > 0 : writes_across);
  kind->writes_across = kind->is_split ? kind->follows || key->is_across : writes_across;
  if (!key->device->backend->is_host && !kind->is_split) {
    kind->enters_together = !kind->reads_across && is_short(legs, 0);
    kind->leaves_together =
        !kind->writes_across && is_short(&legs[kind->leg_count - 1], WS_FFT_MAX_FACTORS);
  }
  lines.is_across = kind->reads_across || kind->writes_across;
  kind->block = ws_fft_design_block(key->device, key->dtype, &lines);
}

ws_status_t ws_fft_launch(const ws_fft_signals_t* signals, int count, const ws_fft_leg_t* legs,
                          ws_buffer_t* from, ws_buffer_t* to) {
  static ws_map_t between_rooms;
  const ws_fft_job_t* job = signals->job;
  const ws_loop_t* batch = &signals->batch;
  const ws_fft_plan_t* plan = legs->plan;
  ws_device_t* device = plan->key.device;
  ws_graph_t* graph = from && to ? NULL : job->graph;
  const int operands = (graph ? batch->count : 0) + (from != NULL) + (to != NULL);
  const size_t scalar_bytes = graph ? (size_t)ws_emitted_scalar_bytes(graph) : sizeof(int64_t);
  const size_t bytes = sizeof(head_t) + (size_t)count * sizeof(leg_t) + scalar_bytes +
                       (size_t)(batch->rank + operands * (batch->rank + 2)) * sizeof(int64_t);
  WS_TRY(ws_check_argument_bytes(device, bytes + (size_t)(operands + count) * sizeof(ws_memory_t),
                                 operands, batch->rank));
  launch_t self;
  self.signals = signals;
  self.plan = plan;
  self.has_pairs = false;
  self.crossings[0] = self.crossings[1] = 0;
  self.end = self.words + sizeof(head_t) / sizeof *self.words;
  self.kernel.device = device;
  self.kernel.graph = graph;
  ws_fft_kernel_kind_t* kind = &self.kernel.kind;
  *kind = (ws_fft_kernel_kind_t){.device = (uint16_t)device->number,
                                 .is_double = plan->key.dtype->has_float64,
                                 .rank = (uint8_t)batch->rank,
                                 .transform_count = (uint8_t)job->count,
                                 .is_split = plan->pass_count > 1,
                                 .follows = legs->pass > 0};
  for (int i = 0; i < count; i++) add_leg(&self, &legs[i]);
  for (int axis = 0; axis < batch->rank; axis++) *self.end++ = batch->shape[axis];
  add_operands(&self, 0, signals->input_count);
  add_room(&self, ws_argument_read(from, 0));
  kind->input_count = kind->operand_count;
  add_operands(&self, signals->input_count, batch->count);
  add_room(&self, ws_argument_write(to, 0));
  memset(self.end, 0, scalar_bytes);
  if (graph && graph->scalar_bytes) memcpy(self.end, job->scalars, (size_t)graph->scalar_bytes);

  head_t head = make_head(signals, legs);
  design(&self, legs, head.lines);
  const ws_fft_block_t* block = &kind->block;
  if (device->backend->is_host)
    head.groups = ws_divide_up(HOST_BLOCK_POINTS / block->lines, plan->passes[legs->pass].length);
  memcpy(self.words, &head, sizeof head);
  for (int i = 0; i < count; i++)
    self.arguments[operands + i] = ws_argument_read(legs[i].plan->tables, 0);
  self.arguments[operands + count] = ws_argument_bytes(self.words, bytes);
  const ws_builtin_t kernel = {
      device,
      graph ? &graph->kernels : &between_rooms,
      kind,
      offsetof(ws_fft_kernel_kind_t, operands) + (size_t)operands * sizeof *kind->operands,
      ws_fft_write_source,
      &self.kernel,
      .blocks = ws_divide_up(head.lines, (int64_t)block->lines * head.groups),
      .threads = (int64_t)block->lines * block->team,
      .shared = (int64_t)device->backend->has_warps * block->lines * block->pitch *
                plan->key.dtype->size};
  return ws_builtin_launch(&kernel, (size_t)operands + (size_t)count + 1, self.arguments);
}
