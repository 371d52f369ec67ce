// Building OpenCL programs, and finding their kernels.
#ifndef WS_BACKEND_OPENCL_PROGRAM_H
#define WS_BACKEND_OPENCL_PROGRAM_H

#include "backend/opencl/driver.h"

typedef struct ws_opencl_job_t {
  const ws_opencl_target_t* target;
  const ws_source_t* source;
  bool tells_parameters;    // the program can be asked about its kernels' parameters
  const char* prefix;       // if not NULL, comes before each unit's text
  const ws_source_t* unit;  // if not NULL, has `suffix` after its text
  const char* suffix;
  ws_text_t* log;  // if not NULL, gets the warnings
} ws_opencl_job_t;

// Builds a source, or compiles and links its units. Errors are as a back end's compile gives them.
ws_status_t ws_opencl_build(const ws_opencl_job_t* job, void** out_program);

#endif
