// Reading 64-bit ELF files that a compiler made, in memory.
#ifndef WS_BASE_ELF_H
#define WS_BASE_ELF_H

#include "base/text.h"

// Whether it starts as an ELF file does, and holds all that its headers list. The other functions
// need that.
bool ws_elf_is_whole(const ws_text_t* file);

typedef struct ws_elf_section_t {
  const void* content;
  uint64_t address, size;
} ws_elf_section_t;

// The first section of that name, or zeros. One that takes no room in the file has no content.
ws_elf_section_t ws_elf_section(const ws_text_t* file, const char* name);

typedef struct ws_elf_symbol_t {
  const char* name;
  uint64_t value, size;
  bool is_defined;
  bool is_thread_local;  // its value counts from the start of a thread's variables
  bool is_variable;      // of the process, and writable
} ws_elf_symbol_t;

// Reads symbol number `index`, counted from 0. False if there are not that many.
bool ws_elf_symbol(const ws_text_t* file, size_t index, ws_elf_symbol_t* out_symbol);

// Whether the loader writes an address into a shared library's variable.
bool ws_elf_holds_address(const ws_text_t* file, const ws_elf_symbol_t* variable);

// Makes the linker leave a gap after each variable of an object file that has a section for each.
void ws_elf_space_variables(ws_text_t* file, uint64_t gap);

#endif
