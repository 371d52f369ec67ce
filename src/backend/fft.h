// A vendor's library of Fourier transforms, for one back end's devices.
#ifndef WS_BACKEND_FFT_H
#define WS_BACKEND_FFT_H

#include "backend/backend.h"
#include "backend/vendor.h"

// Signals that follow each other in memory, as their spectra do. A real one gets the first half of
// its spectrum.
typedef struct ws_fft_rows_t {
  int64_t points, signals;
  bool is_double, is_real;
} ws_fft_rows_t;

// Nothing is scaled.
typedef struct ws_fft_call_t {
  int64_t offset;  // of the source, in bytes; it is aligned as a complex number is
  int64_t is_inverse;
} ws_fft_call_t;

typedef struct ws_fft_library_t {
  ws_vendor_t vendor;
  int64_t plan_bytes;  // that a plan holds on the device, for a length with small factors
  // Each run of the plan needs `out_room` bytes to work in.
  ws_status_t (*create)(ws_target_t* target, const ws_fft_rows_t* rows, void** out_plan,
                        int64_t* out_room);
  void (*free)(void* plan);
  // The values point to the ws_memory_t of the plan, the source, the result and the room, and to a
  // ws_fft_call_t. Calls on one target are never concurrent. The source is not changed.
  ws_status_t (*run)(ws_target_t* target, void* queue, void* const* values);
} ws_fft_library_t;

extern const ws_fft_library_t ws_cufft;

#endif
