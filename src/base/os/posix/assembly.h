// Defines a function of the library in assembly language.
#ifndef WS_BASE_OS_POSIX_ASSEMBLY_H
#define WS_BASE_OS_POSIX_ASSEMBLY_H

#ifdef __APPLE__
#define WS_ASSEMBLY_FUNCTION(name, body) \
  __asm__(".text\n.globl _" #name "\n.private_extern _" #name "\n.p2align 4\n_" #name ":\n" body)
#else
#define WS_ASSEMBLY_FUNCTION(name, body)                                          \
  __asm__(".pushsection .text\n.globl " #name "\n.hidden " #name "\n.type " #name \
          ", %function\n"                                                         \
          ".p2align 4\n" #name ":\n" body ".size " #name ", . - " #name "\n.popsection\n")
#endif

#endif
