// Kernels that call one function for each item of a range, on any device. The kernel's file defines
// ws_task_t, and ws_item(index, a pointer for each array, task).
#ifndef WS_OPS_ITEMS_ITEMS_H
#define WS_OPS_ITEMS_ITEMS_H

#include "base/text.h"
#include "runtime/memory/operand.h"

enum { WS_ITEMS_ARRAYS = 10, WS_ITEMS_KINDS = 18, WS_ITEMS_THREADS = 256 };

typedef struct ws_items_t {
  const char* files[3];     // string literals; the last defines ws_item
  const ws_dtype_t* value;  // what arithmetic is done in: WS_V
  // Contiguous and aligned, and of the types WS_T0, WS_T1 and so on. The first `writes` are
  // written.
  const ws_operand_t* arrays[WS_ITEMS_ARRAYS];
  int writes;
  // Macros that specialise the kernel. A file always gets the same names.
  struct {
    const char* name;
    int64_t value;
  } kinds[WS_ITEMS_KINDS];
  // Appends more macros, which follow from the kinds. May be NULL.
  void (*define)(const struct ws_items_t* items, ws_text_t* source);
  const void* task;
  size_t task_size;
  int64_t count;
  int64_t cost;  // about how many elements an item reads, for sharing work among processors
} ws_items_t;

WS_MUST_CHECK ws_status_t ws_items_run(const ws_items_t* items);

// A number in a task, in each form that WS_V may need. As in kernels/items/value.h.
typedef struct ws_constant_t {
  int64_t whole;
  double wide;
  float single, unused;
} ws_constant_t;

ws_constant_t ws_constant(double number);

#endif
