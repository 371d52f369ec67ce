#include "runtime/module.h"

#include <stdlib.h>
#include <string.h>

#include "base/embedded.h"
#include "base/token.h"
#include "runtime/declarations.h"

static bool is_cuda(const ws_module_t* module) {
  return module->device->backend->language == WS_LANGUAGE_CUDA;
}

// A source with neither keyword, whose kernels a header or a macro makes, is left to the compiler.
static ws_status_t check_language(const ws_module_t* module, const char* source) {
  const bool has_cuda = ws_source_has_token(source, "__global__");
  bool has_opencl = false;
  for (ws_token_t token; (token = ws_token_next(&source)).length;)
    has_opencl |=
        ws_token_is(token, "__kernel") ||
        (ws_token_is(token, "kernel") && (ws_token_is(ws_token_peek(source), "void") ||
                                          ws_token_is(ws_token_peek(source), "__attribute__")));
  if (is_cuda(module) && has_opencl && !has_cuda)
    return WS_FAIL(WS_ERROR_VALUE,
                   "this source is OpenCL C, which does not run on %s; choose an opencl device",
                   module->device->id);
  if (!is_cuda(module) && has_cuda && !has_opencl)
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
static ws_status_t read_options(const ws_module_desc_t* desc, ws_module_t* module) {
  for (size_t i = 0; i < desc->option_count; i++) {
    const char* option = desc->options[i];
    WS_REQUIRE(option);
    const char* flag = ws_string_starts_with(option, "-D") ? "-D" : "--define-macro";
    if (!ws_string_starts_with(option, flag)) {
      ws_strings_add(&module->options, option);
      continue;
    }
    const char* define = option + strlen(flag) + strspn(option + strlen(flag), "= ");
    WS_TRY(write_define(!*define && i + 1 < desc->option_count ? desc->options[++i] : define,
                        &module->text));
  }
  return WS_OK;
}

static ws_status_t read_desc(const ws_module_desc_t* desc, ws_module_t* module) {
  WS_REQUIRE(desc->source && (desc->options || !desc->option_count) &&
             (desc->defines || !desc->define_count));
  WS_TRY(ws_device_or_current(desc->device, &module->device));
  WS_TRY(check_language(module, desc->source));

  const char* default_name = is_cuda(module) ? "kernel.cu" : "kernel.cl";
  ws_text_append(&module->name, desc->name ? desc->name : default_name);
  if (strstr(desc->source, "ws_random_") || strstr(desc->source, "ws_philox"))
    ws_embedded_append(&module->text, "random/generator.h");
  ws_source_restart_lines(&module->text, "defines");
  WS_TRY(read_options(desc, module));
  for (size_t i = 0; i < desc->define_count; i++)
    WS_TRY(write_define(desc->defines[i], &module->text));
  ws_source_restart_lines(&module->text, ws_text_string(&module->name));
  const char byte_order_mark[] = "\xef\xbb\xbf";
  ws_text_append(&module->text, desc->source + (ws_string_starts_with(desc->source, byte_order_mark)
                                                    ? strlen(byte_order_mark)
                                                    : 0));
  ws_text_append(&module->text, "\n");
  return module->options.failed || module->name.failed || module->text.failed
             ? WS_FAIL_HOST_MEMORY()
             : WS_OK;
}

static ws_status_t compile(const ws_module_t* module, const char* text, ws_strings_t kernels,
                           ws_program_t** out_program) {
  const ws_source_t source = {.text = text, .options = module->options, .kernels = kernels};
  const ws_status_t status = ws_program_create(module->device, &source, out_program);
  if (status != WS_ERROR_COMPILE) return status;
  return WS_FAIL(status, "%s does not compile for %s:\n%s", module->name.data, module->device->id,
                 ws_last_error());
}

static ws_status_t compile_first(ws_module_t* module) {
  ws_strings_t guesses = {0};
  if (is_cuda(module)) ws_declarations_list(module->text.data, &guesses, &module->templates);
  ws_status_t status = guesses.failed || module->templates.failed
                           ? WS_FAIL_HOST_MEMORY()
                           : compile(module, module->text.data, guesses, &module->program);
  // A guess may be to blame, such as an overloaded name. Without them, errors are the source's own.
  if (status == WS_ERROR_COMPILE && guesses.count)
    status = compile(module, module->text.data, (ws_strings_t){0}, &module->program);
  ws_strings_free(&guesses);
  return status;
}

ws_status_t ws_module_create(const ws_module_desc_t* desc, ws_module_t** out_module) {
  WS_REQUIRE(out_module);
  ws_module_desc_t given;
  WS_TRY(ws_desc_read(desc, sizeof given, &given));
  ws_module_t* module = calloc(1, sizeof *module);
  if (!module) return WS_FAIL_HOST_MEMORY();
  module->references = 1;
  ws_status_t status = read_desc(&given, module);
  if (!status) status = compile_first(module);
  if (status)
    ws_module_release(module);
  else
    *out_module = module;
  return status;
}

static void free_kernel(void* value) {
  ws_kernel_t* kernel = value;
  ws_signature_free(&kernel->signature);
  ws_entry_free(kernel->entry);
  ws_entry_free(kernel->offset_entry);
  free(kernel);
}

void ws_module_retain(ws_module_t* module) {
  if (module) ws_refcount_retain(&module->references);
}

void ws_module_release(ws_module_t* module) {
  if (!module || !ws_refcount_release(&module->references)) return;
  ws_map_free(&module->kernels, free_kernel);
  ws_program_release(module->program);
  ws_strings_free(&module->templates);
  ws_strings_free(&module->options);
  ws_text_free(&module->text);
  ws_text_free(&module->name);
  free(module);
}

ws_device_t* ws_module_device(const ws_module_t* module) { return module->device; }

static ws_status_t fail_not_found(const ws_module_t* module, const char* name) {
  ws_strings_t names = {0};
  ws_signature_list(ws_text_string(&module->program->kernels), &names);
  ws_text_t message = {0};
  ws_text_printf(&message, "%s has no kernel '%s'", module->name.data, name);
  for (size_t i = 0; i < names.count; i++)
    ws_text_printf(&message, "%s%s", i ? ", " : "; it has ", names.items[i]);
  for (size_t i = 0; i < module->templates.count; i++)
    ws_text_printf(&message, "; the template %s needs its arguments, as in %s<float>",
                   module->templates.items[i], module->templates.items[i]);
  if (is_cuda(module) && ws_source_has_token(module->text.data, "namespace"))
    ws_text_append(&message, "; one in a namespace needs its qualified name");
  ws_strings_free(&names);
  return WS_FAIL_WITH_TEXT(WS_ERROR_NOT_FOUND, &message);
}

// Each program has its own variables, so only one may serve a module whose kernels can write some.
static ws_status_t claim_variables(ws_module_t* module, const ws_program_t* program,
                                   const char* name) {
  if (!is_cuda(module) || !ws_declarations_have_variable(module->text.data)) return WS_OK;
  const ws_program_t* owner = NULL;
  if (atomic_compare_exchange_strong(&module->variable_owner, &owner, program) || owner == program)
    return WS_OK;
  return WS_FAIL(WS_ERROR_VALUE,
                 "the kernel %s is compiled apart from one already in use, and would not share the "
                 "module's __device__ variables with it; declare both as plain kernels, or pass "
                 "the data as an argument",
                 name);
}

static ws_status_t add_kernel(ws_module_t* module, ws_program_t* program, const char* name,
                              ws_kernel_t** out_kernel) {
  const char* line = ws_signature_find(ws_text_string(&program->kernels), name);
  if (!line) return fail_not_found(module, name);
  WS_TRY(claim_variables(module, program, name));
  ws_kernel_t* kernel = calloc(1, sizeof *kernel);
  if (!kernel) return WS_FAIL_HOST_MEMORY();
  kernel->module = module;
  ws_status_t status =
      ws_signature_parse(line, is_cuda(module) ? module->text.data : NULL, &kernel->signature);
  if (!status) status = ws_entry_create(program, kernel->signature.symbol, name, &kernel->entry);
  if (status) {
    free_kernel(kernel);
    return status;
  }
  WS_TRY(ws_map_add(&module->kernels, name, strlen(name), free_kernel, (void**)&kernel));
  *out_kernel = kernel;
  return WS_OK;
}

ws_status_t ws_module_kernel(ws_module_t* module, const char* name, ws_kernel_t** out_kernel) {
  WS_REQUIRE(module && name && out_kernel);
  ws_kernel_t* kernel = ws_map_find(&module->kernels, name, strlen(name));
  if (kernel) {
    *out_kernel = kernel;
    return WS_OK;
  }
  if (!ws_token_is_identifier(ws_token_peek(name)) || strpbrk(name, "\t\r\n;") ||
      ws_strings_contain(&module->templates, name))
    return fail_not_found(module, name);
  if (!is_cuda(module) || ws_signature_find(ws_text_string(&module->program->kernels), name))
    return add_kernel(module, module->program, name, out_kernel);

  ws_program_t* program;
  WS_TRY(compile(module, module->text.data,
                 (ws_strings_t){.items = (const char*[]){name, NULL}, .count = 1}, &program));
  const ws_status_t status = add_kernel(module, program, name, out_kernel);
  ws_program_release(program);
  return status;
}

const char* ws_kernel_name(const ws_kernel_t* kernel) { return kernel->signature.name; }
const char* ws_kernel_signature(const ws_kernel_t* kernel) { return kernel->signature.text.data; }

static void write_offset_kernel(const ws_signature_t* signature, ws_text_t* text) {
  ws_source_restart_lines(text, "offsets");
  ws_text_append(text, "__kernel void ws_with_offsets(");
  for (size_t i = 0; i < signature->count; i++)
    ws_text_printf(text, "%s%s ws_%zu", i ? ", " : "", signature->parameters[i].type, i);
  for (size_t i = 0; i < signature->count; i++)
    if (signature->parameters[i].pointers && !signature->parameters[i].is_local)
      ws_text_printf(text, ", long ws_offset_%zu", i);
  ws_text_printf(text, ") {\n  %s(", signature->name);
  for (size_t i = 0; i < signature->count; i++) {
    const ws_parameter_t* parameter = &signature->parameters[i];
    if (i) ws_text_append(text, ", ");
    if (parameter->pointers && !parameter->is_local)  // the type starts with its address space
      ws_text_printf(text, "(%s)((%.*s char*)ws_%zu + ws_offset_%zu)", parameter->type,
                     (int)strcspn(parameter->type, " "), parameter->type, i, i);
    else
      ws_text_printf(text, "ws_%zu", i);
  }
  ws_text_append(text, ");\n}\n");
}

ws_status_t ws_kernel_offset_entry(ws_kernel_t* kernel, const ws_entry_t** out_entry) {
  if (!kernel->offset_entry) {
    ws_text_t text = {0};
    ws_text_append(&text, kernel->module->text.data);
    write_offset_kernel(&kernel->signature, &text);
    ws_program_t* program = NULL;
    ws_entry_t *entry = NULL, *none = NULL;
    ws_status_t status = ws_text_status(&text);
    if (!status) status = compile(kernel->module, text.data, (ws_strings_t){0}, &program);
    if (!status)
      status = ws_entry_create(program, "ws_with_offsets", kernel->signature.name, &entry);
    ws_program_release(program);
    ws_text_free(&text);
    WS_TRY(status);
    if (!atomic_compare_exchange_strong(&kernel->offset_entry, &none, entry)) ws_entry_free(entry);
  }
  *out_entry = kernel->offset_entry;
  return WS_OK;
}
