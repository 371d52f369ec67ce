// Matrices in compressed sparse row form, and their products with dense arrays.
#ifndef WARPSMITH_SPARSE_H
#define WARPSMITH_SPARSE_H

#include "warpsmith/array.h"

// Row r has the entries from indptr[r] up to indptr[r + 1]. They may repeat, and be in any order.
typedef struct ws_csr_t {
  size_t struct_size;
  ws_array_t* data;
  ws_array_t* indices;  // each entry's column; int32 or int64
  ws_array_t* indptr;   // one more than the rows; int32 or int64
  // The most entries in a row, or 0 if that is not known. It only chooses among kernels.
  int64_t longest_row;
} ws_csr_t;

// The matrix times a vector or a matrix, in their common dtype, which is not bool or float16.
// Nothing waits for the device, so the structure is not checked. A malformed one gives wrong
// values, but no access outside the arrays.
WS_STATUS_API ws_csr_matmul(const ws_csr_t* matrix, ws_array_t* dense, ws_array_t** out_array);

// The sum of each row's entries. `indices` is not used, and may be NULL.
WS_STATUS_API ws_csr_sum_rows(const ws_csr_t* matrix, ws_array_t** out_array);

// The product of two sparse matrices, of which `right` has that many columns, in their common
// dtype. It checks both structures, and waits for the device. `out_parts` receives the product's
// data, indices and indptr. The columns of each row ascend, and zeros are kept.
//
// All three are NULL if a factor is empty, or if the two suit neither our kernels nor a vendor's
// library. On a GPU the columns must ascend in each row. Our kernel there also needs short rows,
// and cuSPARSE large factors of floats with int32 indices.
WS_STATUS_API ws_csr_multiply(const ws_csr_t* left, const ws_csr_t* right, int64_t columns,
                              ws_array_t* out_parts[3]);

#endif
