#include "base/os/fiber.h"

#include <stdint.h>
#include <sys/mman.h>

#include "base/memory.h"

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
  madvise(space, size, MADV_NOHUGEPAGE);
  return space;
}

void ws_space_forbid(char* space, size_t size) { mprotect(space, size, PROT_NONE); }

void ws_space_release(char* space, size_t size) {
  if (space) munmap(space, size);
}

#ifdef __x86_64__

enum { SAVED_REGISTERS = 6 };

// swapcontext also saves the signal mask, with a system call that takes a hundred times as long.
__asm__(
    ".pushsection .text\n"
    ".globl ws_fiber_switch\n.hidden ws_fiber_switch\n.type ws_fiber_switch, @function\n"
    ".p2align 4\nws_fiber_switch:\n"
    "  push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"
    "  mov %rsp, (%rdi)\n"
    "  mov (%rsi), %rsp\n"
    "  pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp\n"
    "  ret\n"
    ".size ws_fiber_switch, . - ws_fiber_switch\n.popsection\n");

WS_ON_FIBER void ws_fiber_prepare(ws_fiber_t* fiber, char* stack, size_t size,
                                  void (*start)(void)) {
  uintptr_t* top = (uintptr_t*)(void*)(stack + size);
  top[-1] = 0;  // where a call would have left its return address
  top[-2] = (uintptr_t)start;
  *fiber = top - 2 - SAVED_REGISTERS;
}

#else

void ws_fiber_prepare(ws_fiber_t* fiber, char* stack, size_t size, void (*start)(void)) {
  getcontext(fiber);
  fiber->uc_stack = (stack_t){.ss_sp = stack, .ss_size = size};
  fiber->uc_link = NULL;
  makecontext(fiber, start, 0);
}

void ws_fiber_switch(ws_fiber_t* from, ws_fiber_t* to) { swapcontext(from, to); }

#endif
