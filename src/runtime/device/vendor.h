// Loading vendors' libraries. Their work is queued with ws_submit_call. A handle or a plan that the
// work needs goes among its arguments as a buffer from ws_buffer_wrap, which keeps it alive for as
// long as a queue or a recording may use it.
#ifndef WS_RUNTIME_DEVICE_VENDOR_H
#define WS_RUNTIME_DEVICE_VENDOR_H

#include "backend/vendor.h"

// Loads the library on first use. It is NULL if there is none, as for a NULL vendor. This fails
// only if the user has named a file that is of no use.
WS_MUST_CHECK ws_status_t ws_vendor_load(const ws_vendor_t* vendor, ws_library_t** out_library);

#endif
