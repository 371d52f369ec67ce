// The product of two matrices of compressed rows. Operands are contiguous, aligned and not empty.
#ifndef WS_OPS_SPARSE_MULTIPLY_H
#define WS_OPS_SPARSE_MULTIPLY_H

#include "backend/sparse.h"
#include "runtime/memory/operand.h"

// The parts of a matrix of compressed rows.
typedef struct ws_sparse_t {
  const ws_operand_t *indptr, *indices, *data;
} ws_sparse_t;

// The most entries in a row of the left factor that a thread merges.
enum { WS_SPARSE_MAX_WAYS = 32 };

// What a survey finds, as in kernels/sparse/survey.cl.
typedef struct ws_survey_t {
  uint8_t is_malformed, is_unsorted;
  // Whether a row has that many entries. Past WS_SPARSE_MAX_WAYS, each flag is for twice as many.
  uint8_t has_length[WS_SPARSE_MAX_WAYS + 58];
} ws_survey_t;

// Sets the bytes of a ws_survey_t in `flags`, which starts as zeros.
WS_MUST_CHECK ws_status_t ws_sparse_survey_run(const ws_sparse_t* matrix, int64_t columns,
                                               const ws_operand_t* flags);

typedef enum ws_sparse_method_t {
  WS_SPARSE_DECLINED,
  WS_SPARSE_BY_LIBRARY,  // if one loads
  WS_SPARSE_BY_MERGING,  // a thread merges the sorted rows that make one of the product's
  WS_SPARSE_BY_DENSE_ROWS,
} ws_sparse_method_t;

// The factors have one dtype.
typedef struct ws_sparse_plan_t {
  ws_sparse_t left, right;
  int64_t columns;
  // ws_sparse_choose sets these.
  ws_sparse_method_t method;
  int64_t longest_row, shares, room;  // `room` counts int64 of workspace
} ws_sparse_plan_t;

// `found` has the surveys of both factors, which are well formed.
void ws_sparse_choose(ws_sparse_plan_t* plan, const ws_survey_t found[2]);

// Runs one of our kernels. Without `out->data`, `out->indices` gets the length of each row.
WS_MUST_CHECK ws_status_t ws_sparse_multiply_run(const ws_sparse_plan_t* plan,
                                                 const ws_operand_t* room, const ws_sparse_t* out);

// A product by a vendor's library. It starts as {0}, and ends with ws_sparse_call_end.
typedef struct ws_sparse_call_t {
  ws_sparse_job_t* job;
  ws_buffer_t *holder, *rooms[2];  // `holder` owns the job
  const ws_operand_t* parts[WS_SPARSE_PARTS];
} ws_sparse_call_t;

// Computes the product of well-formed, sorted factors, but stores only `indptr`, which is int32.
// `out_entries` receives how many the product has, or -1 if no library takes it.
WS_MUST_CHECK ws_status_t ws_sparse_call_begin(ws_sparse_call_t* call, const ws_sparse_t* left,
                                               const ws_sparse_t* right, int64_t columns,
                                               const ws_operand_t* indptr, int64_t* out_entries);
WS_MUST_CHECK ws_status_t ws_sparse_call_store(ws_sparse_call_t* call, const ws_sparse_t* out);
void ws_sparse_call_end(ws_sparse_call_t* call);

#endif
