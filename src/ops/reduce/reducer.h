// The ways of combining items, each of which is a file or two of kernels/reduce/.
#ifndef WS_OPS_REDUCE_REDUCER_H
#define WS_OPS_REDUCE_REDUCER_H

#include "base/text.h"
#include "layout/dtype.h"

typedef enum ws_reducer_t {
  WS_REDUCER_SUM,
  WS_REDUCER_MEAN,
  WS_REDUCER_PRODUCT,
  WS_REDUCER_MAXIMUM,
  WS_REDUCER_MINIMUM,
  WS_REDUCER_FIRST_MAXIMUM,
  WS_REDUCER_FIRST_MINIMUM,
  WS_REDUCER_VARIANCE,
  WS_REDUCER_DEVIATION,
  WS_REDUCER_CUSTOM,  // the graph's snippet defines it: see kernels/reduce/custom.h
} ws_reducer_t;

static inline bool ws_reducer_finds_position(ws_reducer_t reducer) {
  return reducer == WS_REDUCER_FIRST_MAXIMUM || reducer == WS_REDUCER_FIRST_MINIMUM;
}

static inline bool ws_reducer_finds_spread(ws_reducer_t reducer) {
  return reducer == WS_REDUCER_VARIANCE || reducer == WS_REDUCER_DEVIATION;
}

// The dtype of the kernel's ws_real_t, or NULL where the reducer does not compute with reals.
const ws_dtype_t* ws_reducer_real(ws_reducer_t reducer, const ws_dtype_t* item);

// The size of the kernel's ws_state_t.
int ws_reducer_state_size(ws_reducer_t reducer, const ws_dtype_t* item);

// Appends the reducer, for items that are the graph's operand `operand`.
void ws_reducer_emit(ws_reducer_t reducer, const ws_dtype_t* item, int operand,
                     const ws_dtype_t* result, ws_text_t* source);

// One of several reductions in a kernel.
typedef struct ws_fold_t {
  ws_reducer_t reducer;
  int correction;  // 0 or 1
  const ws_dtype_t* result;
} ws_fold_t;

// The number of its node in a graph, and back.
static inline int ws_fold_number(const ws_fold_t* fold) {
  return 2 * (int)fold->reducer + fold->correction;
}
static inline ws_fold_t ws_fold_of(int number, const ws_dtype_t* result) {
  return (ws_fold_t){(ws_reducer_t)(number / 2), number % 2, result};
}

// Appends its reducer, kernels/reduce/member.h and `file`, unless that is NULL. Their names end
// with _r and `number`.
void ws_fold_emit(const ws_fold_t* fold, const ws_dtype_t* item, int number, const char* file,
                  ws_text_t* source);

// The type that holds a result of each, WS_FOLD_RESULT_BYTES apart.
enum { WS_MAX_FOLDS = 6, WS_FOLD_RESULT_BYTES = 16 };
const ws_dtype_t* ws_fold_results(int count);

#endif
