#include "module/module.h"

#include <stdlib.h>
#include <string.h>

#include "backend/check.h"
#include "module/declarations.h"
#include "module/variables.h"

static ws_status_t build(const ws_module_desc_t* desc, ws_module_t* module) {
  WS_TRY(ws_device_or_current(desc->device, &module->device));
  WS_TRY(ws_units_read(desc, module));
  if (ws_module_is_binary(module))
    return ws_program_load(module->device, desc->binary ? desc->binary : desc->source,
                           desc->binary ? desc->binary_size : strlen(desc->source),
                           &module->program);
  WS_TRY(ws_units_compile(module));
  return ws_variables_link(module, module->program, NULL);
}

ws_status_t ws_module_create(const ws_module_desc_t* desc, ws_module_t** out_module) {
  WS_REQUIRE(out_module);
  ws_module_desc_t given;
  WS_TRY(ws_desc_read(desc, sizeof given, &given));
  ws_module_t* module = ws_calloc(1, sizeof *module);
  if (!module) return WS_FAIL_HOST_MEMORY();
  module->references = 1;
  ws_mutex_init(&module->lock);
  const ws_status_t status = build(&given, module);
  if (status)
    ws_module_release(module);
  else
    *out_module = module;
  return status;
}

static void free_kernel(void* value) {
  ws_kernel_t* kernel = value;
  ws_signature_free(&kernel->signature);
  for (int i = 0; i < WS_VARIANT_COUNT; i++) ws_variant_free(kernel->variants[i]);
  free(kernel);
}

void ws_module_retain(ws_module_t* module) {
  if (module) ws_refcount_retain(&module->references);
}

void ws_module_release(ws_module_t* module) {
  if (!module || !ws_refcount_release(&module->references)) return;
  ws_map_free(&module->kernels, free_kernel);
  ws_variables_free(module);
  ws_mutex_destroy(&module->lock);
  ws_program_release(module->program);
  ws_strings_free(&module->templates);
  ws_units_free(module);
  free(module);
}

ws_device_t* ws_module_device(const ws_module_t* module) { return module->device; }

const void* ws_module_binary(const ws_module_t* module, size_t* out_size) {
  const bool is_loadable = module->device->backend->code->load_foreign;
  *out_size = is_loadable ? module->program->binary.size : 0;
  return is_loadable ? module->program->binary.data : NULL;
}

// Frees the list.
static ws_status_t join_lines(ws_strings_t* lines, char** out_text) {
  ws_text_t text = {.failed = lines->failed};
  ws_text_append(&text, "");
  for (size_t i = 0; i < lines->count; i++) ws_text_printf(&text, "%s\n", lines->items[i]);
  ws_strings_free(lines);
  const ws_status_t status = ws_text_status(&text);
  if (status)
    ws_text_free(&text);
  else
    *out_text = text.data;
  return status;
}

ws_status_t ws_module_kernel_names(const ws_module_t* module, char** out_names) {
  WS_REQUIRE(module && out_names);
  ws_strings_t names = {0};
  ws_signature_list(ws_text_string(&module->program->kernels), &names);
  return join_lines(&names, out_names);
}

ws_status_t ws_module_log(const ws_module_t* module, char** out_log) {
  WS_REQUIRE(module && out_log);
  ws_strings_t lines = {0};
  ws_signature_list_symbols(ws_text_string(&module->program->kernels), WS_LOG_MARK, &lines);
  return join_lines(&lines, out_log);
}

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
  if (ws_module_is_cuda(module) && ws_source_has_token(ws_text_string(&module->text), "namespace"))
    ws_text_append(&message, "; one in a namespace needs its qualified name");
  ws_strings_free(&names);
  return WS_FAIL_WITH_TEXT(WS_ERROR_NOT_FOUND, &message);
}

static ws_status_t prepare_kernel(ws_kernel_t* kernel, ws_program_t* program, const char* name,
                                  const char* line) {
  ws_module_t* module = kernel->module;
  const char* source = ws_module_is_cuda(module) ? ws_units_find(module, name)->text.data : NULL;
  ws_signature_t* signature = &kernel->signature;
  WS_TRY(ws_signature_parse(line, source, signature));
  ws_variant_t* variant;
  WS_TRY(ws_variant_create(module, program, signature->symbol, signature->name, &variant));
  kernel->variants[0] = variant;
  kernel->entry = variant->entry;
  const ws_backend_t* backend = module->device->backend;
  kernel->is_direct = !variant->link_count && !backend->code->clips_blocks && !ws_is_check_mode();
  // The host's compiler knows nothing of launch bounds.
  const long bound = backend->is_host ? ws_declarations_thread_bound(source, signature->name) : 0;
  ws_function_t* function = &variant->entry->function;
  if (bound > 0) function->max_threads = WS_MIN(function->max_threads, bound);
  return WS_OK;
}

static ws_status_t add_kernel(ws_module_t* module, ws_program_t* program, const char* name,
                              const char* key, ws_kernel_t** out_kernel) {
  const char* line = ws_signature_find(ws_text_string(&program->kernels), key);
  if (!line) return fail_not_found(module, name);
  if (ws_module_is_binary(module) && ws_signature_find(strchr(line, '\n'), name))
    return WS_FAIL(WS_ERROR_NOT_FOUND, "%s has several kernels '%s'; name one by its symbol",
                   module->name.data, name);
  ws_kernel_t* kernel = ws_calloc(1, sizeof *kernel);
  if (!kernel) return WS_FAIL_HOST_MEMORY();
  kernel->module = module;
  const ws_status_t status = prepare_kernel(kernel, program, name, line);
  if (status) {
    free_kernel(kernel);
    return status;
  }
  WS_TRY(ws_map_add(&module->kernels, name, strlen(name), free_kernel, (void**)&kernel));
  *out_kernel = kernel;
  return WS_OK;
}

static ws_status_t compile_kernel(ws_module_t* module, const char* name, const char* key,
                                  ws_kernel_t** out_kernel) {
  ws_program_t* program;
  const ws_unit_t* unit = ws_units_find(module, name);
  WS_TRY(ws_module_compile(module, unit, unit->text.data, key, &program));
  const ws_status_t status = add_kernel(module, program, name, key, out_kernel);
  ws_program_release(program);
  return status;
}

// The source compiles by itself, so the name is to blame, unless the log points into the source.
static ws_status_t explain_name(const ws_module_t* module, const char* name) {
  const bool has_arguments = strchr(name, '<');
  const int declarations = ws_declarations_count(ws_units_find(module, name)->text.data, name);
  if (!has_arguments && declarations > 1 && !strchr(name, ':'))
    return WS_FAIL(WS_ERROR_NOT_FOUND,
                   "%s has several kernels '%.*s'; choose one by its parameters' types, as in "
                   "'name(float *, int)'",
                   module->name.data, (int)strcspn(name, "("), name);
  ws_strings_t words = {0};  // so many parameters exhaust the compiler's templates
  ws_declarations_parameters(ws_units_find(module, name)->text.data, name, &words);
  const size_t count = words.count / 2;
  ws_strings_free(&words);
  WS_TRY(ws_signature_check_count(name, count));
  if (!has_arguments || !declarations) return fail_not_found(module, name);
  const char *log = strchr(ws_last_error(), '\n'), *error = log ? strstr(log, "error") : NULL;
  if (!error) return WS_ERROR_COMPILE;
  const char* line = error;
  while (line[-1] != '\n') line--;
  if (ws_string_starts_with(line, module->name.data) || !(error = strstr(error, ": ")))
    return WS_ERROR_COMPILE;
  return WS_FAIL(WS_ERROR_COMPILE, "%s has no instance '%s'; check the template's arguments%.*s",
                 module->name.data, name, (int)strcspn(error, "\n"), error);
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
  if (!ws_module_is_cuda(module) || ws_module_is_binary(module) ||
      ws_signature_find(ws_text_string(&module->program->kernels), name))
    return add_kernel(module, module->program, name, name, out_kernel);

  ws_status_t status = compile_kernel(module, name, name, out_kernel);
  const char* text = ws_units_find(module, name)->text.data;
  // A kernel may share its name with functions, such as the maths library's norm.
  if (status == WS_ERROR_COMPILE && !strpbrk(name, "<(") &&
      ws_declarations_count(text, name) == 1) {
    ws_text_t key = {0};
    ws_text_append(&key, name);
    ws_declarations_parameter_list(text, name, &key);
    status =
        key.failed ? WS_FAIL_HOST_MEMORY() : compile_kernel(module, name, key.data, out_kernel);
    ws_text_free(&key);
  }
  return status == WS_ERROR_COMPILE ? explain_name(module, name) : status;
}

const char* ws_kernel_name(const ws_kernel_t* kernel) { return kernel->signature.name; }
const char* ws_kernel_signature(const ws_kernel_t* kernel) { return kernel->signature.text.data; }

ws_status_t ws_kernel_info(const ws_kernel_t* kernel, ws_kernel_info_t* out_info) {
  WS_REQUIRE(kernel);
  const ws_function_t* function = &kernel->entry->function;
  const ws_kernel_info_t info = {sizeof info, function->max_threads, function->registers,
                                 function->static_shared, function->private_bytes};
  return ws_desc_write(&info, sizeof info, out_info);
}
