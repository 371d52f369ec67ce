// Loading programs on the CPU, and finding what is in them.
#include "backend/cpu/code.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backend/cpu/compiler.h"
#include "backend/cpu/run.h"
#include "backend/cuda_source.h"
#include "backend/texture.h"

#define ANCHOR "ws_anchor"

ws_cpu_compiler_t ws_cpu_compiler;

// In a mangled name, the variable's own comes last, after its length.
ws_token_t ws_cpu_variable_name(const char* symbol) {
  ws_token_t name = {symbol, strlen(symbol)};
  for (const char* at = symbol; ws_string_starts_with(symbol, "_Z") && *at; at++) {
    char* start;
    const size_t length = *at >= '1' && *at <= '9' ? strtoul(at, &start, 10) : 0;
    if (!length || length > strlen(start)) continue;
    if (start[length + strspn(start + length, "E_0123456789")]) continue;
    name = (ws_token_t){start, length};
    break;
  }
  const bool is_ours = ws_string_starts_with(name.start, "ws_") ||
                       ws_string_starts_with(symbol, "__") ||
                       ws_string_starts_with(symbol, "_ZGV") || strchr(symbol, '.');
  return is_ours ? (ws_token_t){"", 0} : name;
}

static bool find_symbol(const ws_cpu_module_t* module, const char* name, ws_elf_symbol_t* symbol) {
  for (size_t i = 0; module->file.size && ws_elf_symbol(&module->file, i, symbol); i++)
    if (symbol->is_defined && strcmp(symbol->name, name) == 0) return true;
  return false;
}

static void unload(ws_target_t* target, void* module) {
  (void)target;
  ws_cpu_module_t* self = module;
  for (ws_cpu_function_t *function = self->functions, *next; function; function = next) {
    next = function->next;
    free(function);
  }
  if (self->library) ws_shared_object_unload(self->library);
  ws_text_free(&self->file);
  free(self);
}

static ws_status_t open_module(ws_cpu_module_t* module, const ws_text_t* binary) {
  WS_TRY(ws_shared_object_load(binary, &module->library));
  const void* anchor = ws_shared_object_symbol(module->library, ANCHOR);
  if (!anchor) return WS_OK;
  ws_text_write(&module->file, binary->data, binary->size);
  WS_TRY(ws_text_status(&module->file));
  ws_elf_symbol_t symbol;
  if (!ws_elf_is_whole(&module->file) || !find_symbol(module, ANCHOR, &symbol))
    return WS_FAIL(WS_ERROR_COMPILE, "the compiled kernel has no symbol table; do not strip it");
  module->base = (uintptr_t)anchor - symbol.value;
  return WS_OK;
}

static ws_status_t load(ws_target_t* target, const ws_text_t* binary, void** out_module) {
  ws_cpu_module_t* module = ws_calloc(1, sizeof *module);
  if (!module) return WS_FAIL_HOST_MEMORY();
  const ws_status_t status = open_module(module, binary);
  if (status)
    unload(target, module);
  else
    *out_module = module;
  return status;
}

static void describe(const ws_cpu_module_t* module, const ws_source_t* source, ws_image_t* image) {
  size_t number = 0;
  for (const ws_source_t* unit = source; unit; unit = unit->next)
    for (size_t i = 0; i < unit->kernels.count; i++) {
      char symbol[64];
      snprintf(symbol, sizeof symbol, "ws_kernel_%zu", number++);
      const ws_cpu_kernel_t* kernel = ws_shared_object_symbol(module->library, symbol);
      if (kernel && kernel->ws_entry)  // its list of codes starts with 1
        ws_cuda_source_describe(image, unit->kernels.items[i], symbol, kernel->ws_signature[0] - 1,
                                kernel->ws_signature + 2);
    }
  ws_elf_symbol_t symbol;
  for (size_t i = 0; module->file.size && ws_elf_symbol(&module->file, i, &symbol); i++)
    if (symbol.is_variable && ws_cpu_variable_name(symbol.name).length &&
        !ws_elf_holds_address(&module->file, &symbol))
      ws_text_printf(&image->kernels, WS_VARIABLE_MARK "\t%s\t\n", symbol.name);
}

static ws_status_t compile(ws_target_t* target, const ws_source_t* source, ws_image_t* image,
                           void** out_module) {
  if (!ws_cpu_compiler.path.size)
    return WS_FAIL(
        WS_ERROR_DEVICE_UNAVAILABLE,
        "the cpu device cannot compute: no C++ compiler was found. " WS_CPU_COMPILER_REMEDY);
  WS_TRY(ws_cpu_compile(&ws_cpu_compiler, source, &image->binary));
  const ws_status_t status = load(target, &image->binary, out_module);
  // A linker that sees no C library leaves it to the loader to miss a function.
  if (status) return status == WS_ERROR_COMPILE && source->is_linked ? WS_ERROR_NOT_FOUND : status;
  describe(*out_module, source, image);
  return WS_OK;
}

// The symbol of a kernel's own __shared__ array holds the kernel's name, after its length.
static int64_t declared_shared(const ws_cpu_module_t* module, const char* kernel) {
  const char* end = kernel + strcspn(kernel, "<");
  const char* start = end;
  while (start > kernel && start[-1] != ':') start--;
  char part[256];
  snprintf(part, sizeof part, "%d%.*s", (int)(end - start), (int)(end - start), start);
  int64_t bytes = 0;
  ws_elf_symbol_t symbol;
  for (size_t i = 0; ws_elf_symbol(&module->file, i, &symbol); i++) {
    const char* found = symbol.is_thread_local ? strstr(symbol.name, part) : NULL;
    if (found && found + strlen(part) < ws_cpu_variable_name(symbol.name).start &&
        ws_cpu_variable_name(symbol.name).length && ws_string_starts_with(symbol.name, "_ZZ") &&
        (start > kernel || strspn(symbol.name, "_ZL") == (size_t)(found - symbol.name)))
      bytes += (int64_t)symbol.size;
  }
  return bytes;
}

static ws_status_t find_function(ws_target_t* target, void* module, const char* symbol,
                                 ws_function_t* out_function) {
  ws_cpu_module_t* self = module;
  void* found = ws_shared_object_symbol(self->library, symbol);
  if (!found) return WS_FAIL(WS_ERROR_DRIVER, "the compiled program has no symbol %s", symbol);
  ws_cpu_function_t* function = ws_calloc(1, sizeof *function);
  if (!function) return WS_FAIL_HOST_MEMORY();
  function->module = self;
  function->next = atomic_exchange(&self->functions, function);
  *out_function = (ws_function_t){
      .handle = function, .max_threads = target->max_threads, .registers = -1, .private_bytes = -1};
  memcpy(&function->entry, &found, sizeof function->entry);
  if (strcmp(symbol, WS_BUILTIN_KERNEL) == 0) return WS_OK;
  function->kernel = found;
  function->entry = function->kernel->ws_entry;
  out_function->static_shared = declared_shared(self, function->kernel->ws_name);
  return WS_OK;
}

static bool find_variable(ws_target_t* target, void* module, const char* symbol,
                          uint64_t* out_address, size_t* out_size) {
  (void)target;
  const ws_cpu_module_t* self = module;
  ws_elf_symbol_t found;
  if (!find_symbol(self, symbol, &found) || !found.is_variable) return false;
  *out_address = self->base + found.value;
  *out_size = found.size;
  return true;
}

const ws_code_backend_t ws_cpu_code = {
    .compile = compile,
    .load = load,
    .unload = unload,
    .find_function = find_function,
    .find_variable = find_variable,
    .launch_checked = ws_cpu_launch_checked,
    .clips_blocks = true,
    .textures = &ws_cpu_textures,
};
