#include "ops/fft/pass.h"

#include "base/embedded.h"
#include "graph/define.h"
#include "ops/builtin.h"

enum { HOST_VECTOR_BYTES = 32, HOST_BLOCK_POINTS = 1 << 14 };

// The kernel's ws_job_t.
typedef struct job_t {
  int64_t source_offset, source_stride, result_offset, result_stride;
  int64_t source_steps[WS_FFT_BATCH_RANK], result_steps[WS_FFT_BATCH_RANK];
  int64_t roots, coarse, fine, halves, before, after;
  union {
    float narrow;
    double wide;
  } scale;
  uint32_t extents[WS_FFT_BATCH_RANK], signals, lines, length, spacing, done, turn, fine_bits;
  uint32_t points, given, wanted, signals_first;
  int32_t signs[3];
  uint32_t groups;
  uint8_t radices[WS_FFT_MAX_FACTORS + 1];
} job_t;

// All that the source depends on. It has no padding.
typedef struct kind_t {
  const ws_device_t* device;
  const ws_dtype_t* real;
  int32_t source, result, follows, has_before, has_after;
  int32_t length, lines, team, reads_across, writes_across;
  int64_t is_dense;
} kind_t;

static void write_stages(const kind_t* kind, ws_text_t* source) {
  const ws_fft_factors_t radices = ws_fft_stages(kind->device, kind->length);
  int held = 1;
  ws_text_append(source, "#define WS_STAGES(X)");
  for (int stage = 0, done = 1, roots = 0; stage < radices.count; stage++) {
    const int radix = radices.items[stage];
    ws_text_printf(source, " X(%d, %d, %d)", radix, done, roots);
    held = WS_MAX(held, radix * (int)ws_divide_up(kind->length / radix, kind->team));
    roots += radix + (radix - 1) * done;
    done *= radix;
  }
  ws_text_append(source, "\n");
  ws_source_define(source, "WS_HELD", WS_MAX(held, 16));
}

static ws_status_t write_source(const void* context, ws_text_t* source) {
  const kind_t* kind = context;
  const bool is_host = kind->device->backend->is_host;
  ws_text_printf(source, "#define WS_R %s\n#define WS_NUMBER(x) x%s\n", kind->real->storage_type,
                 kind->real->has_float64 ? "" : "##f");
  const struct {
    const char* name;
    int value;
  } constants[] = {{"WS_SOURCE", kind->source},
                   {"WS_RESULT", kind->result},
                   {"WS_FOLLOWS", kind->follows},
                   {"WS_BEFORE", kind->has_before},
                   {"WS_AFTER", kind->has_after},
                   {"WS_DENSE", (int)kind->is_dense},
                   {"WS_LENGTH", kind->length},
                   {"WS_LINES", kind->lines},
                   {"WS_TEAM", kind->team},
                   {"WS_THREADS", kind->lines * kind->team},
                   {"WS_READS_ACROSS", kind->reads_across},
                   {"WS_WRITES_ACROSS", kind->writes_across},
                   {"WS_MAX_RADIX", WS_FFT_MAX_RADIX}};
  for (size_t i = 0; i < WS_COUNT_OF(constants); i++)
    ws_source_define(source, constants[i].name, constants[i].value);
  if (!is_host) write_stages(kind, source);
  ws_embedded_append(source, "math/dense.h");
  ws_embedded_append(source, "fft/pass.h");
  ws_embedded_append(source, "fft/values.h");
  ws_embedded_append(source, "fft/butterfly.h");
  ws_embedded_append(source, is_host ? "fft/cpu.h" : "fft/block.cl");
  return WS_OK;
}

static job_t make_job(const ws_fft_pass_t* pass, const ws_fft_factors_t* radices) {
  const ws_fft_plan_t* plan = pass->plan;
  const int64_t length = plan->passes.items[pass->number];
  int64_t done = 1;
  for (int i = 0; i < pass->number; i++) done *= plan->passes.items[i];
  job_t job = {.source_offset = pass->source.offset,
               .source_stride = pass->source.stride,
               .result_offset = pass->result.offset,
               .result_stride = pass->result.stride,
               .roots = plan->roots[pass->number],
               .coarse = plan->coarse,
               .fine = plan->fine,
               .halves = plan->halves,
               .before = pass->before,
               .after = pass->after,
               .signals = 1,
               .length = (uint32_t)length,
               .spacing = (uint32_t)(plan->length / length),
               .done = (uint32_t)done,
               .turn = (uint32_t)(plan->length / (done * length)),
               .fine_bits = (uint32_t)plan->fine_bits,
               .points = (uint32_t)plan->key.points,
               .given = (uint32_t)pass->source.count,
               .wanted = (uint32_t)pass->result.count,
               .signals_first = (uint32_t)plan->key.is_across,
               .signs = {pass->signs[0], pass->signs[1], pass->signs[2]},
               .groups = 1};
  if (plan->key.dtype->has_float64)
    job.scale.wide = pass->scale;
  else
    job.scale.narrow = (float)pass->scale;
  for (int axis = 0; axis < WS_FFT_BATCH_RANK; axis++) {
    job.signals *= job.extents[axis] = (uint32_t)pass->extents[axis];
    job.source_steps[axis] = pass->source.steps[axis];
    job.result_steps[axis] = pass->result.steps[axis];
  }
  job.lines = job.signals * job.spacing;
  for (int stage = 0; stage < radices->count; stage++)
    job.radices[stage] = (uint8_t)radices->items[stage];
  return job;
}

// Whether a transform's points are all there, side by side, and pairs are aligned.
static bool is_dense(const ws_signals_t* signals, int64_t points) {
  const int64_t counts[] = {[WS_FFT_FORM_COMPLEX] = points,
                            [WS_FFT_FORM_REAL] = points,
                            [WS_FFT_FORM_HALF] = points / 2 + 1,
                            [WS_FFT_FORM_PAIRS] = 2 * points,
                            [WS_FFT_FORM_FOLDED] = points + 1};
  int64_t bits = signals->offset;
  for (int axis = 0; axis < WS_FFT_BATCH_RANK; axis++) bits |= signals->steps[axis];
  return signals->stride == 1 && signals->count >= counts[signals->form] &&
         (signals->form != WS_FFT_FORM_PAIRS || bits % 2 == 0);
}

static bool lies_across(const ws_signals_t* signals, const job_t* job) {
  return job->extents[0] > 1 && ws_abs(signals->steps[0]) < ws_abs(signals->stride);
}

// A thread takes one butterfly of the widest stage, or as many as make about 8 points.
static void shape_block(const ws_fft_pass_t* pass, const job_t* job,
                        const ws_fft_factors_t* radices, kind_t* kind) {
  const ws_fft_key_t* key = &pass->plan->key;
  const bool is_split = job->spacing > 1;
  kind->reads_across = is_split || lies_across(&pass->source, job);
  kind->writes_across =
      is_split ? kind->follows || job->signals_first : lies_across(&pass->result, job);
  int widest = 1;
  for (int stage = 0; stage < radices->count; stage++)
    widest = WS_MAX(widest, radices->items[stage]);
  const int points = kind->length > 64 && widest < 8 ? 2 * widest : widest;
  const int most =
      (int)WS_MIN(key->device->target->max_threads, key->device->backend->has_warps ? 512 : 256);
  kind->team = (int)WS_MIN(ws_divide_up(kind->length, points), most);
  const int pitch = (kind->length + kind->length / 16) | 1;
  const int room = ws_fft_capacity(key->device, key->dtype) * 17 / 16 / pitch;
  const int wanted = kind->reads_across || kind->writes_across ? 128 / key->dtype->size : 1;
  for (kind->lines = 1; 2 * kind->lines <= WS_MIN(room, most / kind->team); kind->lines *= 2)
    if (kind->lines >= wanted && kind->lines * kind->team >= 128) break;
}

ws_status_t ws_fft_pass_run(const ws_fft_pass_t* pass) {
  static ws_map_t kernels;
  const ws_fft_plan_t* plan = pass->plan;
  ws_device_t* device = plan->key.device;
  kind_t kind = {device,
                 ws_dtype_real(plan->key.dtype),
                 .source = pass->source.form,
                 .result = (int32_t)(pass->result.form == WS_FFT_FORM_HALF ? WS_FFT_FORM_COMPLEX
                                                                           : pass->result.form),
                 .follows = pass->number > 0,
                 .has_before = pass->before != 0,
                 .has_after = pass->after != 0,
                 .length = plan->passes.items[pass->number]};
  const ws_fft_factors_t radices = ws_fft_stages(device, kind.length);
  job_t job = make_job(pass, &radices);
  kind.is_dense = job.length == job.points && !plan->filter &&
                  is_dense(&pass->source, job.length) && is_dense(&pass->result, job.length);
  if (device->backend->is_host) {
    kind.lines = HOST_VECTOR_BYTES / kind.real->size;
    job.groups = (uint32_t)ws_divide_up(HOST_BLOCK_POINTS / kind.lines, kind.length);
    kind.length = ws_fft_capacity(device, plan->key.dtype);
  } else {
    shape_block(pass, &job, &radices, &kind);
  }
  const ws_builtin_t kernel = {device,
                               &kernels,
                               &kind,
                               sizeof kind,
                               write_source,
                               &kind,
                               .blocks = ws_divide_up(job.lines, (int64_t)kind.lines * job.groups),
                               .threads = (int64_t)kind.lines * kind.team};
  const ws_argument_t arguments[] = {
      ws_argument_read(pass->source.buffer, 0), ws_argument_write(pass->result.buffer, 0),
      ws_argument_read(plan->tables, 0), ws_argument_bytes(&job, sizeof job)};
  return ws_builtin_launch(&kernel, WS_COUNT_OF(arguments), arguments);
}
