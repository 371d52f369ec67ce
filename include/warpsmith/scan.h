// Scans: running totals along an axis. The same call on the same layout and device gives the same
// bits.
#ifndef WARPSMITH_SCAN_H
#define WARPSMITH_SCAN_H

#include "warpsmith/array.h"

// New operations are appended: a value never changes.
typedef enum ws_scan_op_t {
  WS_SCAN_SUM = 0,  // in this and the next, bools and small integers widen to 64 bits
  WS_SCAN_PROD,
  WS_SCAN_MIN,  // NaN wins, in this and the next
  WS_SCAN_MAX,
} ws_scan_op_t;

// Wherever one is taken, NULL means all the defaults.
typedef struct ws_scan_desc_t {
  size_t struct_size;
  // May count from the end. Default: all elements in row-major order, into a result of one axis.
  const int64_t* axis;
  // A result leaves its own element out, and so the first of a line or segment is the identity.
  bool exclusive;
  // For sum and prod: the identity comes first, and the axis grows by one. It goes with neither
  // `exclusive` nor `segments`.
  bool include_initial;
  // Bools that broadcast to the input's shape, true where the scan starts anew.
  const ws_array_t* segments;
  // For built-in operations: what the elements are converted to, and the result's dtype.
  const ws_dtype_t* dtype;
} ws_scan_desc_t;

// Computes a new row-major array.
WS_STATUS_API ws_scan(ws_scan_op_t op, const ws_array_t* array, const ws_scan_desc_t* desc,
                      ws_array_t** out_array);
// Computes into `destination`, which has the result's shape and may overlap the array. The result
// is converted to its dtype, and is computed in that dtype where it is the wider.
WS_STATUS_API ws_scan_into(ws_scan_op_t op, const ws_array_t* array, const ws_scan_desc_t* desc,
                           ws_array_t* destination);

// ---- A user's own scan, from expressions in the C of warpsmith/elementwise.h ----

typedef struct ws_scanner_t ws_scanner_t;

typedef struct ws_scanner_desc_t {
  size_t struct_size;
  const char* inputs;    // such as "T x"
  const char* output;    // one, such as "T y"
  const char* map;       // of the inputs, such as "x"
  const char* combine;   // of the earlier a and the later b, such as "a + b"; must be associative
  const char* identity;  // what `combine` leaves any value unchanged with, on either side
  const char* preamble;  // optional: functions and macros for the three
  const char* name;      // optional: used in messages
} ws_scanner_desc_t;

// Checks the parameter lists. The expressions are compiled by the calls that need them.
WS_STATUS_API ws_scanner_create(const ws_scanner_desc_t* desc, ws_scanner_t** out_scanner);
// These add and drop a reference. The last release frees it.
WS_API void ws_scanner_retain(ws_scanner_t* scanner);
WS_API void ws_scanner_release(ws_scanner_t* scanner);

// The inputs broadcast, and at least one is an array.
WS_STATUS_API ws_scanner_call(ws_scanner_t* scanner, size_t count, const ws_value_t* inputs,
                              const ws_scan_desc_t* desc, ws_array_t** out_array);
// The result must cast to the destination's dtype within one kind, or to a higher kind.
WS_STATUS_API ws_scanner_call_into(ws_scanner_t* scanner, size_t count, const ws_value_t* inputs,
                                   const ws_scan_desc_t* desc, ws_array_t* destination);

#endif
