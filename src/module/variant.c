// The variants of a user's kernel.
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "backend/cuda_source.h"
#include "base/embedded.h"
#include "module/variables.h"

#define WRAPPER "ws_wrapper"

ws_status_t ws_variant_create(ws_module_t* module, ws_program_t* program, const char* symbol,
                              const char* name, ws_variant_t** out_variant) {
  ws_variant_t* variant = ws_calloc(1, sizeof *variant);
  if (!variant) return WS_FAIL_HOST_MEMORY();
  ws_status_t status = ws_entry_create(program, symbol, name, &variant->entry);
  if (!status && module) status = ws_variables_link(module, program, variant);
  if (status)
    ws_variant_free(variant);
  else
    *out_variant = variant;
  return status;
}

void ws_variant_free(ws_variant_t* variant) {
  if (!variant) return;
  ws_variables_unlink(variant);
  ws_entry_free(variant->entry);
  free(variant);
}

// The bound keeps the wrapper from using so many registers that the kernel's blocks do not fit.
static void write_cuda_wrapper(const ws_kernel_t* kernel, ws_text_t* text) {
  const ws_signature_t* signature = &kernel->signature;
  ws_embedded_append(text, "cuda/as_device.h");
  ws_text_append(text, kernel->module->text.data);
  ws_source_restart_lines(text, "wrapper");
  ws_text_printf(
      text, "extern \"C\" __attribute__((global, launch_bounds(%" PRId64 "))) void " WRAPPER "(",
      kernel->entry->function.max_threads);
  for (size_t i = 0; i < signature->count; i++) {
    ws_text_printf(text, "ws_parameter<%zu, decltype(", i);
    ws_cuda_source_append_address(text, signature->key);
    ws_text_printf(text, ")>::ws_type ws_%zu, ", i);
  }
  ws_text_printf(text, "uint4 ws_tail) {\n  if (!ws_is_surplus(ws_tail)) ::%s(", signature->name);
  for (size_t i = 0; i < signature->count; i++) ws_text_printf(text, "%sws_%zu", i ? ", " : "", i);
  ws_text_append(text, ");\n}\n");
}

// Pointers travel as void pointers, since a driver's name for a type may not be valid C.
static void write_opencl_wrapper(const ws_kernel_t* kernel, const ws_unit_t* unit, int flags,
                                 ws_text_t* text) {
  const ws_signature_t* signature = &kernel->signature;
  ws_text_t call = {0}, added = {0};
  ws_text_append(text, unit->text.data);
  ws_source_restart_lines(text, "wrapper");
  ws_text_append(text, "__kernel void " WRAPPER "(");
  for (size_t i = 0; i < signature->count; i++) {
    const ws_parameter_t* parameter = &signature->parameters[i];
    const char *comma = i ? ", " : "", *type = parameter->type;
    const int space = (int)strcspn(type, " ");  // a pointer's type starts with its address space
    if (!parameter->pointers) {
      ws_text_printf(text, "%s%s ws_%zu", comma, type, i);
      ws_text_printf(&call, "%sws_%zu", comma, i);
      continue;
    }
    ws_text_printf(text, "%s__%.*s %s* ws_%zu", comma, space, type,
                   parameter->is_local ? "ulong16" : "char", i);  // local memory gets its alignment
    ws_text_printf(&call, "%s(__%.*s void*)(ws_%zu", comma, space, type, i);
    if (flags & WS_VARIANT_OFFSETS && !parameter->is_local) {
      ws_text_printf(&added, ", long ws_offset_%zu", i);
      ws_text_printf(&call, " + ws_offset_%zu", i);
    }
    ws_text_append(&call, ")");
  }
  ws_text_append(text, ws_text_string(&added));
  if (flags & WS_VARIANT_GUARDED) ws_text_printf(text, "%suint4 ws_tail", call.size ? ", " : "");
  ws_text_append(text, ") {\n");
  for (int axis = 0; axis < 3 && flags & WS_VARIANT_GUARDED; axis++)
    ws_text_printf(
        text,
        "  if (get_local_id(%d) >= ws_tail.s%d && get_group_id(%d) == get_num_groups(%d) "
        "- 1) return;\n",
        axis, axis, axis, axis);
  ws_text_printf(text, "  %s(%s);\n}\n", signature->name, ws_text_string(&call));
  text->failed |= call.failed || added.failed;
  ws_text_free(&call);
  ws_text_free(&added);
}

static ws_status_t create_wrapper(ws_kernel_t* kernel, int flags, ws_variant_t** out_variant) {
  const ws_unit_t* unit = ws_units_find(kernel->module, kernel->signature.name);
  ws_text_t text = {0};
  if (ws_module_is_cuda(kernel->module))
    write_cuda_wrapper(kernel, &text);
  else
    write_opencl_wrapper(kernel, unit, flags, &text);
  ws_program_t* program = NULL;
  ws_status_t status = ws_text_status(&text);
  if (!status) status = ws_module_compile(kernel->module, unit, text.data, NULL, &program);
  if (!status)
    status =
        ws_variant_create(kernel->module, program, WRAPPER, kernel->signature.name, out_variant);
  ws_program_release(program);
  ws_text_free(&text);
  return status;
}

// The kernels of a module's first program are checked in one too, so the cache serves all but the
// first that is launched.
static ws_status_t compile_checked(const ws_kernel_t* kernel, ws_program_t** out_program) {
  const ws_module_t* module = kernel->module;
  if (module->is_linked) return WS_FAIL(WS_ERROR_COMPILE, "its module is linked");
  ws_device_t* cpu;
  WS_TRY(ws_device_host(&cpu));
  ws_source_t source = {.text = module->text.data, .is_checked = true, .options = module->options};
  if (kernel->entry->program == module->program)
    ws_signature_list(module->program->kernels.data, &source.kernels);
  else
    ws_strings_add(&source.kernels, kernel->signature.key);
  ws_status_t status = ws_strings_status(&source.kernels);
  if (!status) status = ws_program_create(cpu, &source, out_program);
  ws_strings_free(&source.kernels);
  return status;
}

static ws_status_t create_checked(ws_kernel_t* kernel, ws_variant_t** out_variant) {
  const char* name = kernel->signature.key;
  ws_program_t* program;
  WS_TRY(compile_checked(kernel, &program));
  const char* line = ws_signature_find(ws_text_string(&program->kernels), name);
  ws_signature_t found = {0};
  ws_status_t status = line ? ws_signature_parse(line, NULL, &found) : WS_OK;
  if (!status && (!line || !ws_signatures_agree(&found, &kernel->signature)))
    status = WS_FAIL(WS_ERROR_COMPILE, "its declaration is another one for the cpu");
  if (!status) status = ws_variant_create(NULL, program, found.symbol, found.name, out_variant);
  ws_signature_free(&found);
  ws_program_release(program);
  return status;
}

ws_status_t ws_kernel_variant(ws_kernel_t* kernel, int flags, const ws_variant_t** out_variant) {
  if (!kernel->variants[flags]) {
    ws_variant_t *variant, *none = NULL;
    WS_TRY(flags == WS_VARIANT_CHECKED ? create_checked(kernel, &variant)
                                       : create_wrapper(kernel, flags, &variant));
    if (!atomic_compare_exchange_strong(&kernel->variants[flags], &none, variant))
      ws_variant_free(variant);
  }
  *out_variant = kernel->variants[flags];
  return WS_OK;
}
