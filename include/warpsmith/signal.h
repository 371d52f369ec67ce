// Recursive filters of signals.
#ifndef WARPSMITH_SIGNAL_H
#define WARPSMITH_SIGNAL_H

#include "warpsmith/array.h"

#define WS_SIGNAL_MAX_STATE 256

// Runs each line of `signal` through a cascade of filters in transposed direct form II.
//
// - `signal` has shape (outer, length, inner), and the lines lie along its middle axis.
// - `sections` has shape (count, 2, order + 1): each filter's numerator, and its denominator, whose
//   first coefficient is taken to be 1. count * order is 1 to WS_SIGNAL_MAX_STATE.
// - `state` has shape (outer, count * order, inner), and `out_state` receives what it becomes.
//
// All have one dtype: float32, float64, complex64 or complex128.
WS_STATUS_API ws_signal_filter(ws_array_t* signal, ws_array_t* sections, ws_array_t* state,
                               ws_array_t** out_signal, ws_array_t** out_state);

#endif
