#include "base/os/loader/imports.h"

#include <fenv.h>
#include <stdio.h>

#include "base/os/windows/win32.h"

// The compiler calls this to touch each page of a large frame.
void ws_touch_frame(void) __asm__("___chkstk_ms");

void* ws_import_from_system(const char* name) {
  // The C runtime exports no printf, and has its own numbers for the ways of rounding.
  const ws_import_t linked[] = {{"printf", printf},
                                {"vprintf", vprintf},
                                {"puts", puts},
                                {"putchar", putchar},
                                {"fesetround", fesetround},
                                {"___chkstk_ms", ws_touch_frame},
                                {0}};
  void* address = ws_import_among(linked, name);
  if (address) return address;
  HMODULE runtime = LoadLibraryExW(L"ucrtbase.dll", NULL, LOAD_LIBRARY_SEARCH_SYSTEM32);
  address = (void*)GetProcAddress(runtime, name);
  char other[64];  // such as _j0
  snprintf(other, sizeof other, "_%s", name);
  return address ? address : (void*)GetProcAddress(runtime, other);
}
