// Arrays from the inside.
#ifndef WS_ARRAY_BASICS_ARRAY_H
#define WS_ARRAY_BASICS_ARRAY_H

#include "runtime/device/device.h"
#include "runtime/memory/operand.h"

struct ws_array_t {
  ws_operand_t operand;
  ws_refcount_t references;
  int64_t axes[];  // the shape, then the strides
};

// An array over `buffer`, which it retains.
WS_MUST_CHECK ws_status_t ws_array_wrap(ws_buffer_t* buffer, const ws_layout_t* layout,
                                        bool is_read_only, ws_array_t** out_array);

// Another layout over an array's memory, which is writable if the array is.
WS_MUST_CHECK static inline ws_status_t ws_array_view(const ws_array_t* array,
                                                      const ws_layout_t* view,
                                                      ws_array_t** out_array) {
  return ws_array_wrap(array->operand.buffer, view, array->operand.is_read_only, out_array);
}

// A contiguous array with the dtype and shape of `like`, whose strides only WS_KEEP_ORDER reads.
// It gets its memory when that is first needed.
WS_MUST_CHECK ws_status_t ws_array_allocate(ws_device_t* device, const ws_layout_t* like,
                                            ws_order_t order, ws_array_t** out_array);

// The same for an array that its user will fill: see ws_buffer_allocate_apart.
WS_MUST_CHECK ws_status_t ws_array_allocate_apart(ws_device_t* device, const ws_layout_t* like,
                                                  ws_order_t order, ws_array_t** out_array);

// Reads and checks a caller's descriptor, and fills in the defaults given, where they are not NULL.
WS_MUST_CHECK ws_status_t ws_array_desc_read(const ws_array_desc_t* desc, ws_device_t* device,
                                             const ws_dtype_t* dtype, ws_array_desc_t* out_desc);

WS_MUST_CHECK ws_status_t ws_order_check(ws_order_t order);

// Decides WS_EITHER_ORDER, and leaves the others alone.
static inline ws_order_t ws_order_following(const ws_layout_t* like, ws_order_t order) {
  if (order != WS_EITHER_ORDER) return order;
  return ws_layout_is_contiguous(like, WS_COLUMN_MAJOR) &&
                 !ws_layout_is_contiguous(like, WS_ROW_MAJOR)
             ? WS_COLUMN_MAJOR
             : WS_ROW_MAJOR;
}

WS_MUST_CHECK ws_status_t ws_array_check_writable(const ws_array_t* array);

// Ends a function that makes an array: hands it out on success, and releases it on failure.
static inline ws_status_t ws_array_finish(ws_status_t status, ws_array_t* array,
                                          ws_array_t** out_array) {
  if (status)
    ws_array_release(array);
  else
    *out_array = array;
  return status;
}

#endif
