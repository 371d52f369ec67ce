// Arrays over a module's variables.
#include "array/basics/array.h"
#include "module/variables.h"

ws_status_t ws_module_symbol(ws_module_t* module, const char* name, const ws_dtype_t* dtype,
                             ws_array_t** out_array) {
  WS_REQUIRE(module && name && out_array);
  ws_axes_t axes;
  ws_layout_t layout = ws_layout_in(&axes, dtype, 0);
  ws_buffer_t* buffer;
  WS_TRY(ws_variable_locate(module, name, &buffer, &layout));
  return ws_array_wrap(buffer, &layout, false, out_array);
}
