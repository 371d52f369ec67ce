#include "base/os/loader/thread_storage.h"

#include <string.h>

#include "base/memory.h"
#include "base/os/thread.h"

static _Thread_local struct {
  uint64_t serial, capacity;
  char *memory, *block;
} self;

static void free_block(void) {
  free(self.memory);
  memset(&self, 0, sizeof self);
}

__attribute__((noinline)) static void start_block(const ws_tls_plan_t* plan) {
  const uint64_t size = plan->size + plan->alignment;
  if (size > self.capacity) {
    free_block();
    ws_thread_at_exit(free_block);
    if (!(self.memory = ws_malloc(size))) return;
    self.capacity = size;
  }
  self.serial = plan->serial;
  self.block = self.memory + -(uintptr_t)self.memory % plan->alignment;
  memcpy(self.block, plan->content, plan->content_size);
  memset(self.block + plan->content_size, 0, plan->size - plan->content_size);
}

#ifdef __x86_64__
__attribute__((sysv_abi, force_align_arg_pointer))
#endif
void* ws_tls_find(const ws_tls_index_t* index) {
  if (self.serial != index->plan->serial) start_block(index->plan);
  return (char*)self.block + (ptrdiff_t)index->offset;
}

#ifdef __aarch64__
#include "base/os/platform.h"
#include "base/os/posix/assembly.h"

// It may change only x0, and gives the distance from the register that kernels are compiled to use.
// clang-format off
#define EACH_REGISTER(move) \
  move " x1, x2, [sp, 0]\n" move " x3, x4, [sp, 16]\n" move " x5, x6, [sp, 32]\n" \
  move " x7, x8, [sp, 48]\n" move " x9, x10, [sp, 64]\n" move " x11, x12, [sp, 80]\n" \
  move " x13, x14, [sp, 96]\n" move " x15, x16, [sp, 112]\n" move " x17, x30, [sp, 128]\n" \
  move " q0, q1, [sp, 144]\n" move " q2, q3, [sp, 176]\n" move " q4, q5, [sp, 208]\n" \
  move " q6, q7, [sp, 240]\n" move " q8, q9, [sp, 272]\n" move " q10, q11, [sp, 304]\n" \
  move " q12, q13, [sp, 336]\n" move " q14, q15, [sp, 368]\n" move " q16, q17, [sp, 400]\n" \
  move " q18, q19, [sp, 432]\n" move " q20, q21, [sp, 464]\n" move " q22, q23, [sp, 496]\n" \
  move " q24, q25, [sp, 528]\n" move " q26, q27, [sp, 560]\n" move " q28, q29, [sp, 592]\n" \
  move " q30, q31, [sp, 624]\n"

WS_ASSEMBLY_FUNCTION(ws_tls_resolve,
    "sub sp, sp, 656\n" EACH_REGISTER("stp")
    "ldr x0, [x0, 8]\n"
    "bl " WS_PER_SYSTEM("", "", "_") "ws_tls_find\n"
    "mrs x1, tpidrro_el0\n sub x0, x0, x1\n" EACH_REGISTER("ldp")
    "add sp, sp, 656\n ret\n");
// clang-format on
#endif
