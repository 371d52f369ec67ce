// Address space, in whole pages.
#ifndef WS_BASE_OS_SPACE_H
#define WS_BASE_OS_SPACE_H

#include <stdbool.h>
#include <stddef.h>

// Address space that takes memory only where it is touched. NULL if there is none.
char* ws_space_reserve(size_t size);
// Call it before a part is touched. False if the system cannot promise that much memory.
bool ws_space_commit(char* part, size_t size);
// Makes a stack that grows down into the start of it trap.
void ws_space_forbid(char* space, size_t size);
void ws_space_release(char* space, size_t size);

enum { WS_HUGE_PAGE = 2 << 20 };

// Memory with a huge page of addresses that fault on each side. NULL if there is none.
char* ws_region_map(size_t size, bool wants_huge_pages);
void ws_region_unmap(char* region, size_t size);
// Gives the memory of a part back. It can still be used, and then holds anything.
void ws_region_discard(char* part, size_t size);

// Makes a part of a region executable and read-only.
bool ws_region_make_code(char* part, size_t size);

#endif
