// Visiting the true elements of a mask. A block takes a tile of WS_TILE positions. One step counts
// each tile's true elements; once a scan has added those up, the others know each element's rank.
// They never exceed a tile's count, even if another thread has changed the mask meanwhile.
//
// The planner defines WS_STEP, WS_THREADS, WS_TILE, WS_WORD, and a walk over the mask's shape whose
// one operand is the table.

#define WS_COUNT 0
#define WS_LOCATE 1  // writes each element's index to the list
#define WS_GATHER 2
#define WS_SCATTER 3

// src/ops/index/mask.c writes this.
typedef struct {
  ws_i64 size, mask_offset;
  ws_i64 list_offset, list_stride, axis_stride;
} ws_job_t;

#define WS_PARAMETERS                                                                     \
  WS_GLOBAL const char *mask, WS_GLOBAL const ws_i64 *ends, WS_GLOBAL const char *source, \
      WS_GLOBAL char *target, const ws_walk_t walk, const ws_job_t job

// A true element: it lies `ahead` of the position `start`.
typedef struct {
  ws_index_t start;
  int ahead;
  ws_i64 rank;
} ws_hit_t;

WS_FUNCTION ws_i64 ws_offset(const ws_walk_t* walk, const ws_job_t* job, ws_hit_t hit,
                             bool is_in_table) {
  if (!is_in_table) return job->list_offset + hit.rank * job->list_stride;
  return ws_advance(walk, ws_origin(walk), 0, WS_RANK, hit.start, hit.ahead).at[0];
}

WS_FUNCTION WS_WORD ws_fetch(WS_GLOBAL const char* source, const ws_walk_t* walk,
                             const ws_job_t* job, ws_hit_t hit) {
  return ws_get_0(source + ws_offset(walk, job, hit, WS_STEP == WS_GATHER));
}

WS_FUNCTION void ws_deliver(WS_GLOBAL char* target, const ws_walk_t* walk, const ws_job_t* job,
                            ws_hit_t hit, WS_WORD word) {
  *(WS_GLOBAL WS_WORD*)(target + ws_offset(walk, job, hit, WS_STEP == WS_SCATTER)) = word;
}

WS_FUNCTION void ws_put_index(WS_GLOBAL char* target, const ws_walk_t* walk, const ws_job_t* job,
                              ws_hit_t hit) {
  WS_GLOBAL char* row = target + ws_offset(walk, job, hit, false);
  ws_index_t position = hit.start + hit.ahead;
  WS_UNROLL
  for (int axis = 0; axis < WS_RANK; axis++) {
    const ws_index_t rest = axis + 1 < WS_RANK ? ws_quotient(position, walk->axes[axis]) : 0;
    *(WS_GLOBAL ws_i64*)(row + (WS_RANK - 1 - axis) * job->axis_stride) =
        position - rest * (ws_index_t)walk->axes[axis].extent;
    position = rest;
  }
}

// What kernels/scan/lanes.h needs to add up counts.
#define WS_COLUMNS 1
typedef ws_u32 ws_state_t;
WS_FUNCTION ws_state_t ws_identity(void) { return 0; }
WS_FUNCTION ws_state_t ws_merge(ws_state_t a, ws_state_t b) { return a + b; }
