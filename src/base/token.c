#include "base/token.h"

#include <string.h>

static bool is_digit(char c) { return c >= '0' && c <= '9'; }

static bool is_word_character(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || is_digit(c);
}

static const char* skip_blanks(const char* at) {
  for (;;) {
    at += strspn(at, " \t\r\n\f\v\\");
    if (at[0] != '/') return at;
    if (at[1] == '/') {
      at += strcspn(at, "\n");
    } else if (at[1] == '*') {
      const char* end = strstr(at + 2, "*/");
      at = end ? end + 2 : at + strlen(at);
    } else {
      return at;
    }
  }
}

ws_token_t ws_token_next(const char** cursor) {
  const char* start = skip_blanks(*cursor);
  const char* end = start;
  if (is_word_character(*start)) {
    while (is_word_character(*end)) end++;
  } else if (*start == '"' || *start == '\'') {
    for (end++; *end && *end != *start && *end != '\n'; end++)
      if (end[0] == '\\' && end[1]) end++;
    if (*end == *start) end++;
  } else if (*start) {
    end++;
  }
  *cursor = end;
  return (ws_token_t){start, (size_t)(end - start)};
}

ws_token_t ws_token_peek(const char* cursor) { return ws_token_next(&cursor); }

bool ws_token_is(ws_token_t token, const char* text) {
  return strncmp(token.start, text, token.length) == 0 && text[token.length] == '\0';
}

bool ws_tokens_equal(ws_token_t a, ws_token_t b) {
  return a.length == b.length && memcmp(a.start, b.start, a.length) == 0;
}

bool ws_token_is_identifier(ws_token_t token) {
  return token.length && is_word_character(*token.start) && !is_digit(*token.start);
}

bool ws_source_has_token(const char* source, const char* text) {
  for (ws_token_t token; (token = ws_token_next(&source)).length;)
    if (ws_token_is(token, text)) return true;
  return false;
}

ws_status_t ws_source_check_size(const char* text, const char* what) {
  enum { MAX_MEBIBYTES = 64 };
  const size_t size = strlen(text);
  if (size <= MAX_MEBIBYTES << 20) return WS_OK;
  return WS_FAIL(WS_ERROR_VALUE,
                 "%s has %zu bytes; the limit is %d MiB. Pass large tables as arrays", what, size,
                 MAX_MEBIBYTES);
}

const char* ws_source_without_mark(const char* text) {
  if (!text) return "";
  return strncmp(text, "\xef\xbb\xbf", 3) == 0 ? text + 3 : text;
}
