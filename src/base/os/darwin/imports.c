#include "base/os/loader/imports.h"

#include <dlfcn.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#ifdef __aarch64__

// Kernels pass variable arguments as Arm's standard says, in registers. Apple's printf wants them
// all in a row of 8-byte words, in an order that only the format tells.
enum { MAX_ARGUMENTS = 256, REGISTERS = 8 };

typedef struct standard_list_t {
  const char *stack, *integers_end, *vectors_end;
  int integers_offset, vectors_offset;
} standard_list_t;

static uint64_t next_argument(standard_list_t* list, bool is_real) {
  int* offset = is_real ? &list->vectors_offset : &list->integers_offset;
  uint64_t word;
  if (*offset < 0) {
    memcpy(&word, (is_real ? list->vectors_end : list->integers_end) + *offset, sizeof word);
    *offset += is_real ? 16 : 8;
  } else {
    memcpy(&word, list->stack, sizeof word);
    list->stack += sizeof word;
  }
  return word;
}

static int print_list(const char* format, standard_list_t list) {
  uint64_t words[MAX_ARGUMENTS];
  size_t count = 0;
  for (const char* at = format; (at = strchr(at, '%')); at += *at != 0) {
    do {
      at += 1 + strspn(at + 1, "0123456789.+-# 'hlzjt");
      if (count == MAX_ARGUMENTS) return -1;
      if (*at && *at != '%') words[count++] = next_argument(&list, strchr("aAeEfFgG", *at));
    } while (*at == '*');
  }
  return vprintf(format, (va_list)words);
}

// The named parameters take every register, and the others are what the caller left on the stack.
static int print(const char* format, uint64_t x1, uint64_t x2, uint64_t x3, uint64_t x4,
                 uint64_t x5, uint64_t x6, uint64_t x7, double d0, double d1, double d2, double d3,
                 double d4, double d5, double d6, double d7, ...) {
  const uint64_t integers[REGISTERS - 1] = {x1, x2, x3, x4, x5, x6, x7};
  const double vectors[REGISTERS][2] = {{d0}, {d1}, {d2}, {d3}, {d4}, {d5}, {d6}, {d7}};
  va_list rest;
  va_start(rest, d7);
  const int length =
      print_list(format, (standard_list_t){rest, (const char*)integers + sizeof integers,
                                           (const char*)vectors + sizeof vectors,
                                           -(int)sizeof integers, -(int)sizeof vectors});
  va_end(rest);
  return length;
}

static const ws_import_t adapted[] = {{"printf", print}, {"vprintf", print_list}, {0}};
#else
static const ws_import_t adapted[] = {{0}};
#endif

void* ws_import_from_system(const char* name) {
  void* address = ws_import_among(adapted, name);
  return address ? address : dlsym(RTLD_DEFAULT, name);
}
