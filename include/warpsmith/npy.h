// NumPy's .npy files.
#ifndef WARPSMITH_NPY_H
#define WARPSMITH_NPY_H

#include "warpsmith/array.h"

// Reads numbers or records of format versions 1 to 3, in either order and byte order, into a
// row-major array. A NULL device is the current one.
WS_STATUS_API ws_npy_load(const char* path, ws_device_t* device, ws_array_t** out_array);

// Writes exactly `path`. If it fails, a file that was there stays whole.
WS_STATUS_API ws_npy_save(const char* path, ws_array_t* array);

#endif
