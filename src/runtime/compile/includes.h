// The files that a source includes, as a part of its cache key.
#ifndef WS_RUNTIME_COMPILE_INCLUDES_H
#define WS_RUNTIME_COMPILE_INCLUDES_H

#include "backend/backend.h"

// Appends the path and a hash of each file that the source might include, directly or not, from
// the working folder or the options' include paths. False if a macro names one, so that the result
// must not be cached.
bool ws_includes_fingerprint(const ws_source_t* source, ws_text_t* key);

// Appends the content of those files instead.
bool ws_includes_read(const ws_source_t* source, ws_text_t* contents);

#endif
