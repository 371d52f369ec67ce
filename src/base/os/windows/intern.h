// Strings that last as long as the process, for what Windows gives only as a copy.
#ifndef WS_BASE_OS_WINDOWS_INTERN_H
#define WS_BASE_OS_WINDOWS_INTERN_H

#include "base/text.h"

// Takes over the text. Equal strings are kept once. NULL if it is empty or has failed.
const char* ws_intern(ws_text_t* text);

#endif
