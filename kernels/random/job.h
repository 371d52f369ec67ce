// A draw's arguments. Each pack of neighbouring results comes from one block of Philox, whose
// counter holds the pack's number and the draw's position. So no result depends on the launch.
//
// The planner defines:
//   WS_T, WS_SIZE         a result's stored type, and its size
//   WS_P                  the type of the distribution's two parameters
//   WS_COUNT              results in a pack
//   WS_ARRAY_0, WS_ARRAY_1  whether each parameter is an array
//   WS_RANK               the axes over which those arrays are walked, or 0

typedef union {
  WS_P value;
  ws_u64 room;
} ws_scalar_t;

// src/ops/random/random.c writes this.
typedef struct {
  ws_u64 key;
  ws_i64 size, offset;
  ws_scalar_t scalars[2];
  ws_u64 excluded;  // 1 if integers stop before their second parameter, else 0
#if WS_RANK
  ws_i64 offsets[2];
  struct {
    ws_i64 extent, strides[2];
  } axes[WS_RANK];  // the fastest first
#endif
} ws_job_t;

typedef struct {
  WS_P first[WS_COUNT], second[WS_COUNT];
} ws_pack_parameters_t;

typedef struct {
  WS_T elements[WS_COUNT];
} ws_pack_t;

#if WS_RANK
#define WS_ARRAY_PARAMETERS WS_GLOBAL const char *firsts, WS_GLOBAL const char *seconds,
#define WS_ARRAYS firsts, seconds,
#else
#define WS_ARRAY_PARAMETERS
#define WS_ARRAYS
#endif

#define WS_PARAMETERS \
  WS_GLOBAL char *buffer, WS_ARRAY_PARAMETERS const ws_u64 position, const ws_job_t job

// The counter of pack `first + step`. The sum carries nothing into its high half.
WS_FUNCTION ws_philox_t ws_counter(ws_u64 position, ws_i64 first, ws_u32 step) {
  const ws_philox_t counter = {(ws_u32)first + step, 0, (ws_u32)position,
                               (ws_u32)(position >> 32) << 16 | (ws_u32)(first >> 32)};
  return counter;
}

WS_FUNCTION ws_pack_parameters_t ws_read_parameters(WS_ARRAY_PARAMETERS const ws_job_t* job,
                                                    ws_i64 pack) {
  ws_pack_parameters_t parameters;
#if WS_RANK
  ws_i64 offsets[2] = {0, 0}, along = 0;
#endif
  WS_UNROLL
  for (int i = 0; i < WS_COUNT; i++) {
    parameters.first[i] = job->scalars[0].value;
    parameters.second[i] = job->scalars[1].value;
#if WS_RANK
    if (i && ++along < job->axes[0].extent) {
      offsets[0] += job->axes[0].strides[0];
      offsets[1] += job->axes[0].strides[1];
    } else {
      // Places past the end repeat the last element.
      ws_i64 rest = pack * WS_COUNT + i < job->size ? pack * WS_COUNT + i : job->size - 1;
      offsets[0] = job->offsets[0];
      offsets[1] = job->offsets[1];
      WS_UNROLL
      for (int axis = 0; axis < WS_RANK; axis++) {
        const ws_i64 quotient = axis + 1 < WS_RANK ? rest / job->axes[axis].extent : 0;
        const ws_i64 index = rest - quotient * job->axes[axis].extent;
        if (!axis) along = index;
        offsets[0] += index * job->axes[axis].strides[0];
        offsets[1] += index * job->axes[axis].strides[1];
        rest = quotient;
      }
    }
    if (WS_ARRAY_0) parameters.first[i] = *(WS_GLOBAL const WS_P*)(firsts + offsets[0]);
    if (WS_ARRAY_1) parameters.second[i] = *(WS_GLOBAL const WS_P*)(seconds + offsets[1]);
#endif
  }
  return parameters;
}
