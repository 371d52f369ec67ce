// Linear systems and factorisations, as numpy.linalg defines them.
//
// The last two axes of an operand are its matrices, and the others are a batch. Operands have any
// strides, and are not changed. Integers count as float64, and float16 is refused. Results are
// row-major.
//
// A singular matrix, one that is not positive definite, or an iteration that does not converge,
// gives WS_ERROR_VALUE, anywhere in a batch. So the functions that can meet one wait for the
// device. In a recording, the first wait after a replay gives the error.
#ifndef WARPSMITH_LINALG_H
#define WARPSMITH_LINALG_H

#include "warpsmith/array.h"

// The x for which a @ x = b. The batches broadcast.
WS_STATUS_API ws_solve(ws_array_t* a, ws_array_t* b, ws_array_t** out_x);
// The same with one triangle of a. With `is_unit`, its diagonal counts as ones.
WS_STATUS_API ws_solve_triangular(ws_array_t* a, ws_array_t* b, bool is_upper, bool is_unit,
                                  ws_array_t** out_x);
// The inverse of each matrix of a.
WS_STATUS_API ws_inv(ws_array_t* a, ws_array_t** out_inverse);

// These three accept singular matrices, and do not wait.
WS_STATUS_API ws_det(ws_array_t* a, ws_array_t** out_determinant);
// The determinant is sign * exp(logarithm).
WS_STATUS_API ws_slogdet(ws_array_t* a, ws_array_t** out_sign, ws_array_t** out_logarithm);
// For square or tall matrices: L, without its diagonal of ones, and U in one matrix. Step i
// exchanged rows i and pivots[i], which are int32 and count from zero.
WS_STATUS_API ws_lu_factor(ws_array_t* a, ws_array_t** out_factors, ws_array_t** out_pivots);

// The lower triangular L for which a = L @ conj(L).T. It reads the lower triangle.
WS_STATUS_API ws_cholesky(ws_array_t* a, ws_array_t** out_lower);

// Q has min(rows, columns) columns, or with `is_complete` is square. `out_q` may be NULL.
WS_STATUS_API ws_qr(ws_array_t* a, bool is_complete, ws_array_t** out_q, ws_array_t** out_r);
// R and Householder's reflectors in one matrix, and their factors, as LAPACK's geqrf gives them.
WS_STATUS_API ws_qr_reflectors(ws_array_t* a, ws_array_t** out_factors, ws_array_t** out_tau);

// The eigenvalues of a Hermitian matrix, in rising order. It reads the lower triangle. Eigenvectors
// are columns, and `out_vectors` may be NULL.
WS_STATUS_API ws_eigh(ws_array_t* a, ws_array_t** out_values, ws_array_t** out_vectors);
// The same for any square matrix, in no order. Both results are complex. The host's LAPACK does it,
// unless cuSOLVER takes a large one.
WS_STATUS_API ws_eig(ws_array_t* a, ws_array_t** out_values, ws_array_t** out_vectors);

// a = u @ diag(s) @ vh, with s in falling order. With `is_complete`, u and vh are square. `out_u`
// and `out_vh` may both be NULL.
WS_STATUS_API ws_svd(ws_array_t* a, bool is_complete, ws_array_t** out_u, ws_array_t** out_s,
                     ws_array_t** out_vh);

// The file of the library that takes the device's large factorisations, or NULL if none loads. A
// NULL device is the current one. The text is the library's.
WS_STATUS_API ws_lapack_library(ws_device_t* device, const char** out_path);

#endif
