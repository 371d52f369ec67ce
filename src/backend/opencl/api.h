// The entry points of OpenCL 1.2 that the library uses. The tests compare them with cl.h.
#ifndef WS_BACKEND_OPENCL_API_H
#define WS_BACKEND_OPENCL_API_H

#include <stddef.h>
#include <stdint.h>

#include "backend/opencl/code_api.h"
#include "backend/opencl/constants.h"

// clang-format off
// Each: the result type, the symbol, whether it may be missing, and the parameters.
#define WS_OPENCL_FUNCTIONS(X) \
  X(int, clGetPlatformIDs, false, (unsigned, void**, unsigned*)) \
  X(int, clGetPlatformInfo, false, (void*, unsigned, size_t, void*, size_t*)) \
  X(int, clGetDeviceIDs, false, (void*, uint64_t, unsigned, void**, unsigned*)) \
  X(int, clGetDeviceInfo, false, (void*, unsigned, size_t, void*, size_t*)) \
  X(void*, clCreateContext, false, (const intptr_t*, unsigned, void* const*, void*, void*, int*)) \
  X(void*, clCreateCommandQueue, false, (void*, void*, uint64_t, int*)) \
  X(int, clReleaseCommandQueue, false, (void*)) \
  X(int, clFlush, false, (void*)) \
  X(int, clFinish, false, (void*)) \
  X(int, clEnqueueMarkerWithWaitList, false, (void*, unsigned, void* const*, void**)) \
  X(int, clEnqueueBarrierWithWaitList, false, (void*, unsigned, void* const*, void**)) \
  X(int, clReleaseEvent, false, (void*)) \
  X(void*, clCreateBuffer, false, (void*, uint64_t, size_t, void*, int*)) \
  X(int, clReleaseMemObject, false, (void*)) \
  X(int, clEnqueueReadBuffer, false, (void*, void*, unsigned, size_t, size_t, void*, unsigned, \
                                      void* const*, void**)) \
  X(int, clEnqueueWriteBuffer, false, (void*, void*, unsigned, size_t, size_t, const void*, \
                                       unsigned, void* const*, void**)) \
  X(int, clEnqueueCopyBuffer, false, (void*, void*, void*, size_t, size_t, size_t, unsigned, \
                                      void* const*, void**)) \
  WS_OPENCL_CODE_FUNCTIONS(X) \
  X(int, clSetKernelArg, false, (void*, unsigned, size_t, const void*)) \
  X(int, clEnqueueNDRangeKernel, false, (void*, void*, unsigned, const size_t*, const size_t*, \
                                         const size_t*, unsigned, void* const*, void**))
// clang-format on

// NOLINTNEXTLINE(bugprone-macro-parentheses): the arguments are parts of a declaration
#define WS_OPENCL_MEMBER(result, symbol, optional, parameters) result(*symbol) parameters;
typedef struct ws_opencl_api_t {
  WS_OPENCL_FUNCTIONS(WS_OPENCL_MEMBER)
} ws_opencl_api_t;

#endif
