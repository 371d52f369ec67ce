// Finding the source line of an instruction, in a shared library with DWARF 2 to 4.
#ifndef WS_BASE_LINES_H
#define WS_BASE_LINES_H

#include "base/text.h"

// Appends the file's name and returns the line, or 0. `address` counts from the library's base.
// Code from a file that `is_skipped` accepts counts as a part of the line before it.
int ws_lines_find(const ws_text_t* library, uint64_t address, bool (*is_skipped)(const char* file),
                  ws_text_t* file);

#endif
