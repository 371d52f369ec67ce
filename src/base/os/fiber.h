// Stacks that take turns on one thread.
#ifndef WS_BASE_OS_FIBER_H
#define WS_BASE_OS_FIBER_H

#include <stddef.h>

// AddressSanitizer does not know of these stacks, so functions that run on them keep out of it.
#define WS_ON_FIBER __attribute__((no_sanitize_address))

// Where a fiber stopped.
#if defined(__x86_64__) || defined(__aarch64__)
typedef void* ws_fiber_t;
#else
#include <ucontext.h>
typedef ucontext_t ws_fiber_t;
#endif

// The first switch to the fiber calls `start`, which must not return.
void ws_fiber_prepare(ws_fiber_t* fiber, char* stack, size_t size, void (*start)(void));
// Stops the caller, which need not have been prepared, in `from`. The two differ.
void ws_fiber_switch(ws_fiber_t* from, ws_fiber_t* to);

#endif
