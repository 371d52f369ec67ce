// Factorisations of batches of matrices, as our kernels and vendors' libraries both do them.
#ifndef WS_BACKEND_SOLVER_H
#define WS_BACKEND_SOLVER_H

#include "backend/backend.h"
#include "backend/vendor.h"

// Each works on a, of m rows and n columns, and stores its results as the LAPACK routine does.
typedef enum ws_routine_t {
  WS_ROUTINE_LU,          // getrf, for m >= n. The vector gets int32 pivots, which count from one
  WS_ROUTINE_SUBSTITUTE,  // solves for a's columns, with the source's triangles and the pivots
  WS_ROUTINE_CHOLESKY,    // potrf, of the lower triangle
  WS_ROUTINE_QR,          // geqrf. The vector gets tau
  WS_ROUTINE_EXPAND,      // ungqr, of k reflectors
  WS_ROUTINE_EIGH,        // heevd, of the lower triangle. The vector gets the values
  WS_ROUTINE_SVD,         // of the square source, which a library destroys: a is U, and b is V*
  // Only libraries have this one.
  WS_ROUTINE_EIG,  // geev, which destroys a. The vector gets complex values, and b vectors
  // Only our kernels have these.
  WS_ROUTINE_SOLVE,        // a = b divided by the source, which is small. See ws_routine_solves
  WS_ROUTINE_DETERMINANT,  // of a small source, or of one with its pivots. See WS_LOGARITHM
  WS_ROUTINE_SCREEN,       // fails if a is not finite, and makes it so
  WS_ROUTINE_REPORT,       // fails if the vector's int32 is not zero
  WS_ROUTINE_UNPACK,       // a gets the complex vectors that geev packs into a real source
} ws_routine_t;

// Options of the routines, which kernels know by the same names.
#define WS_ROUTINE_OPTIONS(X)                                                   \
  X(WS_PIVOTED, 1)     /* substitution first exchanges rows, */                 \
  X(WS_LOWER, 2)       /* then uses the lower triangle, */                      \
  X(WS_UPPER, 4)       /* then the upper one */                                 \
  X(WS_UNIT_LOWER, 8)  /* that triangle has ones on its diagonal */             \
  X(WS_UNIT_UPPER, 16) /* likewise */                                           \
  X(WS_CHECKED, 32)    /* it fails on a zero in the diagonal */                 \
  X(WS_VECTORS, 64)    /* eigenvectors or singular vectors are wanted */        \
  X(WS_POSITIVE, 128)  /* Q is that of the R whose diagonal is not negative */  \
  X(WS_LOGARITHM, 256) /* a gets the determinant's sign, and b its logarithm */ \
  X(WS_INVERTS, 512)   /* b is the identity, and is not given */
#define WS_ROUTINE_OPTION(name, value) name = (value),
enum { WS_ROUTINE_OPTIONS(WS_ROUTINE_OPTION) };
// The only substitution that libraries do: getrs.
enum { WS_WITH_LU = WS_PIVOTED | WS_LOWER | WS_UNIT_LOWER | WS_UPPER };

enum { WS_SLOT_SOURCE, WS_SLOT_A, WS_SLOT_B, WS_SLOT_VECTOR, WS_SLOT_COUNT };

// The offset and the step to the next matrix count bytes, and the strides count elements. For a
// library, matrices are column-major and dense.
typedef struct ws_slot_t {
  int64_t offset, step, row, column;
} ws_slot_t;

typedef struct ws_solver_job_t {
  const ws_dtype_t* dtype;
  ws_routine_t routine;
  int m, n, k, options;
  int64_t count;
  ws_slot_t slots[WS_SLOT_COUNT];
  int64_t room, host_room;  // bytes of workspace
} ws_solver_job_t;

// What a library's values point to, after the slots' ws_memory_t. Each matrix has an int32 of
// status, which is not zero if it failed.
enum { WS_SOLVER_STATUS = WS_SLOT_COUNT, WS_SOLVER_ROOM, WS_SOLVER_JOB };

typedef struct ws_solver_t {
  ws_vendor_t vendor;
  // Whether the library that loaded has WS_ROUTINE_EIG. NULL if all do.
  bool (*has_eig)(void);
  // Sets the job's room. NULL if it needs none from us.
  ws_status_t (*measure)(ws_target_t* target, ws_solver_job_t* job);
  ws_status_t (*run)(ws_target_t* target, void* queue, void* const* values);
} ws_solver_t;

extern const ws_solver_t ws_lapack, ws_cusolver;

// NULL if the back end has none.
const ws_solver_t* ws_solver_of(const ws_backend_t* backend);

// Where matrix `number` of a slot is, in memory that has addresses.
static inline void* ws_solver_matrix(void* const* values, int slot, int64_t number) {
  const ws_slot_t* place = &((const ws_solver_job_t*)values[WS_SOLVER_JOB])->slots[slot];
  return (char*)((ws_memory_t*)values[slot])->handle + place->offset + number * place->step;
}

// 0 to 3, in the order of LAPACK's letters s, d, c and z.
static inline int ws_solver_letter(const ws_dtype_t* dtype) {
  return dtype == WS_FLOAT32 ? 0 : dtype == WS_FLOAT64 ? 1 : dtype == WS_COMPLEX64 ? 2 : 3;
}

#endif
