// Loaded kernels' variables of a thread. Each thread has one block, for the object that it runs.
#ifndef WS_BASE_OS_LOADER_THREAD_STORAGE_H
#define WS_BASE_OS_LOADER_THREAD_STORAGE_H

#include <stdint.h>

// How an object's block starts.
typedef struct ws_tls_plan_t {
  uint64_t serial;  // no two objects have the same, and none has 0
  const char* content;
  uint64_t content_size, size, alignment;
} ws_tls_plan_t;

typedef struct ws_tls_index_t {
  const ws_tls_plan_t* plan;
  uint64_t offset;
} ws_tls_index_t;

// This is __tls_get_addr, which the compiler calls in System V's way on every system. If there is
// no memory, the address faults.
#ifdef __x86_64__
__attribute__((sysv_abi))
#endif
void* ws_tls_find(const ws_tls_index_t* index);

#ifdef __aarch64__
// Not a C function: it resolves a TLS descriptor, whose second word points to an index.
void ws_tls_resolve(void);
#endif

#endif
