// The entry points of OpenCL 1.2 that the library uses, and those of 2.0 for shared virtual memory.
// The tests compare them with cl.h.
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
  X(int, clEnqueueBarrierWithWaitList, false, (void*, unsigned, void* const*, void**)) \
  X(int, clWaitForEvents, false, (unsigned, void* const*)) \
  X(int, clGetEventInfo, false, (void*, unsigned, size_t, void*, size_t*)) \
  X(int, clGetEventProfilingInfo, false, (void*, unsigned, size_t, void*, size_t*)) \
  X(int, clReleaseEvent, false, (void*)) \
  X(void*, clCreateBuffer, false, (void*, uint64_t, size_t, void*, int*)) \
  X(int, clReleaseMemObject, false, (void*)) \
  X(int, clEnqueueReadBuffer, false, (void*, void*, unsigned, size_t, size_t, void*, unsigned, \
                                      void* const*, void**)) \
  X(int, clEnqueueWriteBuffer, false, (void*, void*, unsigned, size_t, size_t, const void*, \
                                       unsigned, void* const*, void**)) \
  X(int, clEnqueueCopyBuffer, false, (void*, void*, void*, size_t, size_t, size_t, unsigned, \
                                      void* const*, void**)) \
  X(int, clEnqueueFillBuffer, false, (void*, void*, const void*, size_t, size_t, size_t, unsigned, \
                                      void* const*, void**)) \
  X(void*, clEnqueueMapBuffer, false, (void*, void*, unsigned, uint64_t, size_t, size_t, unsigned, \
                                       void* const*, void**, int*)) \
  X(int, clEnqueueUnmapMemObject, false, (void*, void*, void*, unsigned, void* const*, void**)) \
  X(void*, clSVMAlloc, true, (void*, uint64_t, size_t, unsigned)) \
  X(void, clSVMFree, true, (void*, void*)) \
  X(int, clEnqueueSVMMap, true, (void*, unsigned, uint64_t, void*, size_t, unsigned, void* const*, \
                                 void**)) \
  X(int, clEnqueueSVMUnmap, true, (void*, void*, unsigned, void* const*, void**)) \
  WS_OPENCL_CODE_FUNCTIONS(X) \
  X(int, clSetKernelArg, false, (void*, unsigned, size_t, const void*)) \
  X(int, clEnqueueNDRangeKernel, false, (void*, void*, unsigned, const size_t*, const size_t*, \
                                         const size_t*, unsigned, void* const*, void**))

// The constants of queues, events and mapping. constants.h has the rest.
#define WS_OPENCL_QUEUE_CONSTANTS(X) \
  X(CL_QUEUE_PROFILING_ENABLE, 2) \
  X(CL_EVENT_COMMAND_EXECUTION_STATUS, 0x11d3) \
  X(CL_COMPLETE, 0) \
  X(CL_PROFILING_COMMAND_END, 0x1283) \
  X(CL_MEM_ALLOC_HOST_PTR, 16) \
  X(CL_MAP_READ, 1) \
  X(CL_MAP_WRITE, 2)
// clang-format on

#define WS_OPENCL_QUEUE_CONSTANT(name, value) WS_##name = (value),
enum { WS_OPENCL_QUEUE_CONSTANTS(WS_OPENCL_QUEUE_CONSTANT) };

// NOLINTNEXTLINE(bugprone-macro-parentheses): the arguments are parts of a declaration
#define WS_OPENCL_MEMBER(result, symbol, optional, parameters) result(*symbol) parameters;
typedef struct ws_opencl_api_t {
  WS_OPENCL_FUNCTIONS(WS_OPENCL_MEMBER)
} ws_opencl_api_t;

#endif
