#include "backend/cuda/ptx.h"

#include <string.h>

#include "backend/code.h"
#include "base/token.h"

// `at` follows the state space, as in ".align 4 .b8 table[16] = {...};".
static void list_variable(const char* at, const char* mark, ws_text_t* table) {
  const char *end = at + strcspn(at, "[=;"), *name;
  while (end > at && end[-1] == ' ') end--;
  for (name = end; name > at && name[-1] != ' ';) name--;
  if (*name == '$' || ws_string_starts_with(name, "__")) return;  // the compiler's own
  at = end;
  for (ws_token_t token; (token = ws_token_next(&at)).length && !ws_token_is(token, ";");)
    if (ws_token_is_identifier(token)) return;  // it starts with an address
  // NVRTC defines every constexpr that it has seen, which may be thousands.
  if (!ws_bytes_contain(at, strlen(at), name, (size_t)(end - name))) return;
  ws_text_printf(table, "%s\t%.*s\t\n", mark, (int)(end - name), name);
}

void ws_ptx_list_variables(const char* ptx, ws_text_t* table) {
  for (const char* line = ptx; (line = strstr(line, "\n."));) {
    line++;
    if (ws_string_starts_with(line, ".visible ") || ws_string_starts_with(line, ".weak "))
      line = strchr(line, ' ') + 1;
    if (ws_string_starts_with(line, ".global ")) list_variable(line, WS_VARIABLE_MARK, table);
    if (ws_string_starts_with(line, ".const ")) list_variable(line, WS_CONSTANT_MARK, table);
  }
}

bool ws_ptx_parameter_is_float(const char* ptx, const char* symbol, size_t index) {
  ws_token_t token;
  while ((token = ws_token_next(&ptx)).length)
    if (ws_token_is(token, "entry") && ws_token_is(ws_token_peek(ptx), symbol)) break;
  for (size_t at = 0; (token = ws_token_next(&ptx)).length && !ws_token_is(token, ")");) {
    at += ws_token_is(token, ",");
    if (at == index && (ws_token_is(token, "f32") || ws_token_is(token, "f64"))) return true;
  }
  return false;
}
