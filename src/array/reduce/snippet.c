// Users' reductions on arrays. The map is a snippet, and the other two expressions are functions
// at the end of its preamble, where they see the same types and maths.
#include <stdlib.h>

#include "array/basics/call.h"
#include "array/reduce/builtin.h"
#include "base/embedded.h"

struct ws_reduction_t {
  ws_refcount_t references;
  ws_text_t name;
  ws_snippet_t snippet;
  ws_map_t graphs;
};

typedef struct map_key_t {
  ws_reduction_t* owner;
  const ws_snippet_t* snippet;
  ws_argument_key_t arguments[WS_MAX_SNIPPET_PARAMETERS];  // the inputs, then the destination
} map_key_t;

static ws_status_t init_snippet(ws_snippet_t* snippet, const ws_reduction_desc_t* desc) {
  snippet->takes_records = true;
  ws_snippet_label(snippet, desc->name);
  WS_TRY(ws_snippet_init(snippet, desc->inputs, desc->output, "", desc->preamble));
  if (snippet->count != snippet->input_count + 1)
    return WS_FAIL(WS_ERROR_VALUE, "there must be one output, but got '%s'", desc->output);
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
  ws_reduction_t* reduction = ws_calloc(1, sizeof *reduction);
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

static void release_owner(ws_refcount_t* references) {
  ws_reduction_release((ws_reduction_t*)references);
}

// The graph's first nodes are those of the inputs. The next has the output's dtype.
static void build_map(ws_graph_t* graph, const void* context) {
  const map_key_t* key = context;
  graph->owner = &key->owner->references;
  graph->release_owner = release_owner;
  const int count = key->snippet->input_count;
  ws_operand_type_t types[WS_MAX_SNIPPET_PARAMETERS] = {{0}};
  const ws_dtype_t* dtypes[WS_MAX_SNIPPET_PARAMETERS];
  ws_node_id_t nodes[WS_MAX_SNIPPET_PARAMETERS] = {0};
  for (int i = 0; i <= count; i++) types[i] = ws_argument_type(&key->arguments[i]);
  if ((graph->status = ws_snippet_resolve(key->snippet, types, dtypes))) return;
  if ((graph->status = ws_dtype_check_number("a reduction's output", dtypes[count]))) return;
  for (int i = 0; i < count; i++)
    nodes[i] = ws_graph_argument(graph, &key->arguments[i], dtypes[i]);
  nodes[count] = ws_graph_zero(graph, dtypes[count]);
  if (ws_dtype_is_half(dtypes[count]))
    nodes[count] = ws_graph_cast(graph, nodes[count], WS_FLOAT32);
  for (int i = 0; i < count; i++) nodes[i] = ws_graph_cast(graph, nodes[i], dtypes[i]);
  ws_graph_call(graph, key->snippet, nodes);
  ws_graph_output(graph, nodes[count]);
}

// Checks that the arrays are on one device, and finds their common shape.
static ws_status_t bind_inputs(size_t count, const ws_value_t* inputs,
                               ws_reduction_binding_t* binding) {
  const char* name = binding->name;
  ws_device_t* device = NULL;
  int array_count = 0;
  for (size_t i = 0; i < count; i++) {
    const ws_node_t* node = &binding->job.graph->nodes[i];
    if (node->kind != WS_NODE_INPUT) {
      WS_TRY(ws_number_store(&inputs[i], node->dtype, binding->scalars + node->number));
      continue;
    }
    WS_TRY(ws_call_share_device(name, inputs[i].as.array, &device));
    binding->arrays[array_count++] = &inputs[i].as.array->operand;
    if (!ws_shape_broadcast(&binding->whole, &inputs[i].as.array->operand.layout))
      return ws_call_refuse_shapes(name, array_count, binding->arrays);
  }
  if (!array_count) return WS_FAIL(WS_ERROR_TYPE, "%s needs an array among its inputs", name);
  return ws_shape_check(binding->whole.ndim, binding->whole.shape, binding->whole.dtype);
}

ws_status_t ws_reduction_bind(ws_reduction_t* reduction, size_t count, const ws_value_t* inputs,
                              const ws_array_t* destination, ws_reduction_binding_t* out_binding) {
  out_binding->name = reduction->name.data;
  if (count != (size_t)reduction->snippet.input_count)
    return WS_FAIL(WS_ERROR_TYPE, "%s has %d inputs, but got %zu", reduction->name.data,
                   reduction->snippet.input_count, count);
  map_key_t key;
  key.owner = reduction;
  key.snippet = &reduction->snippet;
  for (size_t i = 0; i < count; i++) WS_TRY(ws_argument_key(&inputs[i], &key.arguments[i]));
  key.arguments[count] =
      (ws_argument_key_t){.dtype = destination ? ws_array_dtype(destination) : NULL};
  ws_graph_t* graph;
  WS_TRY(ws_graph_intern(&reduction->graphs, &key,
                         offsetof(map_key_t, arguments) + (count + 1) * sizeof key.arguments[0],
                         build_map, &graph));
  out_binding->whole = ws_layout_in(&out_binding->axes, graph->nodes[count].dtype, 0);
  out_binding->job = (ws_reduce_job_t){graph,
                                       out_binding->arrays,
                                       out_binding->scalars,
                                       &out_binding->whole,
                                       .reducer = WS_REDUCER_CUSTOM,
                                       .result = out_binding->whole.dtype};
  return bind_inputs(count, inputs, out_binding);
}

ws_status_t ws_reduction_explain(const ws_reduction_binding_t* binding, ws_status_t status) {
  if (status != WS_ERROR_COMPILE) return status;
  return WS_FAIL(status, "%s does not compile:\n%s%s", binding->name, ws_last_error(),
                 binding->whole.dtype->kind == WS_KIND_COMPLEX
                     ? "\nOperators do not apply to complex values. Use cadd(a, b) for +, csub for "
                       "-, cmul for * and cdiv for /."
                     : "");
}

static ws_status_t call(ws_reduction_t* reduction, size_t count, const ws_value_t* inputs,
                        const ws_reduce_desc_t* desc, ws_array_t** output) {
  ws_reduce_desc_t given;
  WS_TRY(ws_reduce_desc_read(desc, &given));
  if (given.dtype || given.correction != 0)
    return WS_FAIL(WS_ERROR_TYPE, "%s takes no dtype or correction", reduction->name.data);
  ws_reduction_binding_t binding;
  WS_TRY(ws_reduction_bind(reduction, count, inputs, *output, &binding));
  return ws_reduction_explain(&binding,
                              ws_reduce_job_call(&binding.job, binding.name, &given, true, output));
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
