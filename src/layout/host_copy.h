// Copying between layouts in host memory. It needs no compiler, so transfers work without one.
#ifndef WS_LAYOUT_HOST_COPY_H
#define WS_LAYOUT_HOST_COPY_H

#include "layout/layout.h"

// The layouts have one shape and element size, and do not overlap. Large copies use the workers.
void ws_host_copy(void* to, const ws_layout_t* to_layout, const void* from,
                  const ws_layout_t* from_layout);

#endif
