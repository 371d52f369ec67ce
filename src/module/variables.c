#include "module/variables.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/embedded.h"
#include "base/hooks.h"
#include "base/token.h"
#include "runtime/memory/foreign.h"
#include "runtime/queue/stream.h"
#include "runtime/replay/recording.h"

// A variable in one program.
typedef struct storage_t {
  ws_buffer_t* buffer;
  int64_t offset, size;
} storage_t;

struct ws_variable_t {
  ws_variable_t* next;
  const ws_program_t* program;  // which its buffer holds
  storage_t storage;
  char symbol[];
};

struct ws_link_t {
  const storage_t* home;
  storage_t copy;  // has no buffer in the variable's own program
  bool is_constant;
  ws_version_t
      copied;  // the write to the home whose value the copy has, if known; under the module's lock
};

static ws_variable_t* find(const ws_module_t* module, const char* symbol) {
  ws_variable_t* variable = module->variables;
  while (variable && strcmp(variable->symbol, symbol) != 0) variable = variable->next;
  return variable;
}

static bool find_in(const ws_program_t* program, const char* symbol, ws_memory_t* out_memory,
                    size_t* out_size) {
  const ws_device_t* device = program->device;
  return device->backend->code->find_variable(device->target, program->module, symbol,
                                              &out_memory->address, out_size);
}

static void release_program(void* program) { ws_program_release(program); }

// Leaves the storage without a buffer if the program has no such variable.
static ws_status_t wrap(ws_program_t* program, const char* symbol, storage_t* storage) {
  ws_memory_t memory;
  size_t size;
  if (!find_in(program, symbol, &memory, &size)) return WS_OK;
  storage->size = (int64_t)size;
  storage->offset = (int64_t)(memory.address % WS_BUFFER_ALIGNMENT);
  memory.address -= (uint64_t)storage->offset;
  WS_TRY(ws_buffer_wrap(program->device, memory, storage->offset + storage->size, release_program,
                        program, &storage->buffer));
  ws_refcount_retain(&program->references);
  return WS_OK;
}

// Gives NULL if neither the module nor the program has it.
static ws_status_t adopt(ws_module_t* module, ws_program_t* program, const char* symbol,
                         const ws_variable_t** out_variable) {
  if ((*out_variable = find(module, symbol))) return WS_OK;
  ws_variable_t* variable = ws_calloc(1, sizeof *variable + strlen(symbol) + 1);
  if (!variable) return WS_FAIL_HOST_MEMORY();
  memcpy(variable->symbol, symbol, strlen(symbol) + 1);
  variable->program = program;
  const ws_status_t status = wrap(program, symbol, &variable->storage);
  ws_blocking_begin();
  ws_mutex_lock(&module->lock);
  const bool is_new = variable->storage.buffer && !find(module, symbol);
  if (is_new) {
    variable->next = module->variables;
    module->variables = variable;
  }
  ws_mutex_unlock(&module->lock);
  ws_blocking_end();
  if (!is_new) {
    ws_buffer_release(variable->storage.buffer);
    free(variable);
  }
  *out_variable = find(module, symbol);
  return status;
}

static ws_status_t add_link(ws_module_t* module, ws_program_t* program, const char* symbol,
                            bool is_constant, ws_variant_t* variant) {
  const ws_variable_t* variable;
  WS_TRY(adopt(module, program, symbol, &variable));
  if (!variable || !variant) return WS_OK;
  ws_link_t* link = &variant->links[variant->link_count++];
  *link = (ws_link_t){.home = &variable->storage, .is_constant = is_constant};
  if (variable->program == program) return WS_OK;
  variant->has_copies = true;
  return wrap(program, symbol, &link->copy);
}

// Lists the symbols of a program's variables, the constant ones last. Returns how many are not.
static size_t list(const ws_program_t* program, ws_strings_t* symbols) {
  const char* table = ws_text_string(&program->kernels);
  ws_signature_list_symbols(table, WS_VARIABLE_MARK, symbols);
  const size_t writable = symbols->count;
  ws_signature_list_symbols(table, WS_CONSTANT_MARK, symbols);
  return writable;
}

ws_status_t ws_variables_link(ws_module_t* module, ws_program_t* program, ws_variant_t* variant) {
  ws_strings_t symbols = {0};
  const size_t writable = list(program, &symbols);
  ws_status_t status = ws_strings_status(&symbols);
  if (variant && symbols.count &&
      !(variant->links = ws_calloc(symbols.count, sizeof *variant->links)))
    status = WS_FAIL_HOST_MEMORY();
  for (size_t i = 0; i < symbols.count && !status; i++)
    status = add_link(module, program, symbols.items[i], i >= writable, variant);
  ws_strings_free(&symbols);
  return status;
}

void ws_variables_unlink(ws_variant_t* variant) {
  for (size_t i = 0; i < variant->link_count; i++) ws_buffer_release(variant->links[i].copy.buffer);
  free(variant->links);
}

void ws_variables_free(ws_module_t* module) {
  for (ws_variable_t *variable = module->variables, *next; variable; variable = next) {
    next = variable->next;
    ws_buffer_release(variable->storage.buffer);
    free(variable);
  }
}

static ws_status_t copy(const storage_t* to, const storage_t* from) {
  return ws_submit_copy(to->buffer, to->offset, from->buffer, from->offset,
                        WS_MIN(to->size, from->size));
}

// A copy takes as long as a launch, so a constant is copied only after a change.
static ws_status_t copy_in(ws_link_t* link) {
  if (!link->copy.buffer) return WS_OK;
  const ws_version_t write =
      link->is_constant ? ws_buffer_version(link->home->buffer) : (ws_version_t){0};
  if (write.stream && write.stream == link->copied.stream && write.ticket == link->copied.ticket)
    return WS_OK;
  WS_TRY(copy(&link->copy, link->home));
  link->copied = write;
  return WS_OK;
}

static ws_status_t launch_on_copies(const ws_variant_t* variant, const ws_geometry_t* geometry,
                                    size_t count, const ws_argument_t* arguments) {
  for (size_t i = 0; i < variant->link_count; i++) WS_TRY(copy_in(&variant->links[i]));
  WS_TRY(ws_submit_launch(variant->entry, geometry, count, arguments));
  for (const ws_link_t* link = variant->links; link < variant->links + variant->link_count; link++)
    if (link->copy.buffer && !link->is_constant) WS_TRY(copy(link->home, &link->copy));
  return WS_OK;
}

// The variables follow the kernel's own arguments, where they serve only to order the launch. For
// any that find no room, escaping does the same.
ws_status_t ws_variant_launch(ws_module_t* module, const ws_variant_t* variant,
                              const ws_geometry_t* geometry, size_t count,
                              ws_argument_t* arguments) {
  for (const ws_link_t* link = variant->links; link < variant->links + variant->link_count;
       link++) {
    ws_buffer_t* buffer = link->copy.buffer ? link->copy.buffer : link->home->buffer;
    if (count == WS_MAX_ARGUMENTS)
      WS_TRY(ws_buffer_reach(buffer, WS_ACCESS_ESCAPE, &(ws_memory_t){0}));
    else
      arguments[count++] = (link->is_constant ? ws_argument_read : ws_argument_write)(buffer, 0);
  }
  if (!variant->has_copies) return ws_submit_launch(variant->entry, geometry, count, arguments);
  ws_blocking_begin();
  ws_mutex_lock(&module->lock);
  const ws_status_t status = launch_on_copies(variant, geometry, count, arguments);
  ws_mutex_unlock(&module->lock);
  ws_blocking_end();
  return status;
}

ws_status_t ws_variables_transfer(const ws_module_t* module, const ws_program_t* program,
                                  ws_direction_t direction) {
  ws_strings_t symbols = {0};
  list(program, &symbols);
  ws_status_t status = ws_strings_status(&symbols);
  for (size_t i = 0; i < symbols.count && !status; i++) {
    const ws_variable_t* variable = find(module, symbols.items[i]);
    ws_memory_t own;
    size_t own_size;
    if (!variable || !find_in(program, symbols.items[i], &own, &own_size)) continue;
    const storage_t* home = &variable->storage;
    const int64_t size = WS_MIN(home->size, (int64_t)own_size);
    status = direction == WS_DOWNLOAD
                 ? ws_submit_download(own.handle, home->buffer, home->offset, size)
                 : ws_submit_upload(home->buffer, home->offset, own.handle, size);
  }
  ws_strings_free(&symbols);
  return status;
}

// The symbol of "name" or "space::name" in the C++ ABI. False if it is neither.
static bool mangle(const char* name, ws_text_t* symbol) {
  const bool is_qualified = strchr(name, ':');
  if (is_qualified) ws_text_append(symbol, "_ZN");
  for (;; name += strlen("::")) {
    const ws_token_t part = ws_token_peek(name);
    if (!ws_token_is_identifier(part) || part.start != name) return false;
    name += part.length;
    if (is_qualified) ws_text_printf(symbol, "%zu", part.length);
    ws_text_write(symbol, part.start, part.length);
    if (!ws_string_starts_with(name, "::")) break;
  }
  if (is_qualified) ws_text_append(symbol, "E");
  return !*name && !symbol->failed;
}

static ws_status_t find_by_name(ws_module_t* module, const char* name,
                                const ws_variable_t** out_variable) {
  ws_text_t symbol = {0};
  *out_variable = NULL;
  const ws_status_t status =
      mangle(name, &symbol) ? adopt(module, module->program, symbol.data, out_variable) : WS_OK;
  ws_text_free(&symbol);
  if (status || *out_variable) return status;
  return WS_FAIL(WS_ERROR_NOT_FOUND,
                 "%s has no variable '%s'; it must be __device__ or __constant__, and neither "
                 "static nor const, and one in a namespace needs its qualified name",
                 module->name.data, name);
}

static void shape_as(const ws_signature_t* probe, int64_t size, ws_layout_t* layout) {
  const ws_parameter_t* element = probe->parameters;
  const bool is_pointer = element->pointers > 1;
  for (size_t i = 1; i < probe->count && probe->parameters[i].letter != 'v'; i++)
    ws_layout_add_axis(layout, probe->parameters[i].size, 0);
  const bool is_array = layout->ndim;
  layout->dtype = is_pointer ? WS_UINT64 : element->dtype ? element->dtype : WS_UINT8;
  if (!is_pointer && element->size > layout->dtype->size)
    ws_layout_add_axis(layout, element->size / layout->dtype->size, 0);
  if (!is_array) return;
  layout->shape[0] = 1;
  layout->shape[0] = size / WS_MAX(ws_layout_bytes(layout), 1);
}

// Only the compiler knows a variable's type, and it is asked only when someone wants to know.
static ws_status_t probe_type(const ws_module_t* module, const char* name, int64_t size,
                              ws_layout_t* layout) {
  const ws_unit_t* unit = ws_units_find(module, name);
  ws_text_t text = {0};
  ws_text_append(&text, unit->text.data);
  ws_embedded_append(&text, "cuda/variable.h");
  ws_text_printf(&text, "__global__ void ws_probe(WS_DESCRIBE(::%s)) {}\n", name);
  ws_program_t* program = NULL;
  ws_signature_t probe = {0};
  ws_status_t status = ws_text_status(&text);
  if (!status) status = ws_module_compile(module, unit, text.data, "ws_probe", &program);
  if (!status)
    status = ws_signature_parse(ws_signature_find(program->kernels.data, "ws_probe"), NULL, &probe);
  if (!status) shape_as(&probe, size, layout);
  ws_signature_free(&probe);
  ws_program_release(program);
  ws_text_free(&text);
  return status;
}

static ws_status_t describe(ws_module_t* module, const char* name, int64_t size,
                            ws_layout_t* layout) {
  if (!layout->dtype && !ws_module_is_binary(module)) return probe_type(module, name, size, layout);
  if (!layout->dtype) layout->dtype = WS_UINT8;
  if (size % layout->dtype->size)
    return WS_FAIL(WS_ERROR_VALUE, "the variable %s has %" PRId64 " bytes, which are no whole %s",
                   name, size, layout->dtype->name);
  ws_layout_add_axis(layout, size / layout->dtype->size, 0);
  return WS_OK;
}

ws_status_t ws_variable_locate(ws_module_t* module, const char* name, ws_buffer_t** out_buffer,
                               ws_layout_t* layout) {
  if (!ws_module_is_cuda(module))
    return WS_FAIL(WS_ERROR_VALUE,
                   "OpenCL C has no variables that the host can reach; pass '%s' to the kernel as "
                   "a constant or global pointer",
                   name);
  WS_TRY(ws_device_open(module->device));
  const ws_variable_t* variable;
  WS_TRY(find_by_name(module, name, &variable));
  const storage_t* storage = &variable->storage;
  WS_TRY(describe(module, name, storage->size, layout));
  ws_layout_pack(layout, WS_ROW_MAJOR);
  layout->offset = storage->offset;
  // No launch declares the variables of a binary.
  if ((ws_module_is_binary(module) || module->is_linked) &&
      !ws_buffer_has_escaped(storage->buffer)) {
    WS_TRY(ws_device_wait(module->device));
    WS_TRY(ws_buffer_reach(storage->buffer, WS_ACCESS_ESCAPE, &(ws_memory_t){0}));
  }
  *out_buffer = storage->buffer;
  return WS_OK;
}
