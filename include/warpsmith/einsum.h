// Sums of products in Einstein's notation, with the grammar of numpy.einsum.
//
// The subscripts name each axis of each operand with a letter, as in "bij,bjk->bik". A letter that
// the output lacks is summed over, one that repeats in an operand takes a diagonal, and "..."
// stands for axes that broadcast. Without "->", the output has the letters that occur once, in the
// order of their codes. An axis of extent one stretches to match the other operands'.
#ifndef WARPSMITH_EINSUM_H
#define WARPSMITH_EINSUM_H

#include "warpsmith/array.h"

#define WS_EINSUM_MAX_OPERANDS 256

// Wherever one is taken, NULL means all the defaults.
typedef struct ws_einsum_desc_t {
  size_t struct_size;
  const ws_dtype_t* dtype;  // what the operands are converted to; default: what they promote to
  // The order of the products; default: a cheap one. Each step lists places in the list of
  // operands, and ends with -1. Those operands leave the list, and their product goes to its end.
  size_t path_length;
  const int64_t* path;
} ws_einsum_desc_t;

// The result has any strides. With one operand, no sum and no conversion, it is a view.
WS_STATUS_API ws_einsum(const char* subscripts, size_t count, ws_array_t* const* operands,
                        const ws_einsum_desc_t* desc, ws_array_t** out_array);

// How ws_einsum would multiply. `out_pairs` receives the two places of each of count - 1 steps.
// The description has a line for each, with its cost, and is for ws_string_free.
WS_STATUS_API ws_einsum_path(const char* subscripts, size_t count, ws_array_t* const* operands,
                             const ws_einsum_desc_t* desc, int64_t* out_pairs,
                             char** out_description);

#endif
