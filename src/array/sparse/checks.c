#include "array/sparse/checks.h"

#include "array/basics/call.h"

static ws_status_t check_part(const char* name, const ws_array_t* part, bool is_index,
                              ws_device_t** device) {
  if (!part) return WS_FAIL(WS_ERROR_VALUE, "a sparse matrix needs %s, but that is NULL", name);
  const ws_layout_t* layout = &part->operand.layout;
  if (layout->ndim != 1)
    return WS_FAIL(WS_ERROR_VALUE, "a sparse matrix's %s must have one axis, not shape %s", name,
                   WS_SHAPE_TEXT(layout));
  if (is_index && layout->dtype != WS_INT32 && layout->dtype != WS_INT64)
    return WS_FAIL(WS_ERROR_TYPE, "a sparse matrix's %s must be int32 or int64, not %s", name,
                   layout->dtype->name);
  WS_TRY(ws_dtype_check_number("a sparse product", layout->dtype));
  return ws_call_share_device("a sparse product", part, device);
}

ws_status_t ws_csr_read(const ws_csr_t* given, bool needs_indices, ws_device_t** device,
                        ws_csr_t* out_matrix) {
  WS_TRY(ws_desc_read(given, sizeof *out_matrix, out_matrix));
  WS_TRY(check_part("data", out_matrix->data, false, device));
  WS_TRY(check_part("indptr", out_matrix->indptr, true, device));
  if (!ws_array_size(out_matrix->indptr))
    return WS_FAIL(WS_ERROR_VALUE,
                   "indptr is empty; it needs one more element than there are rows");
  if (!needs_indices) return WS_OK;
  WS_TRY(check_part("indices", out_matrix->indices, true, device));
  if (ws_array_size(out_matrix->indices) == ws_array_size(out_matrix->data)) return WS_OK;
  return WS_FAIL(WS_ERROR_VALUE, "a sparse matrix has %lld indices for %lld entries",
                 (long long)ws_array_size(out_matrix->indices),
                 (long long)ws_array_size(out_matrix->data));
}

ws_status_t ws_csr_find_dtype(const ws_array_t* a, const ws_array_t* b,
                              const ws_dtype_t** out_dtype) {
  const ws_dtype_t* dtype =
      ws_device_fit(ws_array_device(a), ws_dtype_promote(ws_array_dtype(a), ws_array_dtype(b)));
  *out_dtype = dtype;
  if (dtype != WS_BOOL && !ws_dtype_is_half(dtype)) return WS_OK;
  return WS_FAIL(WS_ERROR_TYPE, "a sparse product does not apply to %s; convert with astype",
                 dtype->name);
}
