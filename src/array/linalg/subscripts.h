// Einstein's notation as arithmetic: what subscripts mean, and in which order to multiply.
#ifndef WS_ARRAY_LINALG_SUBSCRIPTS_H
#define WS_ARRAY_LINALG_SUBSCRIPTS_H

#include "array/basics/array.h"
#include "warpsmith/einsum.h"

// The axes that "..." stands for are the labels that end at WS_MAX_RANK. The letters follow.
enum { WS_LETTERS = 52, WS_LABELS = WS_MAX_RANK + WS_LETTERS };

__extension__ typedef unsigned __int128 ws_label_set_t;

typedef struct ws_labels_t {
  uint8_t count, items[WS_MAX_RANK];
} ws_labels_t;

typedef struct ws_sum_t {
  int count;
  int64_t extents[WS_LABELS];
  ws_labels_t output, inputs[WS_EINSUM_MAX_OPERANDS];
  // The operands are the first terms, and step i makes term count + i from the two of steps[i].
  int steps[WS_EINSUM_MAX_OPERANDS][2];
  // Of each term, the labels that the output or another term has. Axes that stretch do not count.
  ws_label_set_t kept[2 * WS_EINSUM_MAX_OPERANDS];
} ws_sum_t;

static inline ws_label_set_t ws_label_bit(int label) { return (ws_label_set_t)1 << label; }

static inline ws_label_set_t ws_label_set(const ws_labels_t* labels) {
  ws_label_set_t set = 0;
  for (int i = 0; i < labels->count; i++) set |= ws_label_bit(labels->items[i]);
  return set;
}

// A letter, or a dot.
char ws_label_name(int label);

// The labels of operand i's axes that do not stretch.
ws_label_set_t ws_sum_own_labels(const ws_sum_t* sum, int i, const ws_array_t* operand);

// Fills in all but the steps and what is kept.
WS_MUST_CHECK ws_status_t ws_sum_parse(const char* subscripts, size_t count,
                                       ws_array_t* const* operands, ws_sum_t* out_sum);
// Parses, and fills in the rest. `out_dtype` is the descriptor's, which may be NULL. On success,
// the sum is for free.
WS_MUST_CHECK ws_status_t ws_sum_plan(const char* subscripts, size_t count,
                                      ws_array_t* const* operands, const ws_einsum_desc_t* desc,
                                      const ws_dtype_t** out_dtype, ws_sum_t** out_sum);

#endif
