// Strided n-dimensional arrays: creation, views, copies, and transfers to and from the host.
// Strides are in bytes. An array's shape and strides never change; its elements may.
#ifndef WARPSMITH_ARRAY_H
#define WARPSMITH_ARRAY_H

#include "warpsmith/device.h"
#include "warpsmith/value.h"

#define WS_MAX_RANK 64

typedef enum ws_order_t {
  WS_ROW_MAJOR = 0,
  WS_COLUMN_MAJOR = 1,
  // Where there is an array to follow: its order of axes in memory. Otherwise row-major.
  WS_KEEP_ORDER = 2,
  // Column-major where the array to follow is that, and is not also row-major. Otherwise row-major.
  WS_EITHER_ORDER = 3,
} ws_order_t;

typedef struct ws_array_desc_t {
  size_t struct_size;
  ws_device_t* device;      // default: the current one
  const ws_dtype_t* dtype;  // default: that of the numbers given, else float64
  int ndim;
  const int64_t* shape;
  ws_order_t order;
} ws_array_desc_t;

// These add and drop a reference. The last release frees it.
WS_API void ws_array_retain(ws_array_t* array);
WS_API void ws_array_release(ws_array_t* array);

// ---- Properties. These accessors need a valid array. ----

// As in NumPy. The shape and strides have an entry for each axis, and live as long as the array.
WS_API ws_device_t* ws_array_device(const ws_array_t* array);
WS_API const ws_dtype_t* ws_array_dtype(const ws_array_t* array);
WS_API int ws_array_ndim(const ws_array_t* array);
WS_API const int64_t* ws_array_shape(const ws_array_t* array);
WS_API const int64_t* ws_array_strides(const ws_array_t* array);
WS_API int64_t ws_array_size(const ws_array_t* array);
// With WS_KEEP_ORDER: whether it is contiguous in some order of its axes.
WS_API bool ws_array_is_contiguous(const ws_array_t* array, ws_order_t order);
// False for broadcast views, and for memory that another library lent as read-only.
WS_API bool ws_array_is_writable(const ws_array_t* array);
// Changes that for this array and its later views. Another library's memory, and a view that
// repeats elements, cannot be made writable.
WS_STATUS_API ws_array_set_writable(ws_array_t* array, bool is_writable);

// ---- Creation ----

// A new array whose elements are not set.
WS_STATUS_API ws_array_empty(const ws_array_desc_t* desc, ws_array_t** out_array);
// `value` is a number, or an array that broadcasts to the shape.
WS_STATUS_API ws_array_full(const ws_array_desc_t* desc, ws_value_t value, ws_array_t** out_array);
// An array with the shape of `like`, and by default its device and dtype. Ignores desc's shape.
WS_STATUS_API ws_array_empty_like(const ws_array_t* like, const ws_array_desc_t* desc,
                                  ws_array_t** out_array);
// The next two take the device and dtype from `desc`, and ignore its shape.
WS_STATUS_API ws_array_arange(const ws_array_desc_t* desc, ws_value_t start, ws_value_t stop,
                              ws_value_t step, ws_array_t** out_array);
WS_STATUS_API ws_array_linspace(const ws_array_desc_t* desc, ws_value_t start, ws_value_t stop,
                                int64_t count, bool endpoint, ws_array_t** out_array);
// A matrix with ones on one diagonal: 0 is the main one, and those above it are positive.
WS_STATUS_API ws_array_eye(const ws_array_desc_t* desc, int64_t diagonal, ws_array_t** out_array);

// ---- Transfers. Host data has the array's dtype and shape, and any strides; NULL strides mean
// row-major. The host memory is the caller's again when the call returns. ----

// A new array, as `desc` describes it, with a copy of the host's data.
WS_STATUS_API ws_array_from_host(const ws_array_desc_t* desc, const void* data,
                                 const int64_t* strides, ws_array_t** out_array);
// Uploads into an existing array.
WS_STATUS_API ws_array_set(ws_array_t* array, const void* data, const int64_t* strides);
// Downloads the array, and waits for that.
WS_STATUS_API ws_array_get(const ws_array_t* array, void* data, const int64_t* strides);
// Reads the element of an array of size 1.
WS_STATUS_API ws_array_item(const ws_array_t* array, ws_value_t* out_value);

// ---- Views. They share the array's memory and keep it alive. ----

typedef enum ws_index_kind_t {
  WS_INDEX_SLICE = 0,
  WS_INDEX_AT = 1,  // position `start`; the axis is dropped
  WS_INDEX_NEW_AXIS = 2,
  WS_INDEX_ELLIPSIS = 3,
  WS_INDEX_ARRAY = 4,  // positions or a mask, for the functions of warpsmith/indexing.h
} ws_index_kind_t;

// A slice's start or stop that is left out, as in x[::-1].
#define WS_OMITTED INT64_MIN

typedef struct ws_index_t {
  ws_index_kind_t kind;
  int64_t start, stop, step;
  ws_array_t* array;  // NULL for the kinds above
} ws_index_t;

// These make the entries for x[position] and x[start:stop:step].
WS_API ws_index_t ws_index_at(int64_t position);
WS_API ws_index_t ws_index_slice(int64_t start, int64_t stop, int64_t step);

// NumPy's basic indexing.
WS_STATUS_API ws_array_index(ws_array_t* array, size_t count, const ws_index_t* indices,
                             ws_array_t** out_array);
// Axis i of the result is axis axes[i]. NULL axes reverse them all.
WS_STATUS_API ws_array_transpose(ws_array_t* array, int count, const int64_t* axes,
                                 ws_array_t** out_array);
// A read-only view that repeats the elements to fill `shape`.
WS_STATUS_API ws_array_broadcast_to(ws_array_t* array, int ndim, const int64_t* shape,
                                    ws_array_t** out_array);
// The same bytes as another dtype. One of another size rescales the last axis.
WS_STATUS_API ws_array_reinterpret(ws_array_t* array, const ws_dtype_t* dtype,
                                   ws_array_t** out_array);

// Any shape and strides, in bytes, from the array's first element. Fails if they reach beyond its
// memory. A view whose elements may repeat is read-only.
WS_STATUS_API ws_array_as_strided(ws_array_t* array, int ndim, const int64_t* shape,
                                  const int64_t* strides, ws_array_t** out_array);
// Whether two valid arrays are views of one allocation, even if they have no element in common.
WS_API bool ws_array_same_memory(const ws_array_t* a, const ws_array_t* b);

typedef enum ws_copy_mode_t {
  WS_COPY_IF_NEEDED = 0,
  WS_COPY_ALWAYS = 1,
  WS_COPY_NEVER = 2,  // fail instead
} ws_copy_mode_t;

// Reads and lays out elements in `order`. One extent may be -1.
WS_STATUS_API ws_array_reshape(ws_array_t* array, int ndim, const int64_t* shape, ws_order_t order,
                               ws_copy_mode_t copy, ws_array_t** out_array);

// ---- Copies ----

// The array's values on desc's device, as desc's dtype, in desc's order. Device and dtype default
// to the array's own, WS_KEEP_ORDER accepts any strides, and desc's shape is ignored. Casts are
// NumPy's `astype`. Where nothing needs copying, the result is `array` itself, retained.
WS_STATUS_API ws_array_convert(ws_array_t* array, const ws_array_desc_t* desc, ws_copy_mode_t copy,
                               ws_array_t** out_array);
// destination[...] = source: broadcasts and casts, and is safe if the two overlap.
WS_STATUS_API ws_array_assign(ws_array_t* destination, ws_value_t source);

#endif
