// The arguments that a lenient launch takes beyond those of a strict one.
#ifndef WS_MODULE_LENIENT_H
#define WS_MODULE_LENIENT_H

#include "module/signature.h"
#include "runtime/queue/submit.h"
#include "warpsmith/value.h"

// False leaves the value to the strict rules. `storage` has room for any number.
bool ws_bind_leniently(const ws_device_t* device, const ws_parameter_t* parameter,
                       const ws_value_t* value, void* storage, ws_argument_t* out_argument);

#endif
