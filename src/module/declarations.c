#include "module/declarations.h"

#include <stdlib.h>
#include <string.h>

static bool is_one_of(ws_token_t token, const char* characters) {
  return token.length == 1 && strchr(characters, *token.start);
}

static void skip_parentheses(const char** cursor) {
  int depth = 0;
  for (ws_token_t token; (token = ws_token_next(cursor)).length;) {
    depth += ws_token_is(token, "(") - ws_token_is(token, ")");
    if (!depth) return;
  }
}

// Moves to the parenthesis after the next kernel's name, and returns that name.
static ws_token_t next_kernel(const char** cursor, bool* out_is_template) {
  bool is_kernel = false, has_result = false;
  *out_is_template = false;
  ws_token_t token;
  while ((token = ws_token_next(cursor)).length) {
    if (is_one_of(token, ";{}")) is_kernel = has_result = *out_is_template = false;
    is_kernel |= ws_token_is(token, "__global__");
    has_result |= ws_token_is(token, "void");
    *out_is_template |= ws_token_is(token, "template");
    if (!is_kernel || !ws_token_is_identifier(token) || !ws_token_is(ws_token_peek(*cursor), "("))
      continue;
    const bool is_attribute =
        ws_string_starts_with(token.start, "__") && token.start[token.length - 1] == '_';
    if (has_result && !is_attribute) break;
    skip_parentheses(cursor);
  }
  return token;
}

void ws_declarations_list(const char* source, ws_strings_t* plain, ws_strings_t* templates) {
  bool is_template;
  for (ws_token_t name; (name = next_kernel(&source, &is_template)).length;) {
    ws_strings_t* list = is_template ? templates : plain;
    bool is_listed = false;
    for (size_t i = 0; i < list->count; i++) is_listed |= ws_token_is(name, list->items[i]);
    if (!is_listed) ws_strings_add_span(list, name.start, name.length);
  }
}

static void append_token(ws_text_t* text, ws_token_t token) {
  const int last = text->size ? text->data[text->size - 1] : '(';
  if (!strchr("(<:*[", last) && !is_one_of(token, ")<>:,[]")) ws_text_append(text, " ");
  ws_text_write(text, token.start, token.length);
}

static bool is_type_word(ws_token_t token) {
  const char* const words[] = {"char",   "short",    "int",  "long",  "float",
                               "double", "unsigned", "bool", "const", "__restrict__"};
  for (size_t i = 0; i < WS_COUNT_OF(words); i++)
    if (ws_token_is(token, words[i])) return true;
  return false;
}

// Reads one parameter. False if it was the last.
static bool read_parameter(const char** cursor, ws_strings_t* parameters) {
  ws_text_t type = {0};
  ws_token_t token, name = {"", 0};
  bool is_complete = false;  // what follows is an array's bounds, or a default
  for (int depth = 0;
       (token = ws_token_next(cursor)).length && (depth || !is_one_of(token, ",)"));) {
    depth += is_one_of(token, "(<[") - is_one_of(token, ")>]");
    if (is_complete) continue;
    is_complete = is_one_of(token, "[=");
    if (!depth && type.size && ws_token_is_identifier(token) && !is_type_word(token) &&
        is_one_of(ws_token_peek(*cursor), ",)[="))
      name = token;
    else if (!ws_token_is(token, "="))
      append_token(&type, is_complete ? (ws_token_t){"*", 1} : token);
  }
  ws_strings_add_text(parameters, &type);
  ws_strings_add_span(parameters, name.start, name.length);
  return ws_token_is(token, ",");
}

ws_token_t ws_declarations_base_name(const char* kernel) {
  ws_token_t name = {"", 0};
  for (ws_token_t token; (token = ws_token_next(&kernel)).length && !is_one_of(token, "<(");)
    name = token;
  return name;
}

// Moves to the parenthesis after the name in the kernel's next declaration.
static bool find_kernel(const char** cursor, const char* kernel) {
  const ws_token_t wanted = ws_declarations_base_name(kernel);
  bool is_template;
  for (ws_token_t name; (name = next_kernel(cursor, &is_template)).length;)
    if (ws_tokens_equal(name, wanted)) return true;
  return false;
}

void ws_declarations_parameters(const char* source, const char* kernel, ws_strings_t* parameters) {
  if (!find_kernel(&source, kernel)) return;
  ws_token_next(&source);
  while (read_parameter(&source, parameters)) continue;
}

void ws_declarations_parameter_list(const char* source, const char* kernel, ws_text_t* text) {
  if (!find_kernel(&source, kernel)) return;
  const char* end = source = ws_token_peek(source).start;
  skip_parentheses(&end);
  while (source < end) {
    if (ws_token_peek(source).start != source) ws_text_append(text, " ");
    const ws_token_t token = ws_token_next(&source);
    ws_text_write(text, token.start, token.length);
  }
}

int ws_declarations_count(const char* source, const char* kernel) {
  int count = 0;
  while (find_kernel(&source, kernel)) count++;
  return count;
}

// The one token that a macro stands for, if it is defined once and so.
static ws_token_t expand(const char* source, ws_token_t macro) {
  ws_token_t value = {"", 0};
  int definitions = 0;
  for (ws_token_t token; (token = ws_token_next(&source)).length;) {
    if (!ws_token_is(token, "define") || !ws_tokens_equal(ws_token_next(&source), macro)) continue;
    value = ws_token_next(&source);
    definitions += ws_token_peek(source).start < source + strcspn(source, "\n") ? 2 : 1;
  }
  return definitions == 1 ? value : (ws_token_t){"", 0};
}

long ws_declarations_thread_bound(const char* source, const char* kernel) {
  const char *end = source, *at = source;
  if (ws_declarations_count(source, kernel) != 1 || !find_kernel(&end, kernel)) return 0;
  ws_token_t bound = {"", 0};
  for (ws_token_t token; (token = ws_token_next(&at)).start < end;) {
    if (is_one_of(token, ";{}")) bound = (ws_token_t){"", 0};
    if (!ws_token_is(token, "__launch_bounds__")) continue;
    ws_token_next(&at);
    const ws_token_t first = ws_token_next(&at);
    if (is_one_of(ws_token_peek(at), ",)")) bound = first;
  }
  return strtol((ws_token_is_identifier(bound) ? expand(source, bound) : bound).start, NULL, 0);
}
