// Loading compiled kernels from memory. They are ELF shared objects on every system, so that one
// reader finds their variables and lines. Linux loads them itself; elsewhere loader/ does.
#ifndef WS_BASE_OS_SHARED_OBJECT_H
#define WS_BASE_OS_SHARED_OBJECT_H

#include "base/text.h"

typedef struct ws_shared_object_t ws_shared_object_t;

// A thread's variables may be reset whenever that thread has run another object's code.
WS_MUST_CHECK ws_status_t ws_shared_object_load(const ws_text_t* file,
                                                ws_shared_object_t** out_object);
void ws_shared_object_unload(ws_shared_object_t* object);

// NULL if it exports no such symbol.
void* ws_shared_object_symbol(ws_shared_object_t* object, const char* name);

#endif
