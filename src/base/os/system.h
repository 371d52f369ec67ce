// Facts about the machine, and its clock and memory.
#ifndef WS_BASE_OS_SYSTEM_H
#define WS_BASE_OS_SYSTEM_H

#include "base/text.h"

// NULL if the variable is unset or empty.
const char* ws_environment(const char* name);

// Whether stderr is a terminal that takes escape sequences, and this process is in its foreground.
bool ws_stderr_is_watched(void);

// Monotonic.
double ws_clock_seconds(void);
// With zero, only offers the processor to another thread.
void ws_sleep(double seconds);

// The processors that this process may run on.
int ws_processor_count(void);
// Appends the processor's name, and the instruction sets that it has.
void ws_processor_describe(ws_text_t* name, ws_text_t* features);

uint64_t ws_physical_memory(void);

// Memory aligned to at least 64 bytes, in huge pages if it is large. NULL if there is none.
void* ws_pages_allocate(size_t size);
void ws_pages_free(void* pages, size_t size);

enum { WS_VENDOR_AMD = 0x1002, WS_VENDOR_NVIDIA = 0x10de };

// Whether the machine has a GPU of that vendor, with or without a driver for it.
bool ws_gpu_is_installed(int vendor);

#endif
