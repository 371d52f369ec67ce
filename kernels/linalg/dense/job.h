// The arguments of the kernels for factorisations. src/backend/solver.h says what each routine does
// with its operands, and names the options.

// src/ops/linalg/routine.c writes this. The offset and the step to the next matrix count bytes.
typedef struct {
  ws_i64 offset, step, row, column;
} ws_place_t;

typedef struct {
  ws_place_t source, a, b, vector;
  ws_i64 units, units_in_block, parts;  // a matrix has `parts` units
  ws_i32 m, n, k, options;
} ws_job_t;

#define WS_PARAMETERS                                                             \
  WS_GLOBAL const char *all_source, WS_GLOBAL char *all_a, WS_GLOBAL char *all_b, \
      WS_GLOBAL char *all_vector, WS_GLOBAL ws_i64 *flag, const ws_job_t job

typedef struct {
  WS_GLOBAL WS_T* at;
  ws_i64 row, column;
  bool is_staged;  // see team.h
} ws_stored_t;

// One matrix of an operand, among WS_PARAMETERS.
#define WS_STORED(name, matrix, is_staged)                                                  \
  {                                                                                         \
    (WS_GLOBAL WS_T*)(all_##name + job.name.offset + (matrix)*job.name.step), job.name.row, \
        job.name.column, is_staged                                                          \
  }

#define WS_AT(matrix, i, j) (matrix).at[(i) * (matrix).row + (j) * (matrix).column]
