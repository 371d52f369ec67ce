// A matrix of compressed rows times a dense one. Operands are contiguous and aligned.
#ifndef WS_OPS_SPARSE_PRODUCT_H
#define WS_OPS_SPARSE_PRODUCT_H

#include "runtime/memory/operand.h"

// `out`, `data` and `dense` have one dtype, and none is empty.
typedef struct ws_sparse_product_t {
  const ws_operand_t *out, *indptr, *data;
  const ws_operand_t *indices, *dense;  // NULL to sum the rows
  int64_t longest_row;                  // 0 if it is not known
} ws_sparse_product_t;

// Into how many tiles the product divides the entries; 0 if it goes row by row.
int64_t ws_sparse_tiles(const ws_sparse_product_t* product);

// With tiles, `firsts` has an int64 for each and one more, and `carries` an element for each.
WS_MUST_CHECK ws_status_t ws_sparse_product_run(const ws_sparse_product_t* product,
                                                const ws_operand_t* firsts,
                                                const ws_operand_t* carries);

#endif
