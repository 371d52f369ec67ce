// From a routine's call to a kernel's source and arguments.
#include "ops/linalg/routine.h"

#include "base/embedded.h"
#include "graph/define.h"
#include "ops/builtin.h"

enum { COLUMNS_IN_PART = 8, LONE_THREADS = 64, HOST_BLOCK_WORK = 1 << 16 };

static const struct {
  const char *function, *file;
} routines[] = {[WS_ROUTINE_LU] = {"ws_lu", "linalg/dense/lu.h"},
                [WS_ROUTINE_SUBSTITUTE] = {"ws_substitute", "linalg/dense/lu.h"},
                [WS_ROUTINE_CHOLESKY] = {"ws_cholesky", "linalg/dense/cholesky.h"},
                [WS_ROUTINE_QR] = {"ws_qr", "linalg/dense/qr.h"},
                [WS_ROUTINE_EXPAND] = {"ws_expand", "linalg/dense/qr.h"},
                [WS_ROUTINE_EIGH] = {"ws_eigh", "linalg/dense/jacobi.h"},
                [WS_ROUTINE_SVD] = {"ws_svd", "linalg/dense/jacobi.h"},
                [WS_ROUTINE_SOLVE] = {"ws_solve", "linalg/dense/lu.h"},
                [WS_ROUTINE_DETERMINANT] = {"ws_determinant", "linalg/dense/lu.h"},
                [WS_ROUTINE_SCREEN] = {"ws_screen", "linalg/dense/guards.h"},
                [WS_ROUTINE_REPORT] = {"ws_report", "linalg/dense/guards.h"}};

// The kernel's ws_job_t.
typedef struct job_t {
  ws_slot_t slots[WS_SLOT_COUNT];
  int64_t units, units_in_block, parts;
  int32_t m, n, k, options;
} job_t;

// All that the source depends on. It has no padding. kernels/linalg/dense/team.h has the meanings.
typedef struct kind_t {
  const ws_device_t* device;
  const ws_dtype_t* dtype;
  int32_t routine, m, n, room, homes, team;
} kind_t;

static int threads_of(const kind_t* kind) {
  return kind->team > 1 ? kind->team : (int)WS_MIN(LONE_THREADS, kind->device->target->max_threads);
}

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
                   {"WS_THREADS", threads_of(kind)},
                   {"WS_PART", COLUMNS_IN_PART},
                   WS_ROUTINE_OPTIONS(OPTION)};
  for (size_t i = 0; i < WS_COUNT_OF(constants); i++)
    ws_source_define(source, constants[i].name, constants[i].value);
  ws_embedded_append(source, "math/dense.h");
  ws_embedded_append(source, "linalg/dense/number.h");
  ws_embedded_append(source, "linalg/dense/team.h");
  ws_embedded_append(source, routines[kind->routine].file);
  ws_embedded_append(source, "linalg/dense/main.h");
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

// Finds the matrix a home and a team.
static void house(const job_t* job, kind_t* kind) {
  const ws_target_t* target = kind->device->target;
  const bool is_host = kind->device->backend->is_host;
  const bool is_column = kind->routine == WS_ROUTINE_SUBSTITUTE;
  const int side = is_column ? job->m : WS_MAX(job->m, job->n);
  kind->team = 1;
  if (kind->routine == WS_ROUTINE_REPORT) return;
  if (kind->routine != WS_ROUTINE_SCREEN &&
      side <= (is_column && kind->device->backend->has_warps ? WS_PANEL : WS_SMALL_SIDE)) {
    kind->m = job->m;
    kind->n = is_column ? 1 : job->n;
    return;
  }
  if (is_host || kind->routine == WS_ROUTINE_DETERMINANT || (is_column && side <= WS_PANEL)) return;
  kind->team = side <= 32 ? 32 : side <= 64 ? 64 : 256;
  while (kind->team > target->max_threads) kind->team /= 2;
  if (kind->team < 4) kind->team = 1;
  if (side > 64 || is_column || kind->team == 1 || kind->routine == WS_ROUTINE_SCREEN) return;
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
  if (routine == WS_ROUTINE_SUBSTITUTE || routine == WS_ROUTINE_SCREEN) job.parts = given.n;
  if (routine == WS_ROUTINE_SOLVE) job.parts = ws_divide_up(job.k = given.n, COLUMNS_IN_PART);
  if (routine == WS_ROUTINE_SOLVE || routine == WS_ROUTINE_DETERMINANT)
    job.m = job.n = (int)call->slots[WS_SLOT_SOURCE]->layout.shape[1];
  job.units = given.count * job.parts;

  ws_device_t* device = buffers[WS_SLOT_A]->device;
  kind_t kind = {device, routine == WS_ROUTINE_REPORT ? WS_FLOAT32 : given.dtype,
                 .routine = (int32_t)routine};
  house(&job, &kind);
  const int64_t work =
      (int64_t)job.m * WS_MIN(job.m, job.n) * (routine >= WS_ROUTINE_EIGH ? 32 : 8);
  job.units_in_block = device->backend->is_host ? ws_divide_up(HOST_BLOCK_WORK, work)
                                                : threads_of(&kind) / kind.team;
  const ws_builtin_t kernel = {device,
                               &kernels,
                               &kind,
                               sizeof kind,
                               write_source,
                               &kind,
                               .blocks = ws_divide_up(job.units, job.units_in_block),
                               .threads = threads_of(&kind)};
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
