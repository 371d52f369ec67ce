// Splitting C-like source into tokens, well enough to find names in it.
#ifndef WS_BASE_TOKEN_H
#define WS_BASE_TOKEN_H

#include <stdbool.h>
#include <stddef.h>

#include "base/error.h"

// A word, a number, a quoted literal, or one other character. It is empty at the source's end.
typedef struct ws_token_t {
  const char* start;
  size_t length;
} ws_token_t;

// Reads the token at `*cursor` and moves past it. Skips white space and comments.
ws_token_t ws_token_next(const char** cursor);
ws_token_t ws_token_peek(const char* cursor);

bool ws_token_is(ws_token_t token, const char* text);
bool ws_tokens_equal(ws_token_t a, ws_token_t b);
bool ws_token_is_identifier(ws_token_t token);

bool ws_source_has_token(const char* source, const char* text);

// The text after the byte-order mark with which some editors start a file. NULL gives "".
const char* ws_source_without_mark(const char* text);
// Refuses a text that is too long to be anybody's source. `what` names it in the message.
WS_MUST_CHECK ws_status_t ws_source_check_size(const char* text, const char* what);

#endif
