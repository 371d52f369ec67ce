// The shapes of one call of a fused function.
#include <string.h>

#include "fusion/fusion.h"

static ws_status_t find_shape(const ws_fusion_t* fusion, const ws_fused_shape_t* rule,
                              const ws_layout_t* shapes, ws_layout_t* shape) {
  const ws_layout_t* a = &shapes[rule->a];
  const char* name = fusion->name.data;
  if (rule->rule == WS_SHAPE_REDUCED) {
    const ws_fused_reduction_t* reduction = &fusion->reductions[rule->b];
    // What is reduced is never stored, so nothing else limits its size.
    WS_TRY(ws_shape_check(a->ndim, a->shape, WS_BOOL));
    return ws_reduce_shape(ws_reduce_op_name(reduction->op), a, reduction->axes,
                           reduction->keepdims, reduction->types.has_identity, shape);
  }
  const ws_layout_t* b = &shapes[rule->b];
  if (rule->rule == WS_SHAPE_BROADCAST)
    return ws_shape_broadcast(shape, a) && ws_shape_broadcast(shape, b)
               ? WS_OK
               : WS_FAIL(WS_ERROR_VALUE,
                         "%s: operands could not be broadcast together with shapes %s %s", name,
                         WS_SHAPE_TEXT(a), WS_SHAPE_TEXT(b));
  return (rule->rule == WS_SHAPE_SAME ? ws_shape_equal(b, a) : ws_shape_broadcasts_to(b, a))
             ? WS_OK
             : WS_FAIL(WS_ERROR_VALUE, "%s: the output has shape %s, but the result has shape %s",
                       name, WS_SHAPE_TEXT(a), WS_SHAPE_TEXT(b));
}

ws_status_t ws_fusion_find_shapes(const ws_fusion_t* fusion, const ws_value_t* arguments,
                                  ws_layout_t* shapes, int64_t* extents) {
  shapes[WS_NO_AXES] = (ws_layout_t){.shape = extents, .strides = extents};
  for (int i = 1; i < fusion->shape_count; i++) {
    const ws_fused_shape_t* rule = &fusion->shapes[i];
    if (rule->rule == WS_SHAPE_SOURCE) {
      shapes[i] = ws_fusion_source(fusion, arguments, rule->a)->as.array->operand.layout;
    } else if (rule->rule == WS_SHAPE_BROADCAST &&
               ws_shape_equal(&shapes[rule->a], &shapes[rule->b])) {
      shapes[i] = shapes[rule->a];
    } else {
      ws_axes_t axes;
      ws_layout_t shape = ws_layout_in(&axes, NULL, 0);
      WS_TRY(find_shape(fusion, rule, shapes, &shape));
      // Nothing reads the strides.
      shapes[i] = (ws_layout_t){.ndim = shape.ndim, .shape = extents, .strides = extents};
      memcpy(extents, shape.shape, (size_t)shape.ndim * sizeof *extents);
      extents += shape.ndim;
    }
  }
  return WS_OK;
}
