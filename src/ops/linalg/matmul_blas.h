// Handing matrix products to a BLAS library.
#ifndef WS_OPS_LINALG_MATMUL_BLAS_H
#define WS_OPS_LINALG_MATMUL_BLAS_H

#include "backend/blas.h"
#include "ops/linalg/matmul_plan.h"

// The library that should compute the product, or NULL. It is loaded if this is its first use.
WS_MUST_CHECK ws_status_t ws_blas_choose(const ws_product_t* product, const ws_dtype_t* dtype,
                                         const ws_blas_t** out_blas);

// Whether a BLAS can take the operand's strides.
bool ws_blas_can_address(const ws_product_t* product, int operand);

WS_MUST_CHECK ws_status_t ws_blas_run(const ws_blas_t* blas, const ws_product_t* product,
                                      bool allows_tf32);

#endif
