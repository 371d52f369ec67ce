// Keeping an indexed snippet's description, and finding out how its text uses each pointer.
#include <string.h>

#include "base/token.h"
#include "graph/indexed.h"
#include "warpsmith/fields.h"

static const char* keep(ws_indexed_source_t* source, const char* text, const char* otherwise) {
  ws_strings_add(&source->strings, text ? text : otherwise);
  return source->strings.failed ? "" : source->strings.items[source->strings.count - 1];
}

// The planners compute on bools, float16 and records in another form than they store.
static ws_status_t find_carrier(const ws_dtype_t* dtype, const ws_dtype_t** out_carrier) {
  *out_carrier = dtype == WS_BOOL ? WS_UINT8 : ws_dtype_is_half(dtype) ? WS_UINT16 : dtype;
  if (!ws_dtype_is_record(dtype)) return WS_OK;
  const int64_t count = dtype->size / dtype->alignment;
  const ws_field_t words = {"words", ws_dtype_find(WS_KIND_UNSIGNED, dtype->alignment), .ndim = 1,
                            .shape = &count};
  return ws_dtype_from_fields(&WS_DESC(ws_fields_desc_t, .field_count = 1, .fields = &words),
                              out_carrier);
}

// Whether the text goes on with an assignment, ++ or --, perhaps after some members.
static bool starts_change(const char* text) {
  ws_token_t token = ws_token_next(&text);
  while (ws_token_is(token, ".")) {
    ws_token_next(&text);
    token = ws_token_next(&text);
  }
  const char* at = token.start;
  if (!token.length || *at == '=') return token.length && at[1] != '=';
  if (*at == '<' || *at == '>') return at[1] == *at && at[2] == '=';
  return strchr("+-*/%&|^", *at) && (at[1] == '=' || (at[1] == *at && strchr("+-", *at)));
}

static bool ends_step(const char* text, ws_token_t token) {
  return token.length && token.start > text && strchr("+-", *token.start) &&
         token.start[-1] == *token.start;
}

// An ampersand that follows no operand.
static bool takes_address(ws_token_t earlier, ws_token_t last) {
  return ws_token_is(last, "&") && !ws_token_is(earlier, "]") && !ws_token_is(earlier, "&");
}

static int find_pointer(const ws_indexed_source_t* source, ws_token_t name) {
  for (size_t i = 0; i < source->desc.parameter_count; i++)
    if (source->parameters[i].is_pointer && ws_token_is(name, source->parameters[i].name))
      return (int)i;
  return -1;
}

static bool skips_subscript(const char** cursor) {
  const char* after = *cursor;
  if (!ws_token_is(ws_token_next(&after), "[") || !ws_token_is(ws_token_next(&after), "i") ||
      !ws_token_is(ws_token_next(&after), "]"))
    return false;
  *cursor = after;
  return true;
}

// A change that this misses, such as one through a reference, meets a const variable. That does not
// compile, and the caller falls back on addresses.
static void scan_body(ws_indexed_source_t* source) {
  const char *text = source->desc.body, *cursor = text;
  for (ws_token_t token, last = {text, 0}, earlier = last; (token = ws_token_next(&cursor)).length;
       earlier = last, last = token) {
    const int pointer = find_pointer(source, token);
    const ws_parameter_set_t bit = pointer < 0 ? 0 : UINT64_C(1) << pointer;
    const bool is_exposed = takes_address(earlier, last) || ws_token_is(last, ".");
    if (bit && !is_exposed && skips_subscript(&cursor)) {
      source->subscripted |= bit;
      if (starts_change(cursor) || ends_step(text, last)) source->assigned |= bit;
      token = (ws_token_t){cursor - 1, 1};
    } else if (ws_token_is(token, "i")) {
      source->names_index = true;
      if (is_exposed || starts_change(cursor) || ends_step(text, last) ||
          ws_token_is_identifier(last))
        source->by_element = 0;
    } else {
      source->by_element &= ~bit;
    }
  }
}

// Follows the assignments to elements and the declarations that the text starts with, which always
// run.
static void find_overwritten(ws_indexed_source_t* source) {
  ws_parameter_set_t named = 0;
  for (const char* cursor = source->desc.body;;) {
    ws_token_t token = ws_token_next(&cursor);
    const int target = find_pointer(source, token);
    const bool goes_on = target >= 0
                             ? skips_subscript(&cursor) &&
                                   ws_token_is(ws_token_peek(cursor), "=") && starts_change(cursor)
                             : ws_token_is_identifier(token) && !ws_token_is(token, "return") &&
                                   ws_token_is_identifier(ws_token_peek(cursor));
    if (!goes_on) return;
    while ((token = ws_token_next(&cursor)).length && !ws_token_is(token, ";")) {
      if (strchr("{#", *token.start)) return;
      const int pointer = find_pointer(source, token);
      if (pointer >= 0) named |= UINT64_C(1) << pointer;
    }
    if (target >= 0) source->overwritten |= UINT64_C(1) << target & ~named;
  }
}

// The preamble's macros may name anything.
static void scan_preamble(ws_indexed_source_t* source) {
  const char* preamble = source->desc.preamble;
  if (!ws_source_has_token(preamble, "define")) return;
  source->names_index |= ws_source_has_token(preamble, "i");
  for (size_t i = 0; i < source->desc.parameter_count; i++)
    if (ws_source_has_token(preamble, source->parameters[i].name))
      source->by_element &= ~(UINT64_C(1) << i);
}

static bool mentions(const ws_indexed_source_t* source, const char* text) {
  return strstr(source->desc.body, text) || strstr(source->desc.preamble, text);
}

// Whether a token that `starts` accepts is followed by one of the characters.
static bool has_pair(const char* text, bool (*starts)(ws_token_t), const char* characters) {
  for (ws_token_t token; (token = ws_token_next(&text)).length;) {
    const ws_token_t next = ws_token_peek(text);
    if (starts(token) && next.length && strchr(characters, *next.start)) return true;
  }
  return false;
}

static bool is_star(ws_token_t token) { return ws_token_is(token, "*"); }

// A pointer can come from a cast, and from a parameter that has room for an address or a texture.
static bool may_reach_memory(const ws_indexed_source_t* source) {
  const ws_indexed_desc_t* desc = &source->desc;
  const bool may_convert = has_pair(desc->body, ws_token_is_identifier, "(") ||
                           ws_source_has_token(desc->preamble, "typedef");
  for (size_t i = 0; i < desc->parameter_count; i++) {
    const ws_indexed_parameter_t* parameter = &desc->parameters[i];
    if (ws_dtype_is_record(parameter->dtype) || strchr(parameter->type, '*') ||
        (ws_dtype_is_integer(parameter->dtype) && parameter->dtype->size == 8 && may_convert))
      return true;
  }
  return has_pair(desc->body, is_star, ")>") || has_pair(desc->preamble, is_star, ")>");
}

// An option would reach the work that shares the kernel. A loop gains little from sharing one, and
// would lose the fused multiply-add.
static bool is_plain(const ws_indexed_source_t* source) {
  const ws_indexed_desc_t* desc = &source->desc;
  static const char* const words[] = {"for", "while", "goto", "volatile", "asm"};
  for (size_t i = 0; i < WS_COUNT_OF(words); i++)
    if (ws_source_has_token(desc->body, words[i]) || ws_source_has_token(desc->preamble, words[i]))
      return false;
  for (size_t i = 0; i < desc->option_count; i++)
    if (!ws_string_starts_with(desc->options[i], "-I")) return false;
  for (size_t i = 0; i < desc->parameter_count; i++)
    if (desc->parameters[i].is_pointer && !ws_set_has(source->by_element, i)) return false;
  return source->assigned && !source->result_carrier && !mentions(source, "atom") &&
         !mentions(source, "trap") && !ws_source_has_token(desc->body, "static") &&
         !may_reach_memory(source);
}

bool ws_indexed_may_trap(const ws_indexed_source_t* source) {
  const ws_indexed_desc_t* desc = &source->desc;
  bool has_integers = source->names_index || ws_source_has_token(desc->body, "n") ||
                      ws_text_names_integers(desc->body) || strchr(desc->preamble, '(');
  for (size_t i = 0; i < desc->parameter_count; i++)
    has_integers |= ws_dtype_is_integer(source->carriers[i]);
  return has_integers && (mentions(source, "/") || mentions(source, "%"));
}

static ws_status_t keep_parameters(ws_indexed_source_t* source, const ws_indexed_desc_t* desc) {
  if (desc->parameter_count > WS_MAX_INDEXED_PARAMETERS)
    return WS_FAIL(WS_ERROR_VALUE, "%s has %zu parameters, and the limit is %d", source->desc.name,
                   desc->parameter_count, WS_MAX_INDEXED_PARAMETERS);
  for (size_t i = 0; i < desc->parameter_count; i++) {
    WS_REQUIRE(desc->parameters);
    ws_indexed_parameter_t* own = &source->parameters[i];
    *own = desc->parameters[i];
    WS_REQUIRE(own->name && own->type && own->dtype);
    own->name = keep(source, own->name, NULL);
    own->type = keep(source, own->type, NULL);
    WS_TRY(find_carrier(own->dtype, &source->carriers[i]));
    if (own->is_pointer && own->dtype->size <= WS_MAX_SNIPPET_RECORD)
      source->by_element |= UINT64_C(1) << i;
  }
  return WS_OK;
}

ws_status_t ws_indexed_source_init(ws_indexed_source_t* source, const ws_indexed_desc_t* desc) {
  ws_indexed_desc_t* own = &source->desc;
  WS_REQUIRE(desc->body && (desc->options || !desc->option_count));
  *own = *desc;
  own->parameters = source->parameters;
  own->body = keep(source, desc->body, NULL);
  own->preamble = keep(source, ws_source_without_mark(desc->preamble), "");
  own->name = keep(source, desc->name, "the snippet");
  own->index_type = keep(source, desc->index_type, "ws_i64");
  for (size_t i = 0; i < desc->option_count; i++) {
    WS_REQUIRE(desc->options[i] && !strchr(desc->options[i], '\n'));
    ws_strings_add(&source->options, desc->options[i]);
  }
  own->options = source->options.items;
  if (desc->result_type || desc->result_dtype || desc->combine || desc->identity) {
    WS_REQUIRE(desc->result_type && desc->result_dtype && desc->combine && desc->identity);
    own->result_type = keep(source, desc->result_type, NULL);
    own->combine = keep(source, desc->combine, NULL);
    own->identity = keep(source, desc->identity, NULL);
    WS_TRY(find_carrier(desc->result_dtype, &source->result_carrier));
  }
  WS_TRY(keep_parameters(source, desc));
  scan_body(source);
  scan_preamble(source);
  find_overwritten(source);
  if (source->result_carrier) source->by_element &= ~source->assigned;  // it has no other outputs
  WS_TRY(ws_strings_status(&source->options));
  source->is_plain = is_plain(source);
  return ws_strings_status(&source->strings);
}

void ws_indexed_source_free(ws_indexed_source_t* source) {
  ws_strings_free(&source->strings);
  ws_strings_free(&source->options);
}
