// Matrix products and their kin, for every numeric dtype, with NumPy's shapes and promotion.
// Integers wrap, and float16 is summed as float32. New arrays are row-major.
#ifndef WARPSMITH_MATMUL_H
#define WARPSMITH_MATMUL_H

#include "warpsmith/array.h"

// Wherever one is taken, NULL means all the defaults.
typedef struct ws_matmul_desc_t {
  size_t struct_size;
  const ws_dtype_t* dtype;  // what the operands are converted to; default: what they promote to
  bool allow_tf32;          // cuBLAS may round float32 operands to 10 bits of fraction, for speed
} ws_matmul_desc_t;

// The last two axes of each operand are its matrices, and the others broadcast. An operand of one
// axis is a row on the left and a column on the right, and adds no axis to the result.
WS_STATUS_API ws_matmul(const ws_array_t* a, const ws_array_t* b, const ws_matmul_desc_t* desc,
                        ws_array_t** out_array);
// The destination has the result's shape, and may overlap the operands. The result must cast to
// its dtype within one kind, or to a higher kind.
WS_STATUS_API ws_matmul_into(const ws_array_t* a, const ws_array_t* b, const ws_matmul_desc_t* desc,
                             ws_array_t* destination);

// The file of the BLAS library that takes the device's large products, or NULL if none loads. A
// NULL device is the current one. The text is the library's.
WS_STATUS_API ws_blas_library(ws_device_t* device, const char** out_path);

// The sum of conj(a) * b along `axis` of each. The other axes broadcast.
WS_STATUS_API ws_vecdot(const ws_array_t* a, const ws_array_t* b, int64_t axis,
                        ws_array_t** out_array);
// The same, into an array of the result's shape.
WS_STATUS_API ws_vecdot_into(const ws_array_t* a, const ws_array_t* b, int64_t axis,
                             ws_array_t* destination);

// Sums the products over `count` pairs of axes. NULL axes are the last of a, and the first of b.
// The result has the remaining axes of a, then those of b.
WS_STATUS_API ws_tensordot(ws_array_t* a, ws_array_t* b, int count, const int64_t* a_axes,
                           const int64_t* b_axes, ws_array_t** out_array);

// Over the last axis of a, and the last but one of b, or its only one. Both this and the next
// multiply if an operand has no axes.
WS_STATUS_API ws_dot(ws_array_t* a, ws_array_t* b, ws_array_t** out_array);
// Over the last axis of each.
WS_STATUS_API ws_inner(ws_array_t* a, ws_array_t* b, ws_array_t** out_array);

// These two read each operand as one row-major vector.
WS_STATUS_API ws_outer(ws_array_t* a, ws_array_t* b, ws_array_t** out_array);
// The sum of conj(a) * b.
WS_STATUS_API ws_vdot(ws_array_t* a, ws_array_t* b, ws_array_t** out_array);

#endif
