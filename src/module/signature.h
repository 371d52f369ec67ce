// A kernel's parameters, read from an image's table.
#ifndef WS_MODULE_SIGNATURE_H
#define WS_MODULE_SIGNATURE_H

#include "base/string_list.h"
#include "layout/dtype.h"

// A launch adds an argument or two of its own.
enum { WS_MAX_PARAMETERS = 255 };

WS_MUST_CHECK static inline ws_status_t ws_signature_check_count(const char* kernel, size_t count) {
  if (count <= WS_MAX_PARAMETERS) return WS_OK;
  return WS_FAIL(WS_ERROR_VALUE, "the kernel %s has %zu parameters; the limit is %d", kernel, count,
                 WS_MAX_PARAMETERS);
}

// The first members describe the type that is left once pointers are taken off.
typedef struct ws_parameter_t {
  char letter;              // see kernels/cuda/signature.h
  const ws_dtype_t* dtype;  // of a number, or of a vector's lanes; otherwise NULL
  int lanes;
  int64_t size;   // 0 if unknown
  int alignment;  // 0 if that of its dtype, or unknown
  bool is_const;
  int pointers;
  bool is_local;
  size_t value;      // which of a launch's values fills it
  const char* type;  // as declared, such as "const real *"
  const char* name;  // empty if unknown
} ws_parameter_t;

typedef struct ws_signature_t {
  const char* name;
  const char* key;  // what finds it in a table: the name, and its parameters if it is overloaded
  const char* symbol;
  size_t count, value_count;
  ws_parameter_t* parameters;
  ws_text_t text;                 // for people
  ws_strings_t fields, declared;  // hold the strings above
} ws_signature_t;

// The table's line for a kernel, or NULL.
const char* ws_signature_find(const char* table, const char* kernel);
// Adds the names of the table's kernels that `names` lacks.
void ws_signature_list(const char* table, ws_strings_t* names);
// Adds the symbol of each line that starts with `name`.
void ws_signature_list_symbols(const char* table, const char* name, ws_strings_t* symbols);

// Fills in a zeroed signature, which must be freed even on failure. Where the line has no names,
// takes them from `cuda_source`.
WS_MUST_CHECK ws_status_t ws_signature_parse(const char* line, const char* cuda_source,
                                             ws_signature_t* signature);
void ws_signature_free(ws_signature_t* signature);

// Whether one launch's arguments suit both.
bool ws_signatures_agree(const ws_signature_t* a, const ws_signature_t* b);

// Appends the parameter as it was declared.
void ws_parameter_write(const ws_parameter_t* parameter, ws_text_t* text);

#endif
