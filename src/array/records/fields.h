// Arrays of records from the inside.
#ifndef WS_ARRAY_RECORDS_FIELDS_H
#define WS_ARRAY_RECORDS_FIELDS_H

#include "array/basics/array.h"

// Whether the value is one record: bytes with a record's dtype.
static inline bool ws_value_is_record(const ws_value_t* value) {
  return value->kind == WS_VALUE_BYTES && value->dtype && ws_dtype_is_record(value->dtype);
}

// An array of no dimensions that holds such a value.
WS_MUST_CHECK ws_status_t ws_record_upload(ws_device_t* device, const ws_value_t* record,
                                           ws_array_t** out_array);

// ws_array_assign, for a writable array of records and a source that is no array: one record, or a
// number, which goes to every field.
WS_MUST_CHECK ws_status_t ws_record_assign(ws_array_t* destination, const ws_value_t* source);

#endif
