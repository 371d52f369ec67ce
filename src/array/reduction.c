// Users' reductions on arrays. The map is a snippet, and the other two expressions are functions
// at the end of its preamble, where they see the same types and maths.
#include <stdlib.h>

#include "array/call.h"
#include "array/reduce.h"
#include "base/embedded.h"

struct ws_reduction_t {
  ws_refcount_t references;
  ws_text_t name;
  ws_snippet_t snippet;
  ws_map_t graphs;
};

typedef struct map_key_t {
  const ws_snippet_t* snippet;
  ws_argument_key_t arguments[WS_MAX_SNIPPET_PARAMETERS];  // the inputs, then the destination
} map_key_t;

static ws_status_t init_snippet(ws_snippet_t* snippet, const ws_reduction_desc_t* desc) {
  WS_TRY(ws_snippet_init(snippet, desc->inputs, desc->output, "", desc->preamble));
  if (snippet->count != snippet->input_count + 1)
    return WS_FAIL(WS_ERROR_VALUE, "a reduction has one output, but got '%s'", desc->output);
  ws_text_printf(&snippet->body, "%s = (%s\n)", snippet->parameters[snippet->input_count].name,
                 desc->map);
  ws_source_restart_lines(&snippet->preamble, "combine");
  ws_text_printf(&snippet->preamble,
                 "WS_FUNCTION ws_state_t ws_merge(ws_state_t a, ws_state_t b) { return "
                 "WS_AS_STATE((%s\n)); }",
                 desc->combine);
  ws_source_restart_lines(&snippet->preamble, "identity");
  ws_text_printf(&snippet->preamble,
                 "WS_FUNCTION ws_state_t ws_identity(void) { return WS_AS_STATE((%s\n)); }",
                 desc->identity);
  WS_TRY(ws_text_status(&snippet->body));
  return ws_text_status(&snippet->preamble);
}

ws_status_t ws_reduction_create(const ws_reduction_desc_t* desc, ws_reduction_t** out_reduction) {
  ws_reduction_desc_t given;
  WS_TRY(ws_desc_read(desc, sizeof given, &given));
  WS_REQUIRE(given.inputs && given.output && given.map && given.combine && given.identity &&
             out_reduction);
  ws_reduction_t* reduction = calloc(1, sizeof *reduction);
  if (!reduction) return WS_FAIL_HOST_MEMORY();
  reduction->references = 1;
  ws_text_append(&reduction->name, given.name ? given.name : "the reduction");
  ws_status_t status = ws_text_status(&reduction->name);
  if (!status) status = init_snippet(&reduction->snippet, &given);
  if (status)
    ws_reduction_release(reduction);
  else
    *out_reduction = reduction;
  return status;
}

void ws_reduction_retain(ws_reduction_t* reduction) {
  if (reduction) ws_refcount_retain(&reduction->references);
}

void ws_reduction_release(ws_reduction_t* reduction) {
  if (!reduction || !ws_refcount_release(&reduction->references)) return;
  ws_map_free(&reduction->graphs, ws_graph_release);
  ws_snippet_free(&reduction->snippet);
  ws_text_free(&reduction->name);
  free(reduction);
}

// The graph's first nodes are those of the inputs. The next has the output's dtype.
static void build_map(ws_graph_t* graph, const void* context) {
  const map_key_t* key = context;
  const int count = key->snippet->input_count;
  ws_operand_type_t types[WS_MAX_SNIPPET_PARAMETERS] = {{0}};
  const ws_dtype_t* dtypes[WS_MAX_SNIPPET_PARAMETERS];
  ws_node_id_t nodes[WS_MAX_SNIPPET_PARAMETERS] = {0};
  for (int i = 0; i <= count; i++) types[i] = ws_argument_type(&key->arguments[i]);
  if ((graph->status = ws_snippet_resolve(key->snippet, types, dtypes))) return;
  for (int i = 0; i < count; i++)
    nodes[i] = ws_graph_argument(graph, &key->arguments[i], dtypes[i]);
  nodes[count] = ws_graph_zero(graph, dtypes[count]);
  if (dtypes[count] == WS_FLOAT16) nodes[count] = ws_graph_cast(graph, nodes[count], WS_FLOAT32);
  for (int i = 0; i < count; i++) nodes[i] = ws_graph_cast(graph, nodes[i], dtypes[i]);
  ws_graph_call(graph, key->snippet, nodes);
  ws_graph_output(graph, nodes[count]);
}

// Checks that the arrays are on one device, and widens `whole` to their common shape.
static ws_status_t broadcast(const char* name, int count, const ws_operand_t* const* arrays,
                             ws_layout_t* whole) {
  for (int i = 0; i < count; i++) {
    const ws_device_t *device = arrays[0]->buffer->device, *own = arrays[i]->buffer->device;
    if (own != device)
      return WS_FAIL(WS_ERROR_VALUE, "%s got arrays on %s and on %s; move one with to_device", name,
                     device->id, own->id);
    if (ws_shape_broadcast(whole, &arrays[i]->layout)) continue;
    ws_text_t message = {0};
    ws_text_printf(&message, "%s: operands could not be broadcast together with shapes", name);
    for (int k = 0; k <= i; k++) ws_text_printf(&message, " %s", WS_SHAPE_TEXT(&arrays[k]->layout));
    return WS_FAIL_WITH_TEXT(WS_ERROR_VALUE, &message);
  }
  return ws_shape_check(whole->ndim, whole->shape, whole->dtype);
}

static ws_status_t run(ws_graph_t* graph, const char* name, size_t count, const ws_value_t* inputs,
                       const ws_reduce_desc_t* desc, ws_array_t** output) {
  char scalars[WS_MAX_SCALAR_BYTES];
  const ws_operand_t* arrays[WS_MAX_SNIPPET_PARAMETERS];
  int array_count = 0;
  for (size_t i = 0; i < count; i++) {
    const ws_node_t* node = &graph->nodes[i];
    if (node->kind == WS_NODE_INPUT)
      arrays[array_count++] = &inputs[i].as.array->operand;
    else
      WS_TRY(ws_number_store(&inputs[i], node->dtype, scalars + node->number));
  }
  if (!array_count) return WS_FAIL(WS_ERROR_TYPE, "%s needs an array among its inputs", name);
  ws_axes_t axes;
  ws_layout_t whole = ws_layout_in(&axes, graph->nodes[count].dtype, 0);
  WS_TRY(broadcast(name, array_count, arrays, &whole));
  ws_reduce_job_t job = {
      graph, arrays, scalars, &whole, .reducer = WS_REDUCER_CUSTOM, .result = whole.dtype};
  const ws_status_t status = ws_reduce_job_call(&job, name, desc, true, output);
  if (status != WS_ERROR_COMPILE) return status;
  return WS_FAIL(status, "%s does not compile:\n%s%s", name, ws_last_error(),
                 whole.dtype->kind == WS_KIND_COMPLEX
                     ? "\nOperators do not apply to complex values. Use cadd(a, b) for +, csub for "
                       "-, cmul for * and cdiv for /."
                     : "");
}

static ws_status_t call(ws_reduction_t* reduction, size_t count, const ws_value_t* inputs,
                        const ws_reduce_desc_t* desc, ws_array_t** output) {
  const char* name = reduction->name.data;
  ws_reduce_desc_t given;
  WS_TRY(ws_reduce_desc_read(desc, &given));
  if (given.dtype || given.correction != 0)
    return WS_FAIL(WS_ERROR_TYPE, "%s takes no dtype or correction", name);
  if (count != (size_t)reduction->snippet.input_count)
    return WS_FAIL(WS_ERROR_TYPE, "%s has %d inputs, but got %zu", name,
                   reduction->snippet.input_count, count);
  map_key_t key;
  key.snippet = &reduction->snippet;
  for (size_t i = 0; i < count; i++) WS_TRY(ws_argument_key(&inputs[i], &key.arguments[i]));
  key.arguments[count] = (ws_argument_key_t){.dtype = *output ? ws_array_dtype(*output) : NULL};
  ws_graph_t* graph;
  WS_TRY(ws_graph_intern(&reduction->graphs, &key,
                         offsetof(map_key_t, arguments) + (count + 1) * sizeof key.arguments[0],
                         build_map, &graph));
  return run(graph, name, count, inputs, &given, output);
}

ws_status_t ws_reduction_call(ws_reduction_t* reduction, size_t count, const ws_value_t* inputs,
                              const ws_reduce_desc_t* desc, ws_array_t** out_array) {
  WS_REQUIRE(reduction && inputs && out_array);
  ws_array_t* result = NULL;
  WS_TRY(call(reduction, count, inputs, desc, &result));
  *out_array = result;
  return WS_OK;
}

ws_status_t ws_reduction_call_into(ws_reduction_t* reduction, size_t count,
                                   const ws_value_t* inputs, const ws_reduce_desc_t* desc,
                                   ws_array_t* destination) {
  WS_REQUIRE(reduction && inputs && destination);
  return call(reduction, count, inputs, desc, &destination);
}
