// Windows' own fibers each need a stack of the system's, and a thread that has been converted.
#include "base/os/windows/frame.h"

#define EACH_VECTOR(MOVE) \
  MOVE(6, 0)              \
  MOVE(7, 16)             \
  MOVE(8, 32)             \
  MOVE(9, 48) MOVE(10, 64) MOVE(11, 80) MOVE(12, 96) MOVE(13, 112) MOVE(14, 128) MOVE(15, 144)
#define SAVE_VECTOR(number, offset) "movups %xmm" #number ", " #offset "(%rsp)\n"
#define LOAD_VECTOR(number, offset) "movups " #offset "(%rsp), %xmm" #number "\n"

// clang-format off
#define SAVE_FRAME \
  "push %rbp; push %rbx; push %rdi; push %rsi; push %r12; push %r13; push %r14; push %r15\n" \
  "pushq %gs:0x1478; pushq %gs:16; pushq %gs:8\n" \
  "sub $160, %rsp\n" EACH_VECTOR(SAVE_VECTOR) \
  "mov %rsp, (%rcx)\n"

__asm__(
    ".text\n.globl ws_fiber_call, ws_fiber_switch, ws_fiber_resume\n"
    ".p2align 4\nws_fiber_call:\n" SAVE_FRAME
    "sub $32, %rsp\n"
    "mov %rdx, %rax; mov 8(%rax), %rcx; mov 16(%rax), %rdx; mov 24(%rax), %r8\n"
    "call *(%rax)\n"
    "add $32, %rsp\n"
    "mov %gs:16, %rax; mov %rax, 168(%rsp)\n"  // the stack may have grown
    "jmp ws_fiber_resume\n"
    ".p2align 4\nws_fiber_switch:\n" SAVE_FRAME
    "mov (%rdx), %rsp\n"
    "ws_fiber_resume:\n" EACH_VECTOR(LOAD_VECTOR)
    "add $160, %rsp\n"
    "popq %gs:8; popq %gs:16; popq %gs:0x1478\n"
    "pop %r15; pop %r14; pop %r13; pop %r12; pop %rsi; pop %rdi; pop %rbx; pop %rbp\n"
    "ret\n");
// clang-format on

void ws_fiber_prepare(ws_fiber_t* fiber, char* stack, size_t size, void (*start)(void)) {
  // A call leaves a return address, and above that, room for four arguments.
  uint64_t* entry = (uint64_t*)(void*)(stack + size) - 5;
  *entry = 0;
  ws_frame_t* frame = (ws_frame_t*)entry - 1;
  frame->bounds = (ws_stack_bounds_t){stack + size, stack, stack};
  frame->resume = start;
  *fiber = frame;
}
