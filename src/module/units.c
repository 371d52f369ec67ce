// A module's units: from their descriptions to text, and from text to a program.
#include <stdlib.h>
#include <string.h>

#include "base/embedded.h"
#include "module/declarations.h"
#include "module/module.h"

// A source with neither keyword, whose kernels a header or a macro makes, is left to the compiler.
static ws_status_t check_language(const ws_module_t* module, const char* source) {
  const bool has_cuda = ws_source_has_token(source, "__global__");
  bool has_opencl = false;
  for (ws_token_t token; (token = ws_token_next(&source)).length;)
    has_opencl |=
        ws_token_is(token, "__kernel") ||
        (ws_token_is(token, "kernel") && (ws_token_is(ws_token_peek(source), "void") ||
                                          ws_token_is(ws_token_peek(source), "__attribute__")));
  if (ws_module_is_cuda(module) && has_opencl && !has_cuda)
    return WS_FAIL(WS_ERROR_VALUE,
                   "this source is OpenCL C, which does not run on %s; choose an opencl device",
                   module->device->id);
  if (!ws_module_is_cuda(module) && has_cuda && !has_opencl)
    return WS_FAIL(WS_ERROR_VALUE,
                   "this source is CUDA, which does not run on %s; choose a cuda device or the cpu",
                   module->device->id);
  return WS_OK;
}

static ws_status_t write_define(const char* define, ws_text_t* text) {
  WS_REQUIRE(define);
  const size_t length = strcspn(define, "=");
  if (!ws_token_is_identifier(ws_token_peek(define)) || strpbrk(define, "\r\n"))
    return WS_FAIL(WS_ERROR_VALUE, "the define '%s' must be NAME or NAME=value, on one line",
                   define);
  ws_text_printf(text, "#define %.*s %s\n", (int)length, define,
                 define[length] ? define + length + 1 : "1");
  return WS_OK;
}

// A -D becomes a #define, since on a command line it would also reach the compiler's own headers.
static ws_status_t read_options(const ws_module_desc_t* desc, ws_unit_t* unit) {
  for (size_t i = 0; i < desc->option_count; i++) {
    const char* option = desc->options[i];
    WS_REQUIRE(option);
    const char* flag = ws_string_starts_with(option, "-D") ? "-D" : "--define-macro";
    if (!ws_string_starts_with(option, flag)) {
      ws_strings_add(&unit->options, option);
      continue;
    }
    const char* define = option + strlen(flag) + strspn(option + strlen(flag), "= ");
    WS_TRY(write_define(!*define && i + 1 < desc->option_count ? desc->options[++i] : define,
                        &unit->text));
  }
  return WS_OK;
}

static bool is_ptx(const char* source) {
  source = ws_source_without_mark(source);
  return ws_token_is(ws_token_next(&source), ".") && ws_token_is(ws_token_next(&source), "version");
}

static ws_status_t read_binary(const ws_module_t* module, const ws_module_desc_t* desc,
                               ws_unit_t* unit) {
  if (module->is_linked && !module->device->backend->code->load_foreign)
    return WS_FAIL(WS_ERROR_VALUE,
                   "PTX and cubins link only on cuda devices, not on %s; pass the source",
                   module->device->id);
  if (desc->option_count || desc->define_count)
    return WS_FAIL(WS_ERROR_VALUE,
                   "PTX or a cubin is compiled already, and takes no options or defines");
  ws_text_append(&unit->name, desc->name ? desc->name : "the binary");
  if (module->is_linked)
    ws_text_write(&unit->binary, desc->binary ? desc->binary : desc->source,
                  desc->binary ? desc->binary_size : strlen(desc->source));
  return unit->name.failed || unit->binary.failed ? WS_FAIL_HOST_MEMORY() : WS_OK;
}

static ws_status_t read_unit(const ws_module_t* module, const ws_module_desc_t* desc,
                             ws_unit_t* unit) {
  if (desc->binary && desc->source)
    return WS_FAIL(WS_ERROR_VALUE, "a module takes a source or a binary, not both");
  if (desc->binary || (desc->source && is_ptx(desc->source)))
    return read_binary(module, desc, unit);
  WS_REQUIRE(desc->source && (desc->options || !desc->option_count) &&
             (desc->defines || !desc->define_count));
  WS_TRY(ws_source_check_size(desc->source, "the source"));
  WS_TRY(check_language(module, desc->source));

  const char* default_name = ws_module_is_cuda(module) ? "kernel.cu" : "kernel.cl";
  ws_text_append(&unit->name, desc->name ? desc->name : default_name);
  if (strstr(desc->source, "ws_random_") || strstr(desc->source, "ws_philox"))
    ws_embedded_append(&unit->text, "random/generator.h");
  ws_source_restart_lines(&unit->text, "defines");
  WS_TRY(read_options(desc, unit));
  for (size_t i = 0; i < desc->define_count; i++)
    WS_TRY(write_define(desc->defines[i], &unit->text));
  ws_source_restart_lines(&unit->text, ws_text_string(&unit->name));
  ws_text_append(&unit->text, ws_source_without_mark(desc->source));
  ws_text_append(&unit->text, "\n");
  return unit->options.failed || unit->name.failed || unit->text.failed ? WS_FAIL_HOST_MEMORY()
                                                                        : WS_OK;
}

ws_status_t ws_units_read(const ws_module_desc_t* desc, ws_module_t* module) {
  WS_REQUIRE(desc->units || !desc->unit_count);
  module->is_linked = desc->is_linked || desc->unit_count;
  if (!(module->units = ws_calloc(desc->unit_count + 1, sizeof *module->units)))
    return WS_FAIL_HOST_MEMORY();
  ws_unit_t* first = &module->units[module->unit_count++];
  WS_TRY(read_unit(module, desc, first));
  module->name = first->name;
  module->text = first->text;
  module->options = first->options;
  if (module->is_linked && ws_module_is_binary(module))
    return WS_FAIL(WS_ERROR_VALUE,
                   "a linked module needs a source, which may be empty; pass binaries as units");
  for (size_t i = 0; i < desc->unit_count; i++) {
    ws_module_desc_t given;
    WS_TRY(ws_desc_read(desc->units[i], sizeof given, &given));
    if (given.unit_count || (given.device && given.device != module->device))
      return WS_FAIL(WS_ERROR_VALUE, "a unit has the module's device, and no units of its own");
    WS_TRY(read_unit(module, &given, &module->units[module->unit_count++]));
  }
  return WS_OK;
}

void ws_units_free(ws_module_t* module) {
  for (size_t i = 0; i < module->unit_count; i++) {
    ws_unit_t* unit = &module->units[i];
    ws_text_free(&unit->name);
    ws_text_free(&unit->text);
    ws_strings_free(&unit->options);
    ws_text_free(&unit->binary);
  }
  free(module->units);
}

static bool names(const char* text, ws_token_t name) {
  for (ws_token_t token; (token = ws_token_next(&text)).length;)
    if (ws_tokens_equal(token, name)) return true;
  return false;
}

const ws_unit_t* ws_units_find(const ws_module_t* module, const char* name) {
  const ws_unit_t* found = NULL;
  for (size_t i = 0; module->is_linked && i < module->unit_count; i++) {
    const char* text = ws_text_string(&module->units[i].text);
    if (ws_declarations_count(text, name)) return &module->units[i];
    if (!found && names(text, ws_declarations_base_name(name))) found = &module->units[i];
  }
  return found ? found : module->units;
}

// A list of sources that describe no kernels, or NULL. They only borrow their members.
static ws_source_t* list_sources(const ws_module_t* module) {
  ws_source_t* sources = ws_calloc(module->unit_count, sizeof *sources);
  for (size_t i = 0; sources && i < module->unit_count; i++) {
    const ws_unit_t* unit = &module->units[i];
    sources[i] = (ws_source_t){.text = ws_text_string(&unit->text),
                               .options = unit->options,
                               .is_linked = module->is_linked,
                               .next = i + 1 < module->unit_count ? &sources[i + 1] : NULL,
                               .binary = unit->text.size ? NULL : &unit->binary};
  }
  return sources;
}

static ws_status_t compile(const ws_module_t* module, const ws_source_t* sources,
                           ws_program_t** out_program) {
  const ws_status_t status = ws_program_create(module->device, sources, out_program);
  if (status != WS_ERROR_COMPILE && status != WS_ERROR_NOT_FOUND) return status;
  return WS_FAIL(status, "%s does not %s for %s:\n%s", module->name.data,
                 status == WS_ERROR_COMPILE ? "compile" : "link", module->device->id,
                 ws_last_error());
}

ws_status_t ws_module_compile(const ws_module_t* module, const ws_unit_t* unit, const char* text,
                              const char* kernel, ws_program_t** out_program) {
  ws_source_t* sources = list_sources(module);
  if (!sources) return WS_FAIL_HOST_MEMORY();
  const char* kernels[] = {kernel, NULL};
  sources[unit - module->units].text = text;
  sources[unit - module->units].kernels = (ws_strings_t){.items = kernels, .count = kernel != NULL};
  const ws_status_t status = compile(module, sources, out_program);
  free(sources);
  return status;
}

ws_status_t ws_units_compile(ws_module_t* module) {
  ws_source_t* sources = list_sources(module);
  if (!sources) return WS_FAIL_HOST_MEMORY();
  size_t guesses = 0;
  bool has_failed = false;
  for (size_t i = 0; ws_module_is_cuda(module) && i < module->unit_count; i++) {
    ws_declarations_list(sources[i].text, &sources[i].kernels, &module->templates);
    guesses += sources[i].kernels.count;
    has_failed |= sources[i].kernels.failed || module->templates.failed;
  }
  ws_status_t status =
      has_failed ? WS_FAIL_HOST_MEMORY() : compile(module, sources, &module->program);
  for (size_t i = 0; i < module->unit_count; i++) ws_strings_free(&sources[i].kernels);
  // A guess may be to blame, such as an overloaded name. Without them, errors are the source's own.
  if (status == WS_ERROR_COMPILE && guesses) status = compile(module, sources, &module->program);
  free(sources);
  return status;
}
