#include "base/os/space.h"

#include <stdint.h>
#include <sys/mman.h>

#include "base/integer.h"
#include "base/memory.h"
#include "base/os/platform.h"
#include "base/os/system.h"

enum { HUGE_PAGE = WS_HUGE_PAGE, GUARD = HUGE_PAGE, CACHE_LINE = 64 };

static void advise(void* pages, size_t size, bool wants_huge_pages) {
#ifdef __linux__
  madvise(pages, size, wants_huge_pages ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
#else
  (void)pages, (void)size, (void)wants_huge_pages;
#endif
}

static char* map(size_t size) {
  return mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1,
              0);
}

char* ws_space_reserve(size_t size) {
  char* space = map(size);
  if (space == MAP_FAILED) {
    ws_memory_make_room(size);
    space = map(size);
  }
  if (space == MAP_FAILED) return NULL;
  advise(space, size, false);
  return space;
}

void ws_space_forbid(char* space, size_t size) { mprotect(space, size, PROT_NONE); }

void ws_space_release(char* space, size_t size) {
  if (space) munmap(space, size);
}

bool ws_space_commit(char* part, size_t size) {
  (void)part, (void)size;
  return true;
}

static size_t reserved_size(size_t size) {
  return (size_t)ws_round_up((int64_t)size, HUGE_PAGE) + 2 * (size_t)GUARD;
}

char* ws_region_map(size_t size, bool wants_huge_pages) {
  const size_t reserved = reserved_size(size);
  char* all = mmap(NULL, reserved + HUGE_PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (all == MAP_FAILED) return NULL;
  const size_t skipped = -(uintptr_t)all % HUGE_PAGE;
  if (skipped) munmap(all, skipped);
  munmap(all + skipped + reserved, HUGE_PAGE - skipped);
  char* region = all + skipped + GUARD;
  if (mprotect(region, size, PROT_READ | PROT_WRITE)) {
    munmap(all + skipped, reserved);
    return NULL;
  }
  advise(region, size, wants_huge_pages);
  return region;
}

void ws_region_unmap(char* region, size_t size) { munmap(region - GUARD, reserved_size(size)); }

void ws_region_discard(char* part, size_t size) {
  madvise(part, size, WS_PER_SYSTEM(MADV_DONTNEED, , MADV_FREE));
}

bool ws_region_make_code(char* part, size_t size) {
  __builtin___clear_cache(part, part + size);
  return mprotect(part, size, PROT_READ | PROT_EXEC) == 0;
}

static void* try_pages(size_t size) {
  if (size < HUGE_PAGE)
    return aligned_alloc(CACHE_LINE, (size_t)ws_round_up((int64_t)size, CACHE_LINE));
  void* pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) return NULL;
  advise(pages, size, true);
  return pages;
}

void* ws_pages_allocate(size_t size) {
  void* pages = try_pages(size);
  if (pages) return pages;
  ws_memory_make_room(size);
  return try_pages(size);
}

void ws_pages_free(void* pages, size_t size) {
  if (size < HUGE_PAGE)
    free(pages);
  else if (pages)
    munmap(pages, size);
}
