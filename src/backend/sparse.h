// The product of two matrices of compressed rows, by a vendor's library.
#ifndef WS_BACKEND_SPARSE_H
#define WS_BACKEND_SPARSE_H

#include "backend/backend.h"
#include "backend/vendor.h"

// The library finds how much memory it needs as it goes, so a product takes four calls.
typedef enum ws_sparse_stage_t {
  WS_SPARSE_BEGIN,     // needs the factors and the product's indptr, and sizes the first workspace
  WS_SPARSE_ESTIMATE,  // also needs that workspace, and sizes the second
  WS_SPARSE_COMPUTE,   // also needs that one, and sets the product's entries
  WS_SPARSE_STORE,     // also needs the product's indices and data
} ws_sparse_stage_t;

// What a call's values point to, each a ws_memory_t. The left factor, the right one and the product
// have three each: indptr, indices and data. Indices are int32, and ascend in each row.
enum {
  WS_SPARSE_PARTS = 9,
  WS_SPARSE_ROOMS = WS_SPARSE_PARTS,
  WS_SPARSE_JOB = WS_SPARSE_ROOMS + 2
};

// Starts with zeros in all that the library sets.
typedef struct ws_sparse_job_t {
  const ws_dtype_t* dtype;
  int64_t rows, depth, columns, entries[3];
  int64_t offsets[WS_SPARSE_PARTS];  // in bytes, and multiples of 16
  ws_sparse_stage_t stage;
  bool is_declined;  // the library cannot do this product, and takes no further stage
  size_t rooms[2];   // the workspaces' bytes
  void *matrices[3], *plan;
} ws_sparse_job_t;

typedef struct ws_sparse_library_t {
  ws_vendor_t vendor;
  ws_status_t (*run)(ws_target_t* target, void* queue, void* const* values);
  // Releases what the stages made, once their work is done.
  void (*finish)(ws_sparse_job_t* job);
} ws_sparse_library_t;

// NULL if the back end has none.
const ws_sparse_library_t* ws_sparse_library_of(const ws_backend_t* backend);

#endif
