// Discrete Fourier transforms along one axis, as numpy.fft defines them. For several axes,
// transform each in turn.
#ifndef WARPSMITH_FFT_H
#define WARPSMITH_FFT_H

#include "warpsmith/array.h"

typedef enum ws_fft_kind_t {
  WS_FFT_COMPLEX = 0,
  WS_FFT_FROM_REAL = 1,  // gives the first length / 2 + 1 points of the spectrum
  WS_FFT_TO_REAL = 2,    // takes those, and ignores imaginary parts that must be zero
} ws_fft_kind_t;

// Which direction is divided by the length. WS_FFT_ORTHO divides both by its square root.
typedef enum ws_fft_norm_t {
  WS_FFT_BACKWARD = 0,
  WS_FFT_ORTHO = 1,
  WS_FFT_FORWARD = 2,
} ws_fft_norm_t;

// NULL means all the defaults.
typedef struct ws_fft_desc_t {
  size_t struct_size;
  ws_fft_kind_t kind;
  ws_fft_norm_t norm;
  // Of the whole signal, to which the input is cut or padded with zeros. Default: the axis's
  // extent, or 2 * (extent - 1) for WS_FFT_TO_REAL.
  int64_t length;
  bool is_inverse;
} ws_fft_desc_t;

// The input has any strides and numeric dtype, and is not changed. The result is row-major. It has
// single precision for float16, float32 and complex64, and otherwise double where the device has.
WS_STATUS_API ws_fft(ws_array_t* array, int64_t axis, const ws_fft_desc_t* desc,
                     ws_array_t** out_array);

// Frees the tables that transforms keep on a device, or on all devices if it is NULL.
WS_API void ws_fft_clear_plans(ws_device_t* device);

#endif
