#include "base/os/fiber.h"

#include <stdint.h>

#include "base/os/posix/assembly.h"

// swapcontext also saves the signal mask, with a system call that takes a hundred times as long.
#if defined(__x86_64__)

enum { SAVED_REGISTERS = 6 };

WS_ASSEMBLY_FUNCTION(ws_fiber_switch,
                     "  push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"
                     "  mov %rsp, (%rdi)\n"
                     "  mov (%rsi), %rsp\n"
                     "  pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp\n"
                     "  ret\n");

WS_ON_FIBER void ws_fiber_prepare(ws_fiber_t* fiber, char* stack, size_t size,
                                  void (*start)(void)) {
  uintptr_t* top = (uintptr_t*)(void*)(stack + size);
  top[-1] = 0;  // where a call would have left its return address
  top[-2] = (uintptr_t)start;
  *fiber = top - 2 - SAVED_REGISTERS;
}

#elif defined(__aarch64__)

enum { SAVED_REGISTERS = 20, FRAME_POINTER = 10, RETURN_ADDRESS = 11 };

#define EACH_PAIR(move)                                                                       \
  move " x19, x20, [sp, 0]\n" move " x21, x22, [sp, 16]\n" move " x23, x24, [sp, 32]\n" move  \
       " x25, x26, [sp, 48]\n" move " x27, x28, [sp, 64]\n" move " x29, x30, [sp, 80]\n" move \
       " d8, d9, [sp, 96]\n" move " d10, d11, [sp, 112]\n" move " d12, d13, [sp, 128]\n" move \
       " d14, d15, [sp, 144]\n"

WS_ASSEMBLY_FUNCTION(ws_fiber_switch,
    "sub sp, sp, 160\n" EACH_PAIR("stp")
    "mov x2, sp\n str x2, [x0]\n"
    "ldr x2, [x1]\n mov sp, x2\n" EACH_PAIR("ldp")
    "add sp, sp, 160\n ret\n");

WS_ON_FIBER void ws_fiber_prepare(ws_fiber_t* fiber, char* stack, size_t size,
                                  void (*start)(void)) {
  uintptr_t* saved = (uintptr_t*)(void*)(stack + size) - SAVED_REGISTERS;
  saved[FRAME_POINTER] = 0;
  saved[RETURN_ADDRESS] = (uintptr_t)start;
  *fiber = saved;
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
