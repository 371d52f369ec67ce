#include "array/io/npy_literal.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

bool ws_literal_has(ws_literal_t* literal, const char* text) {
  literal->at += strspn(literal->at, " \t\r\n");
  return ws_string_starts_with(literal->at, text);
}

bool ws_literal_accept(ws_literal_t* literal, const char* text) {
  if (!ws_literal_has(literal, text)) return false;
  literal->at += strlen(text);
  return true;
}

bool ws_literal_end_item(ws_literal_t* literal, const char* closer) {
  return ws_literal_accept(literal, ",") || ws_literal_has(literal, closer);
}

static void append_character(uint32_t code, ws_text_t* string) {
  static const unsigned char leads[] = {0, 0xc0, 0xe0, 0xf0};
  const int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
  unsigned char bytes[4];
  for (int i = more; i > 0; i--, code >>= 6) bytes[i] = 0x80 | (code & 0x3f);
  bytes[0] = (unsigned char)(leads[more] | code);
  ws_text_write(string, bytes, (size_t)more + 1);
}

// Reads what follows a backslash, as repr writes it. 0 if it is anything else.
static uint32_t read_escape(ws_literal_t* literal) {
  static const char letters[] = "\\'\"nrt", meanings[] = "\\'\"\n\r\t", prefixes[] = "xuU";
  const char letter = *literal->at;
  if (!letter) return 0;
  literal->at++;
  const char* found = strchr(letters, letter);
  if (found) return (uint32_t)meanings[found - letters];
  if (!(found = strchr(prefixes, letter))) return 0;
  const size_t count = (size_t)2 << (found - prefixes);
  char digits[9] = "";
  if (strspn(literal->at, "0123456789abcdefABCDEF") < count) return 0;
  memcpy(digits, literal->at, count);
  literal->at += count;
  const unsigned long code = strtoul(digits, NULL, 16);
  return code > 0x10ffff ? 0 : (uint32_t)code;
}

ws_status_t ws_literal_read_string(ws_literal_t* literal, ws_text_t* string) {
  ws_literal_accept(literal, "u");  // as Python 2 wrote
  const char quote = *literal->at;
  if (quote != '\'' && quote != '"') return WS_NPY_MALFORMED();
  for (literal->at++; *literal->at != quote;) {
    const unsigned char byte = (unsigned char)*literal->at++;
    const uint32_t code = byte == '\\' ? read_escape(literal) : byte;
    if (!code) return WS_NPY_MALFORMED();
    if (byte >= 0x80 && literal->is_utf8)
      ws_text_write(string, &byte, 1);
    else
      append_character(code, string);
  }
  literal->at++;
  return ws_text_status(string);
}

ws_status_t ws_literal_read_shape(ws_literal_t* literal, int most, int* ndim, int64_t* shape) {
  if (!ws_literal_accept(literal, "(")) return WS_NPY_MALFORMED();
  while (!ws_literal_accept(literal, ")")) {
    const size_t digits = strspn(literal->at, "0123456789");
    if (!digits || digits > 18 || *ndim == most) return WS_NPY_MALFORMED();
    shape[(*ndim)++] = strtoll(literal->at, NULL, 10);
    literal->at += digits + (literal->at[digits] == 'L');  // as Python 2 wrote
    if (!ws_literal_end_item(literal, ")")) return WS_NPY_MALFORMED();
  }
  return WS_OK;
}

void ws_literal_write_string(const char* string, ws_text_t* text) {
  ws_text_append(text, "'");
  for (; *string; string++) {
    if ((unsigned char)*string < ' ' || strchr("'\\\x7f", *string))
      ws_text_printf(text, "\\x%02x", *string);
    else
      ws_text_write(text, string, 1);
  }
  ws_text_append(text, "'");
}

void ws_literal_write_shape(int ndim, const int64_t* shape, ws_text_t* text) {
  ws_text_append(text, "(");
  for (int axis = 0; axis < ndim; axis++)
    ws_text_printf(text, "%s%" PRId64, axis ? ", " : "", shape[axis]);
  ws_text_append(text, ndim == 1 ? ",)" : ")");
}
