// OpenCL drivers that the system's loader does not know, such as the PoCL that pip installs.
#ifndef WS_BACKEND_OPENCL_ICD_H
#define WS_BACKEND_OPENCL_ICD_H

#include "backend/opencl/api.h"

typedef struct ws_text_t ws_text_t;

// Each function's place in the table that all of a driver's objects start with, by cl_khr_icd.
// The tests compare them with cl_icd.h.
// clang-format off
#define WS_OPENCL_SLOTS(X) \
  X(clGetPlatformIDs, 0) X(clGetPlatformInfo, 1) X(clGetDeviceIDs, 2) X(clGetDeviceInfo, 3) \
  X(clCreateContext, 4) X(clGetContextInfo, 8) X(clCreateCommandQueue, 9) \
  X(clReleaseCommandQueue, 11) X(clCreateBuffer, 14) X(clRetainMemObject, 17) \
  X(clReleaseMemObject, 18) X(clGetSupportedImageFormats, 19) X(clGetMemObjectInfo, 20) \
  X(clGetImageInfo, 21) X(clCreateSampler, 22) X(clReleaseSampler, 24) \
  X(clCreateProgramWithSource, 26) X(clCreateProgramWithBinary, 27) X(clReleaseProgram, 29) \
  X(clBuildProgram, 30) X(clGetProgramInfo, 32) X(clGetProgramBuildInfo, 33) \
  X(clCreateKernel, 34) X(clReleaseKernel, 37) X(clSetKernelArg, 38) X(clGetKernelInfo, 39) \
  X(clGetKernelWorkGroupInfo, 40) X(clWaitForEvents, 41) X(clGetEventInfo, 42) \
  X(clRetainEvent, 43) X(clReleaseEvent, 44) X(clGetEventProfilingInfo, 45) X(clFlush, 46) \
  X(clFinish, 47) X(clEnqueueReadBuffer, 48) X(clEnqueueWriteBuffer, 49) \
  X(clEnqueueCopyBuffer, 50) X(clEnqueueReadImage, 51) X(clEnqueueWriteImage, 52) \
  X(clEnqueueCopyImageToBuffer, 54) X(clEnqueueCopyBufferToImage, 55) X(clEnqueueMapBuffer, 56) \
  X(clEnqueueUnmapMemObject, 58) X(clEnqueueNDRangeKernel, 59) X(clCreateSubBuffer, 82) \
  X(clCreateSubDevices, 93) X(clCreateImage, 96) X(clCompileProgram, 98) X(clLinkProgram, 99) \
  X(clGetKernelArgInfo, 101) X(clEnqueueFillBuffer, 102) X(clEnqueueBarrierWithWaitList, 106)
// clang-format on

// Loads the drivers that .icd files name in the folders of ws_add_library_path, and gives up to
// `room` of their platforms.
int ws_icd_list_platforms(int room, void** out_platforms, ws_text_t* log);
// Fills in the table with one driver's own functions, for want of a loader.
void ws_icd_bind(void* platform, ws_opencl_api_t* api);

#endif
