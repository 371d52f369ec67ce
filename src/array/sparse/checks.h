// What the products of sparse matrices check without looking at the entries.
#ifndef WS_ARRAY_SPARSE_CHECKS_H
#define WS_ARRAY_SPARSE_CHECKS_H

#include "base/error.h"
#include "warpsmith/sparse.h"

// Copies a user's description. `*device` is NULL, or the device that the matrix must be on.
WS_MUST_CHECK ws_status_t ws_csr_read(const ws_csr_t* given, bool needs_indices,
                                      ws_device_t** device, ws_csr_t* out_matrix);

// The dtype of a product of these values.
WS_MUST_CHECK ws_status_t ws_csr_find_dtype(const ws_array_t* a, const ws_array_t* b,
                                            const ws_dtype_t** out_dtype);

#endif
