// The C library as a loaded kernel sees it.
#ifndef WS_BASE_OS_LOADER_IMPORTS_H
#define WS_BASE_OS_LOADER_IMPORTS_H

#include <stddef.h>

typedef struct ws_import_t {
  const char* name;
  void* address;
} ws_import_t;

// Looks in a table that ends with zeros. Each of these gives NULL if there is no such function.
void* ws_import_among(const ws_import_t* table, const char* name);
void* ws_import_find(const char* name);
// Each system has this one.
void* ws_import_from_system(const char* name);

#endif
