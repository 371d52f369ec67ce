// Chains as CUDA graphs. They are built node by node: capturing a stream would restrict what the
// process's other threads may ask of the driver meanwhile.
#include <stdlib.h>

#include "backend/cuda/driver.h"

typedef struct chain_t {
  ws_cuda_target_t* target;
  void *graph, *executable;
  void* last;  // the node that the next one follows
} chain_t;

// The three parameters that follow the new node in each cuGraphAdd function.
#define AFTER_LAST(chain) \
  (chain)->graph, (chain)->last ? &(chain)->last : NULL, (chain)->last != NULL

static void* enter(const chain_t* chain) { return ws_cuda_enter(&chain->target->base); }

static ws_status_t create(ws_target_t* target, void** out_chain) {
  *out_chain = NULL;
  if (!ws_cuda.cuGraphInstantiateWithFlags) return WS_OK;
  chain_t* chain = ws_calloc(1, sizeof *chain);
  if (!chain) return WS_FAIL_HOST_MEMORY();
  chain->target = (ws_cuda_target_t*)target;
  void* earlier = enter(chain);
  const ws_status_t status = WS_CUDA(cuGraphCreate, &chain->graph, 0);
  if (status)
    free(chain);
  else
    *out_chain = chain;
  return ws_cuda_leave(earlier, status);
}

static ws_cuda_copy_end_t copy_end(ws_place_t place, bool is_host) {
  if (is_host)
    return (ws_cuda_copy_end_t){.memory_type = WS_CU_MEMORYTYPE_HOST,
                                .host = (char*)place.memory.handle + place.offset};
  return (ws_cuda_copy_end_t){.memory_type = WS_CU_MEMORYTYPE_DEVICE,
                              .address = place.memory.address + (uint64_t)place.offset};
}

static ws_status_t add_copy(void* self, ws_direction_t direction, ws_place_t to, ws_place_t from,
                            size_t size) {
  chain_t* chain = self;
  const ws_cuda_copy_node_t copy = {copy_end(from, direction == WS_UPLOAD),
                                    copy_end(to, direction == WS_DOWNLOAD), size, 1, 1};
  void *earlier = enter(chain), *node = NULL;
  const ws_status_t status =
      WS_CUDA(cuGraphAddMemcpyNode, &node, AFTER_LAST(chain), &copy, chain->target->context);
  chain->last = node;
  return ws_cuda_leave(earlier, status);
}

static ws_status_t add_zero(void* self, ws_place_t to, size_t size) {
  chain_t* chain = self;
  const uint64_t address = to.memory.address + (uint64_t)to.offset;
  const unsigned element = (address | size) % 4 ? 1 : 4;
  const ws_cuda_memset_node_t fill = {
      .address = address, .element_size = element, .width = size / element, .height = 1};
  void *earlier = enter(chain), *node = NULL;
  const ws_status_t status =
      WS_CUDA(cuGraphAddMemsetNode, &node, AFTER_LAST(chain), &fill, chain->target->context);
  chain->last = node;
  return ws_cuda_leave(earlier, status);
}

static ws_status_t set_launch(void* self, void** link, const ws_function_t* function,
                              const ws_geometry_t* geometry, ws_raw_arguments_t arguments) {
  chain_t* chain = self;
  ws_cuda_kernel_node_t launch = {.function = function->handle,
                                  .shared = (unsigned)geometry->shared,
                                  .arguments = arguments.values};
  for (int axis = 0; axis < 3; axis++) {
    launch.grid[axis] = (unsigned)geometry->grid[axis];
    launch.block[axis] = (unsigned)geometry->block[axis];
  }
  void* earlier = enter(chain);
  if (*link)
    return ws_cuda_leave(
        earlier, WS_CUDA(cuGraphExecKernelNodeSetParams, chain->executable, *link, &launch));
  const ws_status_t status = WS_CUDA(cuGraphAddKernelNode, link, AFTER_LAST(chain), &launch);
  chain->last = *link;
  return ws_cuda_leave(earlier, status);
}

static ws_status_t finish(void* self) {
  chain_t* chain = self;
  void* earlier = enter(chain);
  return ws_cuda_leave(earlier,
                       WS_CUDA(cuGraphInstantiateWithFlags, &chain->executable, chain->graph, 0));
}

static ws_status_t run(void* self, void* queue) {
  const chain_t* chain = self;
  void* earlier = enter(chain);
  return ws_cuda_leave(earlier, WS_CUDA(cuGraphLaunch, chain->executable, queue));
}

static void free_chain(void* self) {
  chain_t* chain = self;
  void* earlier = enter(chain);
  if (chain->executable) ws_cuda.cuGraphExecDestroy(chain->executable);
  ws_cuda.cuGraphDestroy(chain->graph);
  ws_cuda_leave(earlier, WS_OK);
  free(chain);
}

const ws_chain_backend_t ws_cuda_chain = {
    .create = create,
    .add_copy = add_copy,
    .add_zero = add_zero,
    .set_launch = set_launch,
    .finish = finish,
    .run = run,
    .free = free_chain,
};
