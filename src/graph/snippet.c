#include "graph/snippet.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "base/token.h"
#include "graph/member_name.h"

static const ws_dtype_t* find_type(const ws_snippet_t* snippet, const char* name) {
  for (int i = 0; i < snippet->type_count; i++)
    if (strcmp(snippet->types[i].name, name) == 0) return snippet->types[i].dtype;
  return NULL;
}

static ws_status_t check_size(const char* name, const ws_dtype_t* dtype) {
  if (dtype->size <= WS_MAX_SNIPPET_RECORD) return WS_OK;
  return WS_FAIL(WS_ERROR_VALUE,
                 "%s is a record of %d bytes, and a snippet's limit is %d; pass its fields", name,
                 dtype->size, WS_MAX_SNIPPET_RECORD);
}

static ws_status_t add_type(ws_snippet_t* snippet, const char* name, const ws_dtype_t* dtype) {
  if (snippet->type_count == WS_MAX_SNIPPET_TYPES)
    return WS_FAIL(WS_ERROR_VALUE, "a snippet names at most %d types", WS_MAX_SNIPPET_TYPES);
  WS_TRY(check_size(name, dtype));
  ws_snippet_parameter_t* type = &snippet->types[snippet->type_count++];
  snprintf(type->name, sizeof type->name, "%s", name);
  type->dtype = dtype;
  return WS_OK;
}

ws_status_t ws_snippet_add_type(ws_snippet_t* snippet, const char* name, const ws_dtype_t* dtype) {
  if (!ws_name_is_free(name) || strlen(name) >= WS_MAX_SNIPPET_NAME || find_type(snippet, name))
    return WS_FAIL(WS_ERROR_VALUE,
                   "'%s' cannot name a type; use a short identifier that is not taken", name);
  return add_type(snippet, name, dtype);
}

// Adds the vectors that a text names, as float4 or make_float4.
static ws_status_t add_vectors(ws_snippet_t* snippet, const char* text) {
  for (ws_token_t token; (token = ws_token_next(&text)).length;) {
    char word[16] = "";
    if (token.length < sizeof word) memcpy(word, token.start, token.length);
    const char* name = ws_string_starts_with(word, "make_") ? word + strlen("make_") : word;
    const ws_dtype_t *lane, *vector;
    int lanes;
    if (!ws_vector_name_parse(name, &lane, &lanes) || find_type(snippet, name)) continue;
    WS_TRY(ws_dtype_vector(lane, lanes, &vector));
    WS_TRY(add_type(snippet, name, vector));
  }
  return WS_OK;
}

static ws_status_t parse_type(const ws_snippet_t* snippet, const char* name,
                              ws_snippet_parameter_t* parameter) {
  static const char* const c_names[][2] = {
      {"float", "float32"}, {"double", "float64"}, {"int", "int32"}, {"long", "int64"}};
  if ((parameter->dtype = find_type(snippet, name))) return WS_OK;
  if (name[0] >= 'A' && name[0] <= 'Z' && !name[1]) {
    parameter->letter = name[0];
    return WS_OK;
  }
  for (size_t i = 0; i < WS_COUNT_OF(c_names); i++)
    if (strcmp(name, c_names[i][0]) == 0) name = c_names[i][1];
  if (!ws_dtype_from_name(name, &parameter->dtype)) return WS_OK;
  return WS_FAIL(WS_ERROR_VALUE, "parameter %s: %s, or a capital letter", parameter->name,
                 ws_last_error());
}

static bool read_word(const char** cursor, char* word) {
  const ws_token_t token = ws_token_next(cursor);
  if (!ws_token_is_identifier(token) || token.length >= WS_MAX_SNIPPET_NAME) return false;
  memcpy(word, token.start, token.length);
  word[token.length] = '\0';
  return true;
}

static ws_status_t parse_list(ws_snippet_t* snippet, const char* list) {
  for (const char* cursor = list; ws_token_peek(cursor).length;) {
    if (snippet->count == WS_MAX_SNIPPET_PARAMETERS)
      return WS_FAIL(WS_ERROR_VALUE, "a snippet has at most %d parameters",
                     WS_MAX_SNIPPET_PARAMETERS);
    ws_snippet_parameter_t* parameter = &snippet->parameters[snippet->count];
    char type[WS_MAX_SNIPPET_NAME];
    const bool has_words = read_word(&cursor, type) && read_word(&cursor, parameter->name);
    const ws_token_t after = ws_token_next(&cursor);
    if (!has_words || (after.length && !ws_token_is(after, ",")))
      return WS_FAIL(WS_ERROR_VALUE,
                     "cannot read the parameters '%s'; write a type and a name for each, as in 'T "
                     "x, float32 t'",
                     list);
    WS_TRY(parse_type(snippet, type, parameter));
    if (ws_string_starts_with(parameter->name, "ws_"))
      return WS_FAIL(WS_ERROR_VALUE, "parameter %s: names that start with ws_ are reserved",
                     parameter->name);
    for (int i = 0; i < snippet->count; i++)
      if (strcmp(snippet->parameters[i].name, parameter->name) == 0)
        return WS_FAIL(WS_ERROR_VALUE, "two parameters are named %s", parameter->name);
    snippet->count++;
  }
  return WS_OK;
}

ws_status_t ws_snippet_init(ws_snippet_t* snippet, const char* inputs, const char* outputs,
                            const char* body, const char* preamble) {
  body = ws_source_without_mark(body);
  preamble = ws_source_without_mark(preamble);
  WS_TRY(ws_source_check_size(body, "the snippet"));
  WS_TRY(ws_source_check_size(preamble, "the preamble"));
  WS_TRY(parse_list(snippet, inputs));
  snippet->input_count = snippet->count;
  WS_TRY(parse_list(snippet, outputs));
  if (snippet->count == snippet->input_count)
    return WS_FAIL(WS_ERROR_VALUE, "a snippet needs at least one output, as in 'T y'");
  WS_TRY(add_vectors(snippet, body));
  WS_TRY(add_vectors(snippet, preamble));
  ws_text_append(&snippet->body, body);
  ws_text_append(&snippet->preamble, preamble);
  WS_TRY(ws_text_status(&snippet->body));
  return ws_text_status(&snippet->preamble);
}

// It goes into a comment of the source.
void ws_snippet_label(ws_snippet_t* snippet, const char* name) {
  snprintf(snippet->label, sizeof snippet->label, "%s", name ? name : "");
  for (char* at = snippet->label; *at; at++)
    if (!isalnum((unsigned char)*at) || (unsigned char)*at > 127) *at = '_';
}

void ws_snippet_free(ws_snippet_t* snippet) {
  ws_text_free(&snippet->body);
  ws_text_free(&snippet->preamble);
}

// NULL if no argument has the letter.
static const ws_dtype_t* resolve_letter(const ws_snippet_t* snippet,
                                        const ws_operand_type_t* arguments, char letter) {
  ws_operand_type_t types[WS_MAX_SNIPPET_PARAMETERS];
  size_t count = 0;
  for (int i = 0; i < snippet->count; i++)
    if (snippet->parameters[i].letter == letter && arguments[i].dtype)
      types[count++] = arguments[i];
  return count ? ws_dtype_common(count, types) : NULL;
}

ws_status_t ws_snippet_resolve(const ws_snippet_t* snippet, const ws_operand_type_t* arguments,
                               const ws_dtype_t** out_dtypes) {
  for (int i = 0; i < snippet->count; i++) {
    const ws_snippet_parameter_t* parameter = &snippet->parameters[i];
    const ws_dtype_t *given = arguments[i].dtype, *dtype = parameter->dtype;
    if (!dtype && !(dtype = resolve_letter(snippet, arguments, parameter->letter)))
      return WS_FAIL(
          WS_ERROR_TYPE,
          "no input has the type %c of the output %s; pass that output, or name its dtype",
          parameter->letter, parameter->name);
    out_dtypes[i] = dtype;
    WS_TRY(check_size(parameter->name, dtype));
    if (ws_dtype_is_record(dtype) && !snippet->takes_records)
      return WS_FAIL(WS_ERROR_TYPE,
                     "parameter %s is %s, but only an elementwise snippet takes records; pass the "
                     "fields as arrays of their own",
                     parameter->name, dtype->name);
    if (!given || (arguments[i].weak && ws_dtype_is_integer(given) && ws_dtype_is_integer(dtype)))
      continue;
    if (given != dtype && (ws_dtype_is_record(given) || ws_dtype_is_record(dtype)))
      return WS_FAIL(WS_ERROR_TYPE,
                     "parameter %s is %s, but got %s; convert it with astype or view, or give it a "
                     "type of its own",
                     parameter->name, dtype->name, given->name);
    if (i >= snippet->input_count && ws_dtype_promote(dtype, given) != dtype)
      return WS_FAIL(WS_ERROR_TYPE,
                     "the output %s is %s, which cannot hold the values of a %s array; pass one of "
                     "that type, or change the declaration",
                     parameter->name, dtype->name, given->name);
    if (i < snippet->input_count ? !ws_dtype_casts_within_kind(given, dtype)
                                 : !ws_dtype_casts_within_kind(dtype, given))
      return WS_FAIL(
          WS_ERROR_TYPE,
          "parameter %s is %s, but got %s; convert it with astype, or change the declaration",
          parameter->name, dtype->name, given->name);
  }
  return WS_OK;
}
