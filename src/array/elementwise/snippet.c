// Users' elementwise snippets on arrays.
#include <stdlib.h>

#include "array/basics/call.h"
#include "array/records/fields.h"
#include "warpsmith/elementwise.h"

struct ws_elementwise_t {
  ws_refcount_t references;
  ws_text_t name;
  ws_snippet_t snippet;
  ws_map_t graphs;
};

typedef struct snippet_key_t {
  ws_elementwise_t* owner;
  const ws_snippet_t* snippet;
  ws_argument_key_t arguments[WS_MAX_SNIPPET_PARAMETERS];  // no dtype for an output not given
} snippet_key_t;

static ws_status_t init_snippet(ws_snippet_t* snippet, const ws_elementwise_desc_t* desc) {
  snippet->takes_records = true;
  for (size_t i = 0; i < desc->type_count; i++) {
    WS_REQUIRE(desc->types && desc->types[i].name && desc->types[i].dtype);
    WS_TRY(ws_snippet_add_type(snippet, desc->types[i].name, desc->types[i].dtype));
  }
  return ws_snippet_init(snippet, desc->inputs, desc->outputs, desc->body, desc->preamble);
}

ws_status_t ws_elementwise_create(const ws_elementwise_desc_t* desc,
                                  ws_elementwise_t** out_function) {
  ws_elementwise_desc_t given;
  WS_TRY(ws_desc_read(desc, sizeof given, &given));
  WS_REQUIRE(given.inputs && given.outputs && given.body && out_function);
  ws_elementwise_t* function = ws_calloc(1, sizeof *function);
  if (!function) return WS_FAIL_HOST_MEMORY();
  function->references = 1;
  ws_snippet_label(&function->snippet, given.name);
  ws_text_append(&function->name, given.name ? given.name : "the snippet");
  ws_status_t status = ws_text_status(&function->name);
  if (!status) status = init_snippet(&function->snippet, &given);
  if (status)
    ws_elementwise_release(function);
  else
    *out_function = function;
  return status;
}

void ws_elementwise_retain(ws_elementwise_t* function) {
  if (function) ws_refcount_retain(&function->references);
}

void ws_elementwise_release(ws_elementwise_t* function) {
  if (!function || !ws_refcount_release(&function->references)) return;
  ws_map_free(&function->graphs, ws_graph_release);
  ws_snippet_free(&function->snippet);
  ws_text_free(&function->name);
  free(function);
}

size_t ws_elementwise_output_count(const ws_elementwise_t* function) {
  return (size_t)(function->snippet.count - function->snippet.input_count);
}

static void release_owner(ws_refcount_t* references) {
  ws_elementwise_release((ws_elementwise_t*)references);
}

// An output that was given is also an input. The compiler drops its load if the body never reads
// it.
static void build_snippet(ws_graph_t* graph, const void* context) {
  const snippet_key_t* key = context;
  graph->owner = &key->owner->references;
  graph->release_owner = release_owner;
  const ws_snippet_t* snippet = key->snippet;
  ws_operand_type_t types[WS_MAX_SNIPPET_PARAMETERS] = {{0}};
  const ws_dtype_t* dtypes[WS_MAX_SNIPPET_PARAMETERS];
  ws_node_id_t nodes[WS_MAX_SNIPPET_PARAMETERS] = {0};
  const int count = snippet->count;
  for (int i = 0; i < count; i++) types[i] = ws_argument_type(&key->arguments[i]);
  if ((graph->status = ws_snippet_resolve(snippet, types, dtypes))) return;
  for (int i = 0; i < count; i++)
    if (types[i].dtype) nodes[i] = ws_graph_argument(graph, &key->arguments[i], dtypes[i]);
  for (int i = 0; i < count; i++)
    nodes[i] = types[i].dtype ? ws_graph_cast(graph, nodes[i], dtypes[i])
                              : ws_graph_zero(graph, dtypes[i]);
  ws_graph_call(graph, snippet, nodes);
  for (int i = 0; i < count; i++)
    if (i >= snippet->input_count)
      ws_graph_output(graph,
                      ws_graph_cast(graph, nodes[i], types[i].dtype ? types[i].dtype : dtypes[i]));
}

static ws_status_t explain_compile_error(const ws_elementwise_t* function,
                                         const ws_graph_t* graph) {
  ws_text_t message = {0};
  ws_text_printf(&message, "%s does not compile:\n%s", function->name.data, ws_last_error());
  bool has_complex = false;
  for (int i = 0; i < graph->node_count; i++) {
    const ws_dtype_t* dtype = graph->nodes[i].dtype;
    int first = 0;
    while (graph->nodes[first].dtype != dtype) first++;
    has_complex |= dtype && dtype->kind == WS_KIND_COMPLEX;
    if (dtype && first == i && ws_dtype_is_record(dtype))
      ws_text_printf(&message, "\n%s is %s, a struct: it has members, but no operators.",
                     dtype->compute_type, dtype->name);
  }
  if (has_complex)
    ws_text_append(&message,
                   "\nOperators do not apply to complex values. Use cadd(a, b) for +, csub for -, "
                   "cmul for *, cdiv for /, cneg, cpow, cequal, conj, z.real, z.imag and "
                   "make_complex(like, real, imag).");
  return WS_FAIL_WITH_TEXT(WS_ERROR_COMPILE, &message);
}

// Calls with an array in place of the record that is input `index`.
static ws_status_t call_with_upload(ws_elementwise_t* function, const ws_value_t* inputs,
                                    size_t index, ws_array_t** outputs) {
  const size_t input_count = (size_t)function->snippet.input_count,
               output_count = ws_elementwise_output_count(function);
  ws_value_t values[WS_MAX_SNIPPET_PARAMETERS];
  ws_device_t* device = NULL;
  for (size_t i = 0; i < output_count; i++)
    if (outputs[i]) device = ws_array_device(outputs[i]);
  for (size_t i = 0; i < input_count; i++) {
    values[i] = inputs[i];
    if (inputs[i].kind == WS_VALUE_ARRAY && inputs[i].as.array)
      device = ws_array_device(inputs[i].as.array);
  }
  ws_array_t* record;
  WS_TRY(ws_record_upload(device, &inputs[index], &record));
  values[index] = ws_value_array(record);
  const ws_status_t status =
      ws_elementwise_call(function, input_count, values, output_count, outputs);
  ws_array_release(record);
  return status;
}

ws_status_t ws_elementwise_call(ws_elementwise_t* function, size_t input_count,
                                const ws_value_t* inputs, size_t output_count,
                                ws_array_t** outputs) {
  WS_REQUIRE(function && (inputs || !input_count) && outputs);
  const ws_snippet_t* snippet = &function->snippet;
  if (input_count != (size_t)snippet->input_count ||
      output_count != ws_elementwise_output_count(function))
    return WS_FAIL(WS_ERROR_TYPE, "%s has %d inputs and %zu outputs, but got %zu and %zu",
                   function->name.data, snippet->input_count, ws_elementwise_output_count(function),
                   input_count, output_count);
  for (size_t i = 0; i < input_count; i++)
    if (ws_value_is_record(&inputs[i])) return call_with_upload(function, inputs, i, outputs);
  snippet_key_t key;
  key.owner = function;
  key.snippet = snippet;
  ws_value_t values[WS_MAX_SNIPPET_PARAMETERS];
  size_t count = 0;
  for (size_t i = 0; i < input_count + output_count; i++) {
    key.arguments[i] = (ws_argument_key_t){0};
    if (i >= input_count && !outputs[i - input_count]) continue;
    values[count] = i < input_count ? inputs[i] : ws_value_array(outputs[i - input_count]);
    WS_TRY(ws_argument_key(&values[count++], &key.arguments[i]));
  }
  ws_graph_t* graph;
  WS_TRY(ws_graph_intern(
      &function->graphs, &key,
      offsetof(snippet_key_t, arguments) + (size_t)snippet->count * sizeof key.arguments[0],
      build_snippet, &graph));
  const ws_status_t status = ws_graph_call_with(graph, function->name.data, count, values, outputs);
  return status == WS_ERROR_COMPILE ? explain_compile_error(function, graph) : status;
}
