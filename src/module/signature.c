#include "module/signature.h"

#include <stdlib.h>
#include <string.h>

#include "backend/cuda_source.h"
#include "cuda/signature.h"
#include "module/declarations.h"

static const char* next_line(const char* line) {
  line += strcspn(line, "\n");
  return line + (*line == '\n');
}

const char* ws_signature_find(const char* table, const char* kernel) {
  for (const char* line = table; *line; line = next_line(line))
    if (ws_string_starts_with(line, kernel) && line[strlen(kernel)] == '\t') return line;
  return NULL;
}

void ws_signature_list(const char* table, ws_strings_t* names) {
  for (const char* line = table; *line; line = next_line(line)) {
    if (*line == '.') continue;  // a variable
    ws_text_t name = {0};
    ws_text_write(&name, line, strcspn(line, "\t\n"));
    if (!ws_strings_contain(names, ws_text_string(&name))) ws_strings_add_text(names, &name);
    ws_text_free(&name);
  }
}

void ws_signature_list_symbols(const char* table, const char* name, ws_strings_t* symbols) {
  for (const char* line = table; (line = ws_signature_find(line, name)); line = next_line(line)) {
    const char* symbol = line + strlen(name) + 1;
    ws_strings_add_span(symbols, symbol, strcspn(symbol, "\t\n"));
  }
}

static ws_parameter_t decode(uint64_t code) {
  ws_parameter_t parameter = {
      .letter = (char)code,
      .lanes = (uint8_t)(code / WS_CODE_LANE),
      .size = (int64_t)(code % WS_CODE_ALIGNMENT >> 32),
      .alignment = (int)(code / WS_CODE_ALIGNMENT),
      .is_const = code & WS_CODE_CONST,
      .pointers = (uint8_t)(code / WS_CODE_POINTER),
      .is_local = code & WS_CODE_LOCAL,
  };
  if (parameter.lanes == 3 && parameter.size % 3) parameter.lanes = 4;  // OpenCL pads them
  for (int i = 0; i < WS_DTYPE_COUNT; i++) {
    const ws_dtype_t* dtype = ws_dtype_from_code((ws_dtype_code_t)i);
    if ((dtype == WS_BFLOAT16 ? 'E' : ws_dtype_kind(dtype)) ==
            (parameter.letter == 'h' ? 'i' : parameter.letter) &&
        (int64_t)dtype->size * parameter.lanes == parameter.size)
      parameter.dtype = dtype;
  }
  return parameter;
}

void ws_parameter_write(const ws_parameter_t* parameter, ws_text_t* text) {
  if (*parameter->type) {
    ws_text_append(text, parameter->type);
  } else if (parameter->letter == '?') {
    ws_text_printf(text, "%d bytes", (int)parameter->size);
  } else {
    const char* opaque = parameter->letter == 'v' ? "void" : "struct";
    ws_text_append(text, parameter->dtype ? parameter->dtype->name : opaque);
    if (parameter->lanes > 1) ws_text_printf(text, "x%d", parameter->lanes);
    if (parameter->pointers) ws_text_printf(text, " %.*s", parameter->pointers, "********");
  }
  if (*parameter->name)
    ws_text_printf(text, "%s%s", text->size && text->data[text->size - 1] == '*' ? "" : " ",
                   parameter->name);
}

ws_status_t ws_signature_parse(const char* line, const char* cuda_source,
                               ws_signature_t* signature) {
  enum { HEAD = 2, PER_PARAMETER = 3 };
  for (size_t length; line[length = strcspn(line, "\t\n")] == '\t'; line += length + 1)
    ws_strings_add_span(&signature->fields, line, length);
  const size_t field_count = signature->fields.count;
  if (field_count) {
    const char* key = signature->fields.items[0];
    ws_strings_add_span(&signature->fields, key, ws_cuda_source_name_length(key));
  }
  WS_TRY(ws_strings_status(&signature->fields));
  const char* const* fields = signature->fields.items;
  if (field_count % PER_PARAMETER != HEAD)
    return WS_FAIL(WS_ERROR_DRIVER, "a kernel's signature is malformed");
  signature->name = fields[field_count];
  signature->key = fields[0];
  signature->symbol = fields[1];
  const size_t count = field_count / PER_PARAMETER;
  WS_TRY(ws_signature_check_count(signature->name, count));
  if (!(signature->parameters = ws_calloc(count + 1, sizeof *signature->parameters)))
    return WS_FAIL_HOST_MEMORY();
  signature->count = count;

  const bool is_ambiguous = cuda_source && strcmp(signature->key, signature->name) != 0 &&
                            ws_declarations_count(cuda_source, signature->name) > 1;
  if (cuda_source && !is_ambiguous)
    ws_declarations_parameters(cuda_source, signature->name, &signature->declared);
  WS_TRY(ws_strings_status(&signature->declared));
  ws_text_printf(&signature->text, "%s(", signature->name);
  for (size_t i = 0; i < count; i++) {
    const char* const* own = fields + HEAD + PER_PARAMETER * i;
    const char* const* words =
        signature->declared.count == 2 * count ? signature->declared.items + 2 * i : own + 1;
    ws_parameter_t* parameter = &signature->parameters[i];
    *parameter = decode(strtoull(own[0], NULL, 10));
    const bool follows_image = i && parameter->letter == 'p' && parameter[-1].letter == 'm';
    parameter->value = follows_image ? parameter[-1].value : signature->value_count++;
    parameter->type = words[0];
    parameter->name = words[1];
    if (i) ws_text_append(&signature->text, ", ");
    ws_parameter_write(parameter, &signature->text);
  }
  ws_text_append(&signature->text, ")");
  return ws_text_status(&signature->text);
}

bool ws_signatures_agree(const ws_signature_t* a, const ws_signature_t* b) {
  for (size_t i = 0; i < a->count && a->count == b->count; i++)
    if (a->parameters[i].size != b->parameters[i].size ||
        a->parameters[i].pointers != b->parameters[i].pointers)
      return false;
  return a->count == b->count;
}

void ws_signature_free(ws_signature_t* signature) {
  free(signature->parameters);
  ws_text_free(&signature->text);
  ws_strings_free(&signature->fields);
  ws_strings_free(&signature->declared);
}
