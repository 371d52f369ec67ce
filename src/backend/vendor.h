// A vendor's library of ready-made operations, such as a BLAS, for one back end's devices.
#ifndef WS_BACKEND_VENDOR_H
#define WS_BACKEND_VENDOR_H

#include "base/os/library.h"

typedef struct ws_vendor_t {
  const char* name;
  const char* variable;  // of the environment: it names the file to load, or is "none"
  // Called once, after its back end has found devices. NULL if nothing usable loads.
  ws_library_t* (*load)(ws_text_t* log);
} ws_vendor_t;

#endif
