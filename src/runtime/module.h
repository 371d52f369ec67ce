// Users' modules and kernels from the inside.
#ifndef WS_RUNTIME_MODULE_H
#define WS_RUNTIME_MODULE_H

#include "runtime/program.h"
#include "runtime/signature.h"
#include "warpsmith/module.h"

struct ws_module_t {
  ws_refcount_t references;
  ws_device_t* device;
  ws_text_t name;
  ws_text_t text;  // the defines, then the source
  ws_strings_t options;
  ws_strings_t templates;  // names of the kernels that are templates
  ws_program_t* program;
  _Atomic(const ws_program_t*) variable_owner;  // only compared
  ws_map_t kernels;                             // by name
};

struct ws_kernel_t {
  ws_module_t* module;
  ws_signature_t signature;
  ws_entry_t* entry;
  _Atomic(ws_entry_t*) offset_entry;
};

// OpenCL passes whole buffers, so views need a second kernel, compiled on first use. It takes the
// kernel's arguments, then a byte offset for each pointer to a buffer, and calls the kernel.
WS_MUST_CHECK ws_status_t ws_kernel_offset_entry(ws_kernel_t* kernel, const ws_entry_t** out_entry);

#endif
