// Graphs in the CUDA driver's test double. It insists that each node follows the one before, and
// runs them through the plain calls.
#include <stdlib.h>

#include "fake_cuda.h"

typedef struct node_t {
  struct node_t* next;
  enum { KERNEL, MEMSET, COPY } kind;
  ws_cuda_kernel_node_t kernel;
  ws_cuda_memset_node_t fill;
  ws_cuda_copy_node_t copy;
} node_t;

// It stands for its executable too.
typedef struct graph_t {
  node_t *first, *last;
} graph_t;

int cuGraphCreate(void** graph, unsigned flags) {
  TRY(fake_enter());
  *graph = calloc(1, sizeof(graph_t));
  fake_cuda_live += *graph != NULL;
  return *graph ? SUCCESS : WS_CUDA_ERROR_OUT_OF_MEMORY;
}

static int add(void** out_node, graph_t* graph, void* const* before, size_t count, node_t given) {
  TRY(fake_enter());
  if (count > 1 || (count ? *before : NULL) != graph->last) return INVALID_VALUE;
  node_t* node = malloc(sizeof *node);
  if (!node) return WS_CUDA_ERROR_OUT_OF_MEMORY;
  *node = given;
  *(graph->last ? &graph->last->next : &graph->first) = node;
  graph->last = node;
  return ANSWER(out_node, node);
}

int cuGraphAddKernelNode(void** node, void* graph, void* const* before, size_t count,
                         const ws_cuda_kernel_node_t* kernel) {
  return add(node, graph, before, count, (node_t){.kind = KERNEL, .kernel = *kernel});
}

int cuGraphAddMemsetNode(void** node, void* graph, void* const* before, size_t count,
                         const ws_cuda_memset_node_t* fill, void* context) {
  return add(node, graph, before, count, (node_t){.kind = MEMSET, .fill = *fill});
}

int cuGraphAddMemcpyNode(void** node, void* graph, void* const* before, size_t count,
                         const ws_cuda_copy_node_t* copy, void* context) {
  return add(node, graph, before, count, (node_t){.kind = COPY, .copy = *copy});
}

int cuGraphInstantiateWithFlags(void** executable, void* graph, unsigned long long flags) {
  TRY(fake_enter());
  fake_cuda_live++;
  return ANSWER(executable, graph);
}

int cuGraphExecKernelNodeSetParams(void* executable, void* node,
                                   const ws_cuda_kernel_node_t* kernel) {
  TRY(fake_enter());
  return ANSWER(&((node_t*)node)->kernel, *kernel);
}

static uint64_t address_of(const ws_cuda_copy_end_t* end) {
  return end->memory_type == WS_CU_MEMORYTYPE_HOST ? (uintptr_t)end->host : end->address;
}

static int run(const node_t* node, void* stream) {
  if (node->kind == MEMSET)
    return cuMemsetD8Async(node->fill.address, 0, node->fill.width * node->fill.element_size,
                           stream);
  if (node->kind == COPY)
    return cuMemcpyDtoDAsync_v2(address_of(&node->copy.to), address_of(&node->copy.from),
                                node->copy.width, stream);
  const unsigned *grid = node->kernel.grid, *block = node->kernel.block;
  return cuLaunchKernel(node->kernel.function, grid[0], grid[1], grid[2], block[0], block[1],
                        block[2], node->kernel.shared, stream, NULL, NULL);
}

int cuGraphLaunch(void* executable, void* stream) {
  for (const node_t* node = ((graph_t*)executable)->first; node; node = node->next)
    TRY(run(node, stream));
  return SUCCESS;
}

int cuGraphExecDestroy(void* executable) { return fake_destroy(); }

int cuGraphDestroy(void* graph) {
  for (node_t *node = ((graph_t*)graph)->first, *next; node; node = next) {
    next = node->next;
    free(node);
  }
  free(graph);
  fake_cuda_live--;
  return SUCCESS;
}
