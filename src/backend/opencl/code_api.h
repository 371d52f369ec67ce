// The part of api.h's table that concerns programs and their kernels.
#ifndef WS_BACKEND_OPENCL_CODE_API_H
#define WS_BACKEND_OPENCL_CODE_API_H

#include <stddef.h>

// cl_image_format
typedef struct ws_opencl_image_format_t {
  unsigned order, type;
} ws_opencl_image_format_t;

// cl_image_desc
typedef struct ws_opencl_image_shape_t {
  unsigned kind;
  size_t size[3], layers, row_pitch, slice_pitch;
  unsigned levels, samples;
  void* buffer;
} ws_opencl_image_shape_t;

// clang-format off
#define WS_OPENCL_CODE_FUNCTIONS(X) \
  X(void*, clCreateProgramWithSource, false, (void*, unsigned, const char**, const size_t*, int*)) \
  X(void*, clCreateProgramWithBinary, false, (void*, unsigned, void* const*, const size_t*, \
                                              const char**, int*, int*)) \
  X(int, clBuildProgram, false, (void*, unsigned, void* const*, const char*, void*, void*)) \
  X(int, clCompileProgram, false, (void*, unsigned, void* const*, const char*, unsigned, \
                                   void* const*, const char**, void*, void*)) \
  X(void*, clLinkProgram, false, (void*, unsigned, void* const*, const char*, unsigned, \
                                  void* const*, void*, void*, int*)) \
  X(int, clGetProgramInfo, false, (void*, unsigned, size_t, void*, size_t*)) \
  X(int, clGetProgramBuildInfo, false, (void*, void*, unsigned, size_t, void*, size_t*)) \
  X(int, clReleaseProgram, false, (void*)) \
  X(void*, clCreateKernel, false, (void*, const char*, int*)) \
  X(int, clGetKernelInfo, false, (void*, unsigned, size_t, void*, size_t*)) \
  X(int, clGetKernelArgInfo, false, (void*, unsigned, unsigned, size_t, void*, size_t*)) \
  X(int, clGetKernelWorkGroupInfo, false, (void*, void*, unsigned, size_t, void*, size_t*)) \
  X(void*, clCreateImage, false, (void*, uint64_t, const ws_opencl_image_format_t*, \
                                  const ws_opencl_image_shape_t*, void*, int*)) \
  X(void*, clCreateSampler, false, (void*, unsigned, unsigned, unsigned, int*)) \
  X(int, clReleaseSampler, false, (void*)) \
  X(int, clEnqueueCopyBufferToImage, false, (void*, void*, void*, size_t, const size_t*, \
                                             const size_t*, unsigned, void* const*, void**)) \
  X(int, clEnqueueCopyImageToBuffer, false, (void*, void*, void*, const size_t*, const size_t*, \
                                             size_t, unsigned, void* const*, void**)) \
  X(int, clEnqueueWriteImage, false, (void*, void*, unsigned, const size_t*, const size_t*, size_t, \
                                      size_t, const void*, unsigned, void* const*, void**)) \
  X(int, clEnqueueReadImage, false, (void*, void*, unsigned, const size_t*, const size_t*, size_t, \
                                     size_t, void*, unsigned, void* const*, void**)) \
  X(int, clGetSupportedImageFormats, false, (void*, uint64_t, unsigned, unsigned, \
                                             ws_opencl_image_format_t*, unsigned*)) \
  X(int, clGetImageInfo, false, (void*, unsigned, size_t, void*, size_t*)) \
  X(int, clGetContextInfo, false, (void*, unsigned, size_t, void*, size_t*)) \
  X(int, clGetMemObjectInfo, false, (void*, unsigned, size_t, void*, size_t*)) \
  X(void*, clCreateSubBuffer, false, (void*, uint64_t, unsigned, const void*, int*)) \
  X(int, clRetainMemObject, false, (void*)) \
  X(int, clRetainEvent, false, (void*)) \
  X(int, clCreateSubDevices, false, (void*, const intptr_t*, unsigned, void**, unsigned*)) \
  X(int, clReleaseKernel, false, (void*))
// clang-format on

#endif
