// Users' modules and kernels from the inside.
#ifndef WS_MODULE_MODULE_H
#define WS_MODULE_MODULE_H

#include "module/signature.h"
#include "runtime/compile/program.h"
#include "warpsmith/module.h"

typedef struct ws_variable_t ws_variable_t;
typedef struct ws_link_t ws_link_t;

// What is compiled at once.
typedef struct ws_unit_t {
  ws_text_t name;
  ws_text_t text;  // the defines, then the source; empty for a binary
  ws_strings_t options;
  ws_text_t binary;  // only where it is to be linked
} ws_unit_t;

struct ws_module_t {
  ws_refcount_t references;
  ws_device_t* device;
  // These three are the first unit's.
  ws_text_t name, text;
  ws_strings_t options;
  bool is_linked;
  size_t unit_count;
  ws_unit_t* units;
  ws_strings_t templates;  // names of the kernels that are templates
  ws_program_t* program;
  ws_map_t kernels;  // by name
  // Held, inside ws_blocking_begin, to add a variable, and while a launch works on copies of some.
  ws_mutex_t lock;
  _Atomic(ws_variable_t*) variables;
};

// A kernel is compiled again, on first use, for launches that need more than its source says.
// Such a variant takes the kernel's arguments, and then those that its flags add, in this order.
enum {
  // OpenCL passes whole buffers. This adds a byte offset for each pointer to one.
  WS_VARIANT_OFFSETS = 1,
  // Surplus threads end at once. This adds a uint4: the threads that run in the last block along
  // each axis.
  WS_VARIANT_GUARDED = 2,
  WS_VARIANT_CHECKED = 4,  // CUDA source, instrumented for the cpu; stands alone
  WS_VARIANT_COUNT,
};

typedef struct ws_variant_t {
  ws_entry_t* entry;
  size_t link_count;
  ws_link_t* links;  // one for each variable of its program
  bool has_copies;
} ws_variant_t;

struct ws_kernel_t {
  ws_module_t* module;
  ws_signature_t signature;
  const ws_entry_t* entry;  // that of variant 0
  bool is_direct;           // a launch of whole blocks needs only that entry
  _Atomic(ws_variant_t*) variants[WS_VARIANT_COUNT];
  atomic_int cooperation;  // 0 until known; see ws_kernel_cooperates
  atomic_bool is_uncheckable, has_warned;
};

static inline bool ws_module_is_cuda(const ws_module_t* module) {
  return module->device->backend->language == WS_LANGUAGE_CUDA;
}

static inline bool ws_module_is_binary(const ws_module_t* module) { return !module->text.size; }

// ---- units.c ----

// Gives a module its units. They must be freed even on failure.
WS_MUST_CHECK ws_status_t ws_units_read(const ws_module_desc_t* desc, ws_module_t* module);
void ws_units_free(ws_module_t* module);
// The unit that seems to declare a kernel or a variable; else the first.
const ws_unit_t* ws_units_find(const ws_module_t* module, const char* name);
// Makes the module's first program.
WS_MUST_CHECK ws_status_t ws_units_compile(ws_module_t* module);
// Compiles the module with `text` in place of a unit's, and describes `kernel` if it is not NULL.
WS_MUST_CHECK ws_status_t ws_module_compile(const ws_module_t* module, const ws_unit_t* unit,
                                            const char* text, const char* kernel,
                                            ws_program_t** out_program);

// ---- variant.c ----

// Without a module, the variant's variables are its own.
WS_MUST_CHECK ws_status_t ws_variant_create(ws_module_t* module, ws_program_t* program,
                                            const char* symbol, const char* name,
                                            ws_variant_t** out_variant);
void ws_variant_free(ws_variant_t* variant);
WS_MUST_CHECK ws_status_t ws_kernel_variant(ws_kernel_t* kernel, int flags,
                                            const ws_variant_t** out_variant);

// ---- cooperation.c ----

// Whether the kernel may hold a barrier or a warp operation, so that its blocks must be whole.
WS_MUST_CHECK ws_status_t ws_kernel_cooperates(ws_kernel_t* kernel, bool* out_cooperates);

#endif
