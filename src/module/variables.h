// A CUDA module's __device__ and __constant__ variables.
//
// Template instances and variants are programs of their own, each with its own storage. A variable
// lives in the first program that has it. Any other gets its value before a launch, and gives it
// back afterwards unless it is constant.
#ifndef WS_MODULE_VARIABLES_H
#define WS_MODULE_VARIABLES_H

#include "layout/layout.h"
#include "module/module.h"
#include "runtime/queue/submit.h"

// Gives the module each variable of `program` that it lacks, and sets the variant's links if it is
// not NULL.
WS_MUST_CHECK ws_status_t ws_variables_link(ws_module_t* module, ws_program_t* program,
                                            ws_variant_t* variant);
void ws_variables_unlink(ws_variant_t* variant);
void ws_variables_free(ws_module_t* module);

// Launches a variant with its variables. `arguments` has room for WS_MAX_ARGUMENTS.
WS_MUST_CHECK ws_status_t ws_variant_launch(ws_module_t* module, const ws_variant_t* variant,
                                            const ws_geometry_t* geometry, size_t count,
                                            ws_argument_t* arguments);

// Copies the module's values into a program on the cpu, or takes them back from it.
WS_MUST_CHECK ws_status_t ws_variables_transfer(const ws_module_t* module,
                                                const ws_program_t* program,
                                                ws_direction_t direction);

// Finds a variable by its name in the source. The buffer is the module's. `layout` comes with no
// axes, and with a dtype if the variable is to be a flat array of that.
WS_MUST_CHECK ws_status_t ws_variable_locate(ws_module_t* module, const char* name,
                                             ws_buffer_t** out_buffer, ws_layout_t* layout);

#endif
