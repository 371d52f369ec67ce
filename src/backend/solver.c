#include "backend/solver.h"

const ws_solver_t* ws_solver_of(const ws_backend_t* backend) {
  return backend == &ws_cpu_backend    ? &ws_lapack
         : backend == &ws_cuda_backend ? &ws_cusolver
                                       : NULL;
}
