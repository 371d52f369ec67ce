// From a routine's call to a kernel's source and arguments.
#include "ops/linalg/routine.h"

#include <stdio.h>

#include "base/embedded.h"
#include "graph/define.h"
#include "ops/builtin.h"

enum {
  LONE_THREADS = 64,
  WARP = 32,
  FEW_MATRICES = 1 << 14,
  HOST_BLOCK_WORK = 1 << 16,
  BLOCK_BYTES = 20 << 10,  // of shared memory, beyond which a block has fewer threads
};

// A family of kernels is a folder of kernels/linalg/, whose team.h says how it works.
enum { DENSE, LANES, GROUPS };
static const char* const folders[] = {"dense", "lanes", "cpu"};

static const struct {
  const char *function, *files[3];  // of each family
} routines[] = {[WS_ROUTINE_LU] = {"ws_lu", {"lu", "lu", "lu"}},
                [WS_ROUTINE_SUBSTITUTE] = {"ws_substitute", {"lu"}},
                [WS_ROUTINE_CHOLESKY] = {"ws_cholesky", {"cholesky", "cholesky", "cholesky"}},
                [WS_ROUTINE_QR] = {"ws_qr", {"qr"}},
                [WS_ROUTINE_EXPAND] = {"ws_expand", {"qr"}},
                [WS_ROUTINE_EIGH] = {"ws_eigh", {"jacobi", "eigh", "jacobi"}},
                [WS_ROUTINE_SVD] = {"ws_svd", {"jacobi", "svd", "jacobi"}},
                [WS_ROUTINE_SOLVE] = {"ws_solve", {"lu", "lu", "lu"}},
                [WS_ROUTINE_DETERMINANT] = {"ws_determinant", {"lu", "lu", "lu"}},
                [WS_ROUTINE_SCREEN] = {"ws_screen", {"guards"}},
                [WS_ROUTINE_REPORT] = {"ws_report", {"guards"}},
                [WS_ROUTINE_UNPACK] = {"ws_unpack_vector", {"guards"}}};

// The kernel's ws_job_t.
typedef struct job_t {
  ws_slot_t slots[WS_SLOT_COUNT];
  int64_t units, units_in_block, parts;
  int32_t m, n, k, options;
} job_t;

// All that the source depends on. It has no padding. Each team.h of kernels/linalg/ has the
// meanings.
typedef struct kind_t {
  const ws_device_t* device;
  const ws_dtype_t* dtype;
  int32_t routine, options, m, n, k, room, homes, team, threads, staged, stage, family;
} kind_t;

static ws_status_t write_source(const void* context, ws_text_t* source) {
  const kind_t* kind = context;
  const bool is_double = kind->dtype->has_float64;
  ws_text_printf(source,
                 "#define WS_T %s\n#define WS_R %s\n#define WS_NUMBER(x) x%s\n"
                 "#define WS_EPSILON %s\n#define WS_ROUTINE %s\n",
                 kind->dtype->storage_type, ws_dtype_real(kind->dtype)->storage_type,
                 is_double ? "" : "##f", is_double ? "0x1p-53" : "0x1p-24f",
                 routines[kind->routine].function);
#define OPTION(name, value) {#name, value},
  const struct {
    const char* name;
    int value;
  } constants[] = {{"WS_IS_COMPLEX", kind->dtype->kind == WS_KIND_COMPLEX},
                   {"WS_MAX_EXPONENT", is_double ? 1022 : 126},
                   {"WS_M", kind->m},
                   {"WS_N", kind->n},
                   {"WS_ROOM", kind->room},
                   {"WS_HOMES", kind->homes},
                   {"WS_TEAM", kind->team},
                   {"WS_THREADS", kind->threads},
                   {"WS_K", kind->k},
                   {"WS_OPTIONS", kind->options},
                   {"WS_STAGED", kind->staged},
                   {"WS_STAGE", kind->stage},
                   WS_ROUTINE_OPTIONS(OPTION)};
  for (size_t i = 0; i < WS_COUNT_OF(constants); i++)
    ws_source_define(source, constants[i].name, constants[i].value);
  ws_embedded_append(source, "math/dense.h");
  ws_embedded_append(source, "linalg/dense/number.h");
  ws_embedded_append(source, "linalg/dense/job.h");
  ws_embedded_append(source, "linalg/dense/pivots.h");
  ws_embedded_append(source, "linalg/dense/rotation.h");
  const char* const files[] = {"team", routines[kind->routine].files[kind->family], "main"};
  for (size_t i = 0; i < WS_COUNT_OF(files); i++) {
    char path[64];
    snprintf(path, sizeof path, "linalg/%s/%s.h", folders[kind->family], files[i]);
    ws_embedded_append(source, path);
  }
  return WS_OK;
}

ws_solver_job_t ws_routine_describe(const ws_routine_call_t* call, ws_buffer_t** out_buffers) {
  const ws_layout_t* a = &call->slots[WS_SLOT_A]->layout;
  ws_solver_job_t job = {a->dtype,         call->routine, (int)a->shape[1],    (int)a->shape[2],
                         call->reflectors, call->options, .count = a->shape[0]};
  for (int slot = 0; slot < WS_SLOT_COUNT; slot++) {
    const ws_operand_t* operand = call->slots[call->slots[slot] ? slot : WS_SLOT_A];
    const ws_layout_t* layout = &operand->layout;
    out_buffers[slot] = operand->buffer;
    job.slots[slot] =
        (ws_slot_t){layout->offset, layout->strides[0], layout->strides[1] / layout->dtype->size,
                    layout->ndim > 2 ? layout->strides[2] / layout->dtype->size : 0};
  }
  return job;
}

static bool fits_lanes(const ws_device_t* device, ws_routine_t routine, int64_t m, int64_t n) {
  const ws_target_t* target = device->target;
  return m == n && n <= WS_LANES_SIDE &&
         (device->backend->is_host
              ? routines[routine].files[GROUPS] != NULL
              : routines[routine].files[LANES] && target->is_gpu && target->max_threads >= WARP);
}

// The QR that finishes an SVD's vectors has no lanes.
bool ws_routine_is_small(const ws_device_t* device, ws_routine_t routine, int64_t m, int64_t n) {
  return WS_MAX(m, n) <= WS_SMALL_SIDE ||
         (routine != WS_ROUTINE_SVD && fits_lanes(device, routine, m, n));
}

// The most threads whose shared memory leaves room for other blocks.
static int threads_for(const kind_t* kind, int64_t thread_bytes) {
  int threads = 4 * WARP;
  while (threads > WARP &&
         (threads * thread_bytes > BLOCK_BYTES || threads > kind->device->target->max_threads))
    threads /= 2;
  return threads;
}

static bool suits_lanes(const job_t* job, const kind_t* kind) {
  if (!fits_lanes(kind->device, (ws_routine_t)kind->routine, job->m, job->n)) return false;
  if (kind->device->backend->is_host || job->n > WS_SMALL_SIDE) return true;
  // A thread's own matrix costs fewer instructions, as long as its registers hold it.
  const int columns = job->n + (kind->routine == WS_ROUTINE_SOLVE && job->k > 2 ? job->k : 0);
  const int bytes = job->n * columns * kind->dtype->size;
  if (kind->routine == WS_ROUTINE_EIGH ||
      kind->routine == WS_ROUTINE_SVD)  // few threads would each take long
    return bytes > 160 || (job->n > 3 && job->units <= FEW_MATRICES);
  return bytes > (kind->routine == WS_ROUTINE_CHOLESKY ? 256 : 512);
}

static void house_in_lanes(const job_t* job, kind_t* kind) {
  const bool is_host = kind->device->backend->is_host, solves = kind->routine == WS_ROUTINE_SOLVE;
  kind->family = is_host ? GROUPS : LANES;
  kind->options = job->options;
  kind->n = job->n;
  kind->k = solves && !(job->options & WS_INVERTS) && job->k <= (is_host ? 1 : 2);
  if (is_host) {
    kind->team = kind->dtype->size > 8 ? 4 : 8;
    kind->threads = 1;
  } else {
    kind->team = 1 << ws_log2_up((uint64_t)WS_MAX(job->n, solves ? job->k : 0));
    kind->threads = threads_for(kind, (int64_t)job->n * kind->dtype->size + 32);
  }
}

static bool is_dense(const ws_slot_t* slot, int64_t m, int64_t n, int64_t size) {
  return slot->step == m * n * size && (m == 1 || slot->row == n) && (n == 1 || slot->column == 1);
}

// For a matrix in each thread, on a GPU.
static void stage(const job_t* job, kind_t* kind) {
  const int size = kind->dtype->size, columns = kind->k ? kind->k : job->n;
  const int elements = job->m * WS_MAX(job->n, columns) | 1;
  const bool has_a = kind->routine != WS_ROUTINE_DETERMINANT;
  const bool has_b = kind->routine == WS_ROUTINE_SVD || (kind->k && !(job->options & WS_INVERTS));
  const int staged =
      is_dense(&job->slots[WS_SLOT_SOURCE], job->m, job->n, size) << WS_SLOT_SOURCE |
      (has_a && is_dense(&job->slots[WS_SLOT_A], job->m, columns, size)) << WS_SLOT_A |
      (has_b && is_dense(&job->slots[WS_SLOT_B], job->m, columns, size)) << WS_SLOT_B;
  const int results = has_a << WS_SLOT_A | (kind->routine == WS_ROUTINE_SVD) << WS_SLOT_B;
  if ((staged & results) != results || kind->threads < WARP ||
      (int64_t)WARP * elements * size > kind->device->target->max_shared)
    return;
  kind->staged = staged;
  kind->stage = elements;
  kind->threads = threads_for(kind, (int64_t)elements * size);
}

// Finds the matrix a home and a team.
static void house(const job_t* job, kind_t* kind) {
  const ws_target_t* target = kind->device->target;
  const bool is_host = kind->device->backend->is_host;
  const bool is_column = kind->routine == WS_ROUTINE_SUBSTITUTE;
  const bool is_guard = kind->routine >= WS_ROUTINE_SCREEN;
  const int side = is_column ? job->m : WS_MAX(job->m, job->n);
  kind->team = 1;
  kind->threads = (int)WS_MIN(LONE_THREADS, target->max_threads);
  if (kind->routine == WS_ROUTINE_REPORT) return;
  if (!is_guard &&
      side <= (is_column && kind->device->backend->has_warps ? WS_PANEL : WS_SMALL_SIDE)) {
    kind->m = job->m;
    kind->n = is_column ? 1 : job->n;
    if (kind->routine == WS_ROUTINE_SOLVE) kind->k = job->k, kind->options = job->options;
    if (target->is_gpu && !is_column) stage(job, kind);
    return;
  }
  if (is_host || kind->routine == WS_ROUTINE_DETERMINANT || (is_column && side <= WS_PANEL)) return;
  kind->team = side <= 32 ? 32 : side <= 64 ? 64 : 256;
  while (kind->team > target->max_threads) kind->team /= 2;
  if (kind->team < 4) kind->team = 1;
  if (kind->team > 1) kind->threads = kind->team;
  if (side > 64 || is_column || kind->team == 1 || is_guard) return;
  const int room = side <= 16 ? 17 * 16 : side <= 32 ? 33 * 32 : 65 * 64;
  kind->homes = kind->routine == WS_ROUTINE_EIGH || kind->routine == WS_ROUTINE_SVD ? 2 : 1;
  if (room * kind->homes * kind->dtype->size + 2048 <= WS_MIN(target->max_shared, 48 << 10))
    kind->room = room;
}

ws_status_t ws_routine_launch(const ws_routine_call_t* call) {
  static ws_map_t kernels;
  ws_buffer_t* buffers[WS_SLOT_COUNT];
  const ws_solver_job_t given = ws_routine_describe(call, buffers);
  const ws_routine_t routine = call->routine;
  job_t job = {.parts = 1, .m = given.m, .n = given.n, .k = given.k, .options = given.options};
  for (int slot = 0; slot < WS_SLOT_COUNT; slot++) job.slots[slot] = given.slots[slot];
  if (routine == WS_ROUTINE_SUBSTITUTE || routine == WS_ROUTINE_SCREEN ||
      routine == WS_ROUTINE_UNPACK)
    job.parts = given.n;
  if (routine == WS_ROUTINE_SOLVE) job.k = given.n;
  if (routine == WS_ROUTINE_SOLVE || routine == WS_ROUTINE_DETERMINANT)
    job.m = job.n = (int)call->slots[WS_SLOT_SOURCE]->layout.shape[1];
  job.units = given.count * job.parts;

  ws_device_t* device = buffers[WS_SLOT_A]->device;
  kind_t kind = {device, routine == WS_ROUTINE_REPORT ? WS_FLOAT32 : given.dtype,
                 .routine = (int32_t)routine};
  (suits_lanes(&job, &kind) ? house_in_lanes : house)(&job, &kind);
  const int64_t work =
      (int64_t)job.m * WS_MIN(job.m, job.n) * (routine >= WS_ROUTINE_EIGH ? 32 : 8);
  job.units_in_block = device->backend->is_host
                           ? ws_round_up(ws_divide_up(HOST_BLOCK_WORK, work), kind.team)
                           : kind.threads / kind.team;
  const ws_builtin_t kernel = {device,
                               &kernels,
                               &kind,
                               sizeof kind,
                               write_source,
                               &kind,
                               .blocks = ws_divide_up(job.units, job.units_in_block),
                               .threads = kind.threads};
  const bool reads_b = routine == WS_ROUTINE_SOLVE;
  const ws_argument_t arguments[] = {
      ws_argument_read(buffers[WS_SLOT_SOURCE], 0),
      ws_argument_write(buffers[WS_SLOT_A], 0),
      (reads_b ? ws_argument_read : ws_argument_write)(buffers[WS_SLOT_B], 0),
      ws_argument_write(buffers[WS_SLOT_VECTOR], 0),
      ws_argument_write(call->flag, 0),
      ws_argument_bytes(&job, sizeof job)};
  return ws_builtin_launch(&kernel, WS_COUNT_OF(arguments), arguments);
}
