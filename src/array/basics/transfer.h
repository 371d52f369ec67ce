// Copies between devices.
#ifndef WS_ARRAY_BASICS_TRANSFER_H
#define WS_ARRAY_BASICS_TRANSFER_H

#include "array/basics/array.h"

// The two are on different devices and have one dtype and shape, and `to` is contiguous.
WS_MUST_CHECK ws_status_t ws_array_copy_across(ws_array_t* to, const ws_array_t* from);

#endif
