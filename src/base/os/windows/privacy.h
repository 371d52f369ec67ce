// Files that only their user can write.
#ifndef WS_BASE_OS_WINDOWS_PRIVACY_H
#define WS_BASE_OS_WINDOWS_PRIVACY_H

#include "base/os/windows/win32.h"

// Makes a new file or folder this user's alone, whatever its parent allows.
SECURITY_ATTRIBUTES* ws_private_attributes(void);

// Whether only this user, the system and the administrators own it or may change it. The handle
// has READ_CONTROL.
bool ws_handle_is_private(HANDLE file);

#endif
