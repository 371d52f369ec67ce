// The kernels of a fused function, for calls whose shapes are equal in the same places.
//
// A value is *kept* if it has an array of its own: reductions, results, and the cuts that limit a
// kernel's size. All others are computed again by each step that needs them. Stores come last,
// unless the plan is *careful*: then each happens in its turn, and whatever is needed across one is
// kept. That is right even where arrays overlap.
#ifndef WS_FUSION_PLAN_H
#define WS_FUSION_PLAN_H

#include "fusion/fusion.h"

// A number that a call converts, to a place among the plan's scalars.
typedef struct ws_fused_scalar_t {
  const ws_dtype_t* dtype;
  int source, offset;
} ws_fused_scalar_t;

typedef struct ws_fused_step_t {
  ws_graph_t* graph;
  int reduced;  // the value that is its reduction, or -1
  int after_count;
  int input_count, output_count;
  int operands[WS_MAX_OPERANDS];  // values: the inputs, then the outputs
  uint64_t last_reads;            // a bit for each input that can then be freed
  int first_scalar_byte;
} ws_fused_step_t;

typedef struct ws_fused_plan_t {
  ws_fused_step_t* steps;
  ws_fused_scalar_t* scalars;
  int step_count, scalar_count, scalar_bytes;
} ws_fused_plan_t;

// All that a plan depends on, as int32: these, then for each of the fusion's compared shapes the
// position of the first that equals it.
enum { WS_KEY_DEVICE, WS_KEY_IS_CAREFUL, WS_KEY_SHAPES };

WS_MUST_CHECK ws_status_t ws_fused_plan_create(const ws_fusion_t* fusion, const ws_device_t* device,
                                               const int32_t* key, ws_fused_plan_t** out_plan);
// Suits a map.
void ws_fused_plan_free(void* plan);

// ---- step.c ----

// Finds what a step computes. Its arrays each have an item for every value.
typedef struct ws_fused_walk_t {
  const ws_fusion_t* fusion;
  bool is_careful;
  bool* is_kept;
  int* visit;  // the number of the latest walk that met the value
  int* nodes;
  int walk_count;
  // The latest walk's values, in order:
  int* met;
  int count;
} ws_fused_walk_t;

// Whether a step reads the value, and does not compute it.
static inline bool ws_fused_is_read(const ws_fused_walk_t* walk, int value) {
  return walk->is_kept[value] || walk->fusion->values[value].kind == WS_FUSED_ARRAY;
}

// Meets the roots, and what computing them takes. A root that is kept is read.
void ws_fused_walk(ws_fused_walk_t* walk, int count, const int* roots);

// Appends a step that computes the outputs, none of which is kept yet. With a reduction, which must
// be kept, the one output is that, or follows from it.
WS_MUST_CHECK ws_status_t ws_fused_add_step(ws_fused_plan_t* plan, ws_fused_walk_t* walk,
                                            int reduced, int count, const int* outputs);

#endif
