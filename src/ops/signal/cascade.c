#include "ops/signal/cascade.h"

#include "ops/items/items.h"

typedef struct task_t {
  int64_t length, inner;
} task_t;

ws_status_t ws_cascade_run(const ws_operand_t* signal, const ws_operand_t* sections,
                           const ws_operand_t* state, const ws_operand_t* out,
                           const ws_operand_t* last_state) {
  const int64_t *shape = signal->layout.shape, *filters = sections->layout.shape;
  const task_t task = {shape[1], shape[2]};
  const ws_items_t items = {{"signal/cascade.cl"},
                            signal->layout.dtype,
                            {out, last_state, signal, sections, state},
                            .writes = 2,
                            .kinds = {{"WS_SECTIONS", filters[0]}, {"WS_ORDER", filters[2] - 1}},
                            .task = &task,
                            .task_size = sizeof task,
                            .count = shape[0] * shape[2],
                            .cost = task.length * filters[0] * filters[2]};
  return ws_items_run(&items);
}
