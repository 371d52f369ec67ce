#include "base/os/space.h"

#include <malloc.h>

#include "base/os/system.h"
#include "base/os/windows/win32.h"

enum { PAGE = 4096, CACHE_LINE = 64, GUARD = WS_HUGE_PAGE };

static void* allocate(size_t size, DWORD how) {
  void* space = VirtualAlloc(NULL, size, how, PAGE_READWRITE);
  if (space) return space;
  ws_memory_make_room(size);
  return VirtualAlloc(NULL, size, how, PAGE_READWRITE);
}

char* ws_space_reserve(size_t size) { return allocate(size, MEM_RESERVE); }

bool ws_space_commit(char* part, size_t size) {
  if (VirtualAlloc(part, size, MEM_COMMIT, PAGE_READWRITE)) return true;
  ws_memory_make_room(size);
  return VirtualAlloc(part, size, MEM_COMMIT, PAGE_READWRITE);
}

// A fault is handled on the stack that caused it, so there is memory below the page that traps.
// Code touches each page of a large frame, and cannot step over it.
void ws_space_forbid(char* space, size_t size) {
  DWORD old;
  if (ws_space_commit(space, size))
    VirtualProtect(space + size - PAGE, PAGE, PAGE_READWRITE | PAGE_GUARD, &old);
}

void ws_space_release(char* space, size_t size) {
  (void)size;
  if (space) VirtualFree(space, 0, MEM_RELEASE);
}

// Large pages need a privilege that users do not have.
char* ws_region_map(size_t size, bool wants_huge_pages) {
  (void)wants_huge_pages;
  char* all = VirtualAlloc(NULL, size + 2 * (size_t)GUARD, MEM_RESERVE, PAGE_NOACCESS);
  char* region = all ? VirtualAlloc(all + GUARD, size, MEM_COMMIT, PAGE_READWRITE) : NULL;
  if (!region) ws_space_release(all, 0);
  return region;
}

void ws_region_unmap(char* region, size_t size) { ws_space_release(region - GUARD, size); }

void ws_region_discard(char* part, size_t size) {
  VirtualAlloc(part, size, MEM_RESET, PAGE_READWRITE);
}

bool ws_region_make_code(char* part, size_t size) {
  DWORD old;
  return VirtualProtect(part, size, PAGE_EXECUTE_READ, &old) &&
         FlushInstructionCache(GetCurrentProcess(), part, size);
}

void* ws_pages_allocate(size_t size) {
  if (size >= WS_HUGE_PAGE) return allocate(size, MEM_RESERVE | MEM_COMMIT);
  void* data = _aligned_malloc(size, CACHE_LINE);
  if (data) return data;
  ws_memory_make_room(size);
  return _aligned_malloc(size, CACHE_LINE);
}

void ws_pages_free(void* pages, size_t size) {
  if (size < WS_HUGE_PAGE)
    _aligned_free(pages);
  else
    ws_space_release(pages, size);
}
