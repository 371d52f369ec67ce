// Memory for arrays that users' kernels write on the host. It lies apart from the process's heap,
// and each allocation is followed by room that nothing uses. A kernel that runs a block past the
// end of an array therefore does no harm, and one that strays further meets other arrays or a
// fault.
#ifndef WS_BASE_OS_PADDED_H
#define WS_BASE_OS_PADDED_H

#include <stddef.h>

// The least room after an allocation: a block of 1,024 threads with 32 bytes each.
enum { WS_OVERRUN_BYTES = 32 << 10 };

// Aligned to at least 64 bytes. NULL if there is no memory.
void* ws_padded_allocate(size_t size);
void ws_padded_free(void* data, size_t size);

#endif
