// A fusion's tables. Equal things are stored once, so repeated work is done once.
#include <string.h>

#include "base/vector.h"
#include "fusion/fusion.h"
#include "fusion/plan.h"

ws_status_t ws_fusion_create(const char* name, ws_fusion_t** out_fusion) {
  WS_REQUIRE(out_fusion);
  ws_fusion_t* fusion = ws_calloc(1, sizeof *fusion);
  if (!fusion) return WS_FAIL_HOST_MEMORY();
  fusion->references = 1;
  ws_text_append(&fusion->name, name ? name : "the fused function");
  int shape;
  ws_status_t status = ws_text_status(&fusion->name);
  if (!status)
    status = ws_fusion_add_shape(fusion, (ws_fused_shape_t){.rule = WS_SHAPE_NONE}, &shape);
  if (status)
    ws_fusion_release(fusion);
  else
    *out_fusion = fusion;
  return status;
}

void ws_fusion_retain(ws_fusion_t* fusion) {
  if (fusion) ws_refcount_retain(&fusion->references);
}

void ws_fusion_release(ws_fusion_t* fusion) {
  if (!fusion || !ws_refcount_release(&fusion->references)) return;
  ws_map_free(&fusion->plans, ws_fused_plan_free);
  ws_map_free(&fusion->known, free);
  for (int i = 0; i < fusion->constant_count; i++)
    if (fusion->constants[i].kind == WS_VALUE_ARRAY)
      ws_array_release(fusion->constants[i].as.array);
  void* tables[] = {fusion->parameters, fusion->constants, fusion->values,  fusion->shapes,
                    fusion->reductions, fusion->terms,     fusion->arrays,  fusion->targets,
                    fusion->exponents,  fusion->results,   fusion->compared};
  for (size_t i = 0; i < WS_COUNT_OF(tables); i++) free(tables[i]);
  ws_text_free(&fusion->name);
  free(fusion);
}

// Keys of different tables differ in size.
static bool find(const ws_fusion_t* fusion, const void* key, size_t size, int* out_position) {
  const int* found = ws_map_find(&fusion->known, key, size);
  if (found) *out_position = *found;
  return found != NULL;
}

static ws_status_t remember(ws_fusion_t* fusion, const void* key, size_t size, int position) {
  int* kept = ws_malloc(sizeof *kept);
  if (!kept) return WS_FAIL_HOST_MEMORY();
  *kept = position;
  return ws_map_add(&fusion->known, key, size, free, (void**)&kept);
}

ws_status_t ws_fusion_add_shape(ws_fusion_t* fusion, ws_fused_shape_t shape, int* out_shape) {
  const int32_t key[3] = {shape.rule, shape.a, shape.b};
  if (find(fusion, key, sizeof key, out_shape)) return WS_OK;
  ws_status_t status = WS_OK;
  *out_shape = fusion->shape_count;
  shape.covers |= 1 | (*out_shape < 64 ? UINT64_C(1) << *out_shape : 0);
  WS_APPEND(fusion->shapes, fusion->shape_count, shape, status);
  fusion->axis_count += shape.ndim;
  return status ? status : remember(fusion, key, sizeof key, *out_shape);
}

// Whether `small` is known to broadcast to `large`.
static bool covers(const ws_fusion_t* fusion, int large, int small) {
  const ws_fused_shape_t *outer = &fusion->shapes[large], *inner = &fusion->shapes[small];
  if (large == small || !inner->ndim || (small < 64 && outer->covers >> small & 1)) return true;
  if (outer->rule == WS_SHAPE_BROADCAST && (outer->a == small || outer->b == small)) return true;
  return inner->rule == WS_SHAPE_BROADCAST && inner->a < 64 && inner->b < 64 &&
         (outer->covers >> inner->a & outer->covers >> inner->b & 1);
}

ws_status_t ws_fusion_broadcast(ws_fusion_t* fusion, int a, int b, int* out_shape) {
  *out_shape = covers(fusion, a, b) ? a : b;
  if (covers(fusion, a, b) || covers(fusion, b, a)) return WS_OK;
  const ws_fused_shape_t *left = &fusion->shapes[a], *right = &fusion->shapes[b];
  return ws_fusion_add_shape(
      fusion,
      (ws_fused_shape_t){WS_SHAPE_BROADCAST, a, b, WS_MAX(left->ndim, right->ndim),
                         left->covers | right->covers},
      out_shape);
}

ws_status_t ws_fusion_add_value(ws_fusion_t* fusion, ws_fused_value_t value, int* out_value) {
  value.epoch = value.count ? fusion->epoch : 0;
  if (find(fusion, &value, sizeof value, out_value)) return WS_OK;
  ws_status_t status = WS_OK;
  *out_value = fusion->value_count;
  WS_APPEND(fusion->values, fusion->value_count, value, status);
  return status ? status : remember(fusion, &value, sizeof value, *out_value);
}

ws_status_t ws_fusion_add_constant(ws_fusion_t* fusion, ws_value_t constant, int* out_source) {
  uint64_t key[4] = {constant.kind,
                     constant.kind == WS_VALUE_ARRAY ? 0 : (uintptr_t)constant.dtype};
  memcpy(key + 2, &constant.as, constant.kind == WS_VALUE_COMPLEX ? 16 : 8);
  if (find(fusion, key, sizeof key, out_source)) return WS_OK;
  ws_status_t status = WS_OK;
  *out_source = ~fusion->constant_count;
  WS_APPEND(fusion->constants, fusion->constant_count, constant, status);
  if (status) return status;
  if (constant.kind == WS_VALUE_ARRAY) ws_array_retain(constant.as.array);
  return remember(fusion, key, sizeof key, *out_source);
}

static ws_status_t add_reduction(ws_fusion_t* fusion, const ws_fused_reduction_t* reduction,
                                 int* out_number) {
  uint64_t key[8] = {reduction->op,
                     reduction->axes,
                     reduction->keepdims,
                     reduction->types.reducer,
                     (uintptr_t)reduction->types.domain,
                     (uintptr_t)reduction->types.result};
  memcpy(key + 6, &reduction->correction, sizeof reduction->correction);
  if (find(fusion, key, sizeof key, out_number)) return WS_OK;
  ws_status_t status = WS_OK;
  *out_number = fusion->reduction_count;
  WS_APPEND(fusion->reductions, fusion->reduction_count, *reduction, status);
  return status ? status : remember(fusion, key, sizeof key, *out_number);
}

ws_status_t ws_fusion_add_reduction(ws_fusion_t* fusion, const ws_fused_reduction_t* reduction,
                                    int array, int* out_value) {
  ws_fused_value_t value = {reduction->types.result, WS_FUSED_REDUCE, .count = 1,
                            .arguments = {array}};
  WS_TRY(add_reduction(fusion, reduction, &value.number));
  ws_fused_shape_t shape = {WS_SHAPE_REDUCED, fusion->values[array].shape, .b = value.number};
  for (int axis = 0; axis < fusion->shapes[shape.a].ndim; axis++)
    shape.ndim += reduction->keepdims || !(reduction->axes >> axis & 1);
  WS_TRY(ws_fusion_add_shape(fusion, shape, &value.shape));
  return ws_fusion_add_value(fusion, value, out_value);
}
