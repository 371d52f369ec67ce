// Deciding which values of a fused function are kept, and which share a kernel.
#include "fusion/plan.h"

#include <stdlib.h>
#include <string.h>

enum {
  // Compile time grows faster than a kernel's length.
  MAX_KERNEL_VALUES = 1000,
  MAX_KERNEL_ARRAYS = WS_MAX_OPERANDS - 4,
  // Of a kernel's arguments, besides those for each array and axis.
  FIXED_ARGUMENT_BYTES = 160,
};

// What one kernel takes, or a bound on it.
typedef struct cost_t {
  int values, arrays, scalar_bytes;
} cost_t;

// The results and stores that one step of a plan's end computes.
typedef struct group_t {
  int reduced, count;
  int outputs[WS_MAX_OPERANDS];
} group_t;

typedef struct planner_t {
  ws_fused_walk_t walk;
  const int32_t* key;
  int64_t argument_bytes;  // that the device allows
  ws_fused_plan_t* plan;
  // For each value:
  bool* is_result;
  int* last_epoch;  // in which it is needed; -1 if never
  int* readers;     // how many steps read it
  cost_t* costs;
  group_t* groups;
  int group_count;
} planner_t;

static const ws_fused_value_t* value_at(const planner_t* planner, int value) {
  return &planner->walk.fusion->values[value];
}

static int ndim_of(const planner_t* planner, int value) {
  return planner->walk.fusion->shapes[value_at(planner, value)->shape].ndim;
}

static int32_t shape_key(const planner_t* planner, int value) {
  int i = 0;
  while (planner->walk.fusion->compared[i] != value_at(planner, value)->shape) i++;
  return planner->key[WS_KEY_SHAPES + i];
}

static cost_t add_costs(cost_t a, cost_t b) {
  return (cost_t){a.values + b.values, a.arrays + b.arrays, a.scalar_bytes + b.scalar_bytes};
}

static cost_t own_cost(const planner_t* planner, int value) {
  const ws_fused_value_t* own = value_at(planner, value);
  // With its padding, a scalar takes no more than this.
  const int bytes = own->kind == WS_FUSED_SCALAR ? WS_MAX(own->dtype->size, 8) : 0;
  return (cost_t){1, ws_fused_is_read(&planner->walk, value), bytes};
}

static cost_t measure(planner_t* planner, int count, const int* roots) {
  ws_fused_walk(&planner->walk, count, roots);
  cost_t cost = {0};
  for (int i = 0; i < planner->walk.count; i++)
    cost = add_costs(cost, own_cost(planner, planner->walk.met[i]));
  return cost;
}

static bool fits(const planner_t* planner, cost_t cost, int outputs, int ndim) {
  const int arrays = cost.arrays + outputs, rank = WS_MAX(ndim, 1);
  const int bytes = FIXED_ARGUMENT_BYTES + cost.scalar_bytes + 8 * (arrays * (3 + rank) + 3 * rank);
  return cost.values <= MAX_KERNEL_VALUES && arrays <= MAX_KERNEL_ARRAYS &&
         cost.scalar_bytes <= WS_MAX_SCALAR_BYTES && bytes <= planner->argument_bytes;
}

static void find_needs(planner_t* planner) {
  const ws_fusion_t* fusion = planner->walk.fusion;
  int* last = planner->last_epoch;
  for (int i = 0; i < fusion->value_count; i++) last[i] = -1;
  for (int i = 0; i < fusion->target_count; i++) last[fusion->targets[i]] = fusion->epoch;
  for (int i = 0; i < fusion->result_count; i++) {
    last[fusion->results[i]] = fusion->epoch;
    planner->is_result[fusion->results[i]] = true;
  }
  for (int i = fusion->value_count - 1; i >= 0; i--) {
    const ws_fused_value_t* value = &fusion->values[i];
    if (planner->walk.is_careful && value->kind == WS_FUSED_STORE) last[i] = fusion->epoch;
    for (int k = 0; last[i] >= 0 && k < value->count; k++)
      last[value->arguments[k]] = WS_MAX(last[value->arguments[k]], value->epoch);
  }
}

// A store that is not in its turn cannot be cut, so its argument is.
static int cut_point(const planner_t* planner, int value) {
  while (!planner->walk.is_careful && value_at(planner, value)->kind == WS_FUSED_STORE)
    value = value_at(planner, value)->arguments[0];
  return value;
}

static void keep(planner_t* planner, int value) {
  planner->walk.is_kept[value] = true;
  planner->costs[value] = own_cost(planner, value);
}

// Cuts off the dearest arguments until the value fits one kernel.
static void limit_size(planner_t* planner, int value) {
  const ws_fused_value_t* own = value_at(planner, value);
  cost_t* costs = planner->costs;
  costs[value] = own_cost(planner, value);
  for (int k = 0; k < own->count; k++)
    costs[value] = add_costs(costs[value], costs[own->arguments[k]]);
  // That counts shared work twice, so it is only a bound.
  for (int cuts = 0; !fits(planner, costs[value], 1, ndim_of(planner, value)); cuts++) {
    costs[value] = measure(planner, 1, &value);
    if (cuts == own->count || fits(planner, costs[value], 1, ndim_of(planner, value))) return;
    int dearest = cut_point(planner, own->arguments[0]);
    for (int k = 1; k < own->count; k++) {
      const int other = cut_point(planner, own->arguments[k]);
      if (costs[other].values > costs[dearest].values) dearest = other;
    }
    if (costs[dearest].values > 1) keep(planner, dearest);
  }
}

static void choose_kept(planner_t* planner) {
  const ws_fusion_t* fusion = planner->walk.fusion;
  for (int i = 0; i < fusion->value_count; i++) {
    const ws_fused_value_t* value = &fusion->values[i];
    if (planner->last_epoch[i] < 0) continue;
    if (value->kind == WS_FUSED_REDUCE) {
      keep(planner, i);
      continue;
    }
    limit_size(planner, i);
    if (planner->walk.is_careful && value->count &&
        (value->kind == WS_FUSED_STORE || planner->last_epoch[i] > value->epoch))
      keep(planner, i);
  }
}

// A reduction needs an array to follow, which the value of a store of numbers lacks.
static bool reduces_only_numbers(planner_t* planner) {
  const ws_fusion_t* fusion = planner->walk.fusion;
  for (int i = 0; i < fusion->value_count; i++) {
    const ws_fused_value_t* value = &fusion->values[i];
    if (value->kind != WS_FUSED_REDUCE || planner->last_epoch[i] < 0 ||
        measure(planner, 1, value->arguments).arrays)
      continue;
    if (value_at(planner, value->arguments[0])->kind == WS_FUSED_STORE) return true;
    keep(planner, value->arguments[0]);
  }
  return false;
}

static void add_to_group(planner_t* planner, int value) {
  if (ws_fused_is_read(&planner->walk, value)) return;
  group_t* end = planner->groups + planner->group_count;
  for (const group_t* group = planner->groups; group < end; group++)
    for (int i = 0; i < group->count; i++)
      if (group->outputs[i] == value) return;
  for (group_t* group = planner->groups; group < end; group++) {
    if (shape_key(planner, group->outputs[0]) != shape_key(planner, value)) continue;
    group->outputs[group->count] = value;
    const cost_t cost = measure(planner, group->count + 1, group->outputs);
    if (!fits(planner, cost, group->count + 1, ndim_of(planner, value))) continue;
    group->count++;
    return;
  }
  planner->groups[planner->group_count++] = (group_t){-1, 1, {value}};
}

// Walks what the step of a kept value reads and computes.
static void walk_kept(planner_t* planner, int value) {
  ws_fused_walk(&planner->walk, value_at(planner, value)->count,
                value_at(planner, value)->arguments);
}

static void count_reads(planner_t* planner) {
  for (int i = 0; i < planner->walk.count; i++) planner->readers[planner->walk.met[i]]++;
}

// Moves a reduction into the kernel of the one result that needs it.
static void absorb_reduction(planner_t* planner, group_t* group) {
  const ws_fusion_t* fusion = planner->walk.fusion;
  const cost_t after = measure(planner, 1, group->outputs);
  for (int i = 0; i < planner->walk.count; i++) {
    const int met = planner->walk.met[i];
    const ws_fused_value_t* value = &fusion->values[met];
    if (value->kind != WS_FUSED_REDUCE || planner->readers[met] > 1 || planner->is_result[met] ||
        shape_key(planner, met) != shape_key(planner, group->outputs[0]) ||
        (planner->walk.is_careful && value->epoch < fusion->epoch) ||
        !fits(planner, add_costs(after, planner->costs[value->arguments[0]]), 1,
              ndim_of(planner, value->arguments[0])))
      continue;
    group->reduced = met;
    planner->readers[met] = -1;
    return;
  }
}

static void make_groups(planner_t* planner) {
  const ws_fusion_t* fusion = planner->walk.fusion;
  for (int i = 0; i < fusion->result_count; i++) {
    const ws_fused_value_t* result = &fusion->values[fusion->results[i]];
    if (result->kind != WS_FUSED_STORE) add_to_group(planner, fusion->results[i]);
  }
  for (int i = 0; i < fusion->target_count; i++) add_to_group(planner, fusion->targets[i]);
  for (int i = 0; i < fusion->value_count; i++) {
    if (!planner->walk.is_kept[i]) continue;
    walk_kept(planner, i);
    count_reads(planner);
  }
  group_t* end = planner->groups + planner->group_count;
  for (const group_t* group = planner->groups; group < end; group++) {
    ws_fused_walk(&planner->walk, group->count, group->outputs);
    count_reads(planner);
  }
  for (group_t* group = planner->groups; group < end; group++)
    if (group->count == 1) absorb_reduction(planner, group);
}

// Whether `writer` stores to an array that the latest walk met.
static bool spoils_walk(const planner_t* planner, const group_t* writer) {
  for (int i = 0; i < planner->walk.count; i++) {
    const ws_fused_value_t* read = value_at(planner, planner->walk.met[i]);
    for (int k = 0; read->kind == WS_FUSED_ARRAY && k < writer->count; k++) {
      const ws_fused_value_t* written = value_at(planner, writer->outputs[k]);
      if (written->kind == WS_FUSED_STORE && written->number == read->number) return true;
    }
  }
  return false;
}

static bool spoils(planner_t* planner, const group_t* writer, const group_t* reader) {
  ws_fused_walk(&planner->walk, reader->count, reader->outputs);
  if (spoils_walk(planner, writer)) return true;
  if (reader->reduced >= 0) walk_kept(planner, reader->reduced);
  return spoils_walk(planner, writer);
}

// Puts each store after the other groups that read what it replaces. False if there is no such
// order.
static bool order_groups(planner_t* planner) {
  group_t *groups = planner->groups, *end = groups + planner->group_count;
  for (group_t* next = groups; next < end && planner->walk.fusion->target_count; next++) {
    group_t* chosen = next;
    for (const group_t* other = next; other < end && chosen < end;)
      if (other != chosen && spoils(planner, chosen, other))
        chosen++, other = next;
      else
        other++;
    if (chosen == end) return false;
    const group_t moved = *next;
    *next = *chosen;
    *chosen = moved;
  }
  return true;
}

static ws_status_t add_steps(planner_t* planner) {
  ws_fused_walk_t* walk = &planner->walk;
  for (int i = 0; i < walk->fusion->value_count; i++) {
    if (!walk->is_kept[i] || planner->readers[i] < 0) continue;
    const bool is_reduction = value_at(planner, i)->kind == WS_FUSED_REDUCE;
    walk->is_kept[i] = is_reduction;
    WS_TRY(ws_fused_add_step(planner->plan, walk, is_reduction ? i : -1, 1, &i));
    walk->is_kept[i] = true;
  }
  for (const group_t* group = planner->groups; group < planner->groups + planner->group_count;
       group++)
    WS_TRY(ws_fused_add_step(planner->plan, walk, group->reduced, group->count, group->outputs));

  bool* is_needed_later = planner->is_result;
  for (int s = planner->plan->step_count - 1; s >= 0; s--) {
    ws_fused_step_t* step = &planner->plan->steps[s];
    for (int i = 0; i < step->input_count; i++) {
      if (!is_needed_later[step->operands[i]]) step->last_reads |= UINT64_C(1) << i;
      is_needed_later[step->operands[i]] = true;
    }
  }
  return WS_OK;
}

// False if only a careful plan will do.
static bool decide(planner_t* planner) {
  const size_t count = (size_t)planner->walk.fusion->value_count;
  memset(planner->walk.is_kept, 0, count * sizeof(bool));
  memset(planner->readers, 0, count * sizeof(int));
  planner->group_count = 0;
  find_needs(planner);
  choose_kept(planner);
  if (reduces_only_numbers(planner)) return false;
  make_groups(planner);
  return order_groups(planner);
}

ws_status_t ws_fused_plan_create(const ws_fusion_t* fusion, const ws_device_t* device,
                                 const int32_t* key, ws_fused_plan_t** out_plan) {
  const size_t count = (size_t)fusion->value_count + 1;
  int* numbers = ws_calloc(5 * count, sizeof *numbers);
  bool* flags = ws_calloc(2 * count, sizeof *flags);
  planner_t planner = {.key = key,
                       .argument_bytes = WS_MIN(device->target->max_parameter_size, 4096),
                       .plan = ws_calloc(1, sizeof *planner.plan),
                       .costs = ws_calloc(count, sizeof *planner.costs),
                       .groups = ws_calloc((size_t)fusion->result_count + fusion->target_count + 1,
                                           sizeof(group_t))};
  ws_status_t status = WS_OK;
  if (numbers && flags && planner.plan && planner.costs && planner.groups) {
    planner.walk = (ws_fused_walk_t){fusion,  key[WS_KEY_IS_CAREFUL], flags,
                                     numbers, numbers + count,        .met = numbers + 2 * count};
    planner.is_result = flags + count;
    planner.last_epoch = numbers + 3 * count;
    planner.readers = numbers + 4 * count;
    while (!decide(&planner)) planner.walk.is_careful = true;
    status = add_steps(&planner);
  } else {
    status = WS_FAIL_HOST_MEMORY();
  }
  free(numbers);
  free(flags);
  free(planner.costs);
  free(planner.groups);
  if (status)
    ws_fused_plan_free(planner.plan);
  else
    *out_plan = planner.plan;
  return status;
}

void ws_fused_plan_free(void* plan) {
  ws_fused_plan_t* self = plan;
  if (!self) return;
  for (int i = 0; i < self->step_count; i++) ws_graph_release(self->steps[i].graph);
  free(self->steps);
  free(self->scalars);
  free(self);
}
