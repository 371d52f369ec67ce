// What built-in scans and users' own share: the axis, the segments, and the array for the results.
#ifndef WS_ARRAY_SCAN_BUILTIN_H
#define WS_ARRAY_SCAN_BUILTIN_H

#include "array/basics/array.h"
#include "ops/scan/scan.h"
#include "warpsmith/scan.h"

// Reads a caller's descriptor, which may be NULL.
WS_MUST_CHECK ws_status_t ws_scan_desc_read(const ws_scan_desc_t* desc, ws_scan_desc_t* out_desc);

// Scans items that lack only their axes. Checks `*output`, or puts a new array there if it is NULL.
// `name` is for messages.
WS_MUST_CHECK ws_status_t ws_scan_items(const ws_reduce_job_t* items, const char* name,
                                        const ws_scan_desc_t* desc, ws_array_t** output);

#endif
