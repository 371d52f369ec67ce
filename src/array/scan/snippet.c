// Users' scans on arrays. Their expressions are those of a reduction, which a scanner is under
// another name: only the kernels differ, which combine in order.
#include "array/reduce/builtin.h"
#include "array/scan/builtin.h"

ws_status_t ws_scanner_create(const ws_scanner_desc_t* desc, ws_scanner_t** out_scanner) {
  ws_scanner_desc_t given;
  WS_TRY(ws_desc_read(desc, sizeof given, &given));
  WS_REQUIRE(given.inputs && given.output && given.map && given.combine && given.identity &&
             out_scanner);
  ws_reduction_t* reduction;
  WS_TRY(ws_reduction_create(
      &WS_DESC(ws_reduction_desc_t, .inputs = given.inputs, .output = given.output,
               .map = given.map, .combine = given.combine, .identity = given.identity,
               .preamble = given.preamble, .name = given.name ? given.name : "the scan"),
      &reduction));
  *out_scanner = (ws_scanner_t*)reduction;
  return WS_OK;
}

void ws_scanner_retain(ws_scanner_t* scanner) { ws_reduction_retain((ws_reduction_t*)scanner); }
void ws_scanner_release(ws_scanner_t* scanner) { ws_reduction_release((ws_reduction_t*)scanner); }

static ws_status_t call(ws_scanner_t* scanner, size_t count, const ws_value_t* inputs,
                        const ws_scan_desc_t* desc, ws_array_t** output) {
  ws_scan_desc_t given;
  WS_TRY(ws_scan_desc_read(desc, &given));
  ws_reduction_binding_t binding;
  WS_TRY(ws_reduction_bind((ws_reduction_t*)scanner, count, inputs, *output, &binding));
  if (given.dtype || given.include_initial)
    return WS_FAIL(WS_ERROR_TYPE, "%s takes no dtype or include_initial", binding.name);
  WS_TRY(ws_dtype_check_number(binding.name, binding.job.result));
  return ws_reduction_explain(&binding, ws_scan_items(&binding.job, binding.name, &given, output));
}

ws_status_t ws_scanner_call(ws_scanner_t* scanner, size_t count, const ws_value_t* inputs,
                            const ws_scan_desc_t* desc, ws_array_t** out_array) {
  WS_REQUIRE(scanner && inputs && out_array);
  ws_array_t* result = NULL;
  WS_TRY(call(scanner, count, inputs, desc, &result));
  *out_array = result;
  return WS_OK;
}

ws_status_t ws_scanner_call_into(ws_scanner_t* scanner, size_t count, const ws_value_t* inputs,
                                 const ws_scan_desc_t* desc, ws_array_t* destination) {
  WS_REQUIRE(scanner && inputs && destination);
  return call(scanner, count, inputs, desc, &destination);
}
