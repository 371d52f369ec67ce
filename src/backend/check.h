// Check mode: what an instrumented kernel may touch.
#ifndef WS_BACKEND_CHECK_H
#define WS_BACKEND_CHECK_H

#include "backend/backend.h"

// Whether WARPSMITH_CHECK asks for it. The answer never changes.
bool ws_is_check_mode(void);

// An allocation, and a pointer into it that the kernel gets.
typedef struct ws_region_t {
  uintptr_t start, end, pointer;
  int64_t element_size;  // 0 if unknown
  ws_text_t label;
} ws_region_t;

typedef struct ws_check_t {
  size_t region_count;
  const ws_region_t* regions;
  // Finds the live allocation that holds an address outside those, on any thread.
  bool (*find)(void* context, uintptr_t address, uintptr_t* out_start, uintptr_t* out_end);
  void* context;
  // The kernel works on copies, and will run again on their device. It prints nothing, and cannot
  // use what `find` finds.
  bool is_rehearsal;
  // Set to the place of a fault, if that is known.
  ws_text_t file;
  int line;
} ws_check_t;

#endif
