#include "graph/member_name.h"

#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "base/token.h"

static const char keywords[] =
    "alignas alignof and and_eq asm auto bitand bitor bool break case catch char char16_t char32_t "
    "char8_t class compl concept const const_cast constant consteval constexpr constinit continue "
    "decltype default delete do double dynamic_cast else enum explicit export extern false float "
    "for friend generic global goto half if inline int kernel local long mutable namespace new "
    "noexcept not not_eq nullptr operator or or_eq pipe private protected public read_only "
    "read_write register reinterpret_cast requires restrict return short signed sizeof static "
    "static_assert static_cast struct switch template this thread_local throw true try typedef "
    "typeid typename typeof union unsigned using vec_step virtual void volatile wchar_t while "
    "write_only xor xor_eq "
    // Macros of the compilers and of snippets.
    "INFINITY NAN NULL CONSTANT linux unix int8 int16 int32 int64 uint8 uint16 uint32 uint64 "
    "float16 float32 float64 complex64 complex128";

static bool is_plain_identifier(const char* name) {
  const ws_token_t token = ws_token_peek(name);
  return token.length == strlen(name) && ws_token_is_identifier(token) &&
         !ws_string_starts_with(name, "ws_") && !ws_string_starts_with(name, "WS_") &&
         !ws_string_starts_with(name, "__");
}

static bool is_keyword(const char* name) {
  const ws_dtype_t* lane;
  int lanes;
  return ws_source_has_token(keywords, name) || ws_vector_name_parse(name, &lane, &lanes);
}

bool ws_name_is_free(const char* name) { return is_plain_identifier(name) && !is_keyword(name); }

ws_member_name_t ws_member_name(const ws_dtype_t* record, int index) {
  const char* own = record->fields->items[index].name;
  ws_member_name_t name;
  const bool is_changed = is_keyword(own);
  snprintf(name.text, sizeof name.text, "%s%s", own, is_changed ? "_" : "");
  if (!is_plain_identifier(own) || (is_changed && ws_field_find(record, name.text)))
    snprintf(name.text, sizeof name.text, "ws_field_%d", index);
  return name;
}
