// A user's piece of C, with its named and typed parameters.
#ifndef WS_GRAPH_SNIPPET_H
#define WS_GRAPH_SNIPPET_H

#include "base/text.h"
#include "layout/dtype.h"

enum {
  WS_MAX_SNIPPET_PARAMETERS = 48,
  WS_MAX_SNIPPET_NAME = 64,
  WS_MAX_SNIPPET_TYPES = 16,
  WS_MAX_SNIPPET_RECORD = 4096
};

typedef struct ws_snippet_parameter_t {
  char name[WS_MAX_SNIPPET_NAME];
  const ws_dtype_t* dtype;  // NULL where `letter` stands for the type
  char letter;
} ws_snippet_parameter_t;

typedef struct ws_snippet_t {
  int count, input_count;  // the outputs follow the inputs
  ws_snippet_parameter_t parameters[WS_MAX_SNIPPET_PARAMETERS];
  ws_text_t body, preamble;
  char label[WS_MAX_SNIPPET_NAME];  // the user's name for it, if any
  bool is_verbatim;                 // the two texts are complete, and know parameter k as ws_k
  bool takes_records;               // set by a caller whose kernels can load and store them
  int type_count;  // the names that stand for dtypes: the user's, and the vectors that it uses
  ws_snippet_parameter_t types[WS_MAX_SNIPPET_TYPES];
} ws_snippet_t;

// Names a dtype for the parameter lists and the text. Call it before ws_snippet_init.
WS_MUST_CHECK ws_status_t ws_snippet_add_type(ws_snippet_t* snippet, const char* name,
                                              const ws_dtype_t* dtype);

// Fills in a zeroed snippet, which must be freed even on failure. `preamble` may be NULL.
WS_MUST_CHECK ws_status_t ws_snippet_init(ws_snippet_t* snippet, const char* inputs,
                                          const char* outputs, const char* body,
                                          const char* preamble);
// `name` may be NULL.
void ws_snippet_label(ws_snippet_t* snippet, const char* name);
void ws_snippet_free(ws_snippet_t* snippet);

// Finds each parameter's dtype from those of its arguments. An output that was not given has a
// NULL dtype.
WS_MUST_CHECK ws_status_t ws_snippet_resolve(const ws_snippet_t* snippet,
                                             const ws_operand_type_t* arguments,
                                             const ws_dtype_t** out_dtypes);

#endif
