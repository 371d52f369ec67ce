// Compiles only if the library's tables agree with the vendors' headers. Define CHECK_CUDA or
// CHECK_OPENCL.
#include <cstddef>
#include <type_traits>

// Two types agree if a call passes them alike: both pointers, or integers of one size. What they
// point to must have one size too, where both say.
template <class T, class = void>
constexpr unsigned long size_or_zero = 0;
template <class T>
constexpr unsigned long size_or_zero<T, std::enable_if_t<std::is_scalar_v<T>>> = sizeof(T);

template <class A, class B>
constexpr bool agree() {
  constexpr auto a = size_or_zero<std::remove_pointer_t<A>>,
                 b = size_or_zero<std::remove_pointer_t<B>>;
  return std::is_pointer_v<A> == std::is_pointer_v<B> && sizeof(A) == sizeof(B) &&
         (!a || !b || a == b);
}

template <class R, class... A, class S, class... B>
constexpr bool agree(R (*)(A...), S (*)(B...)) {
  return agree<R, S>() && (agree<A, B>() && ...);
}

#define FUNCTION(result, symbol, optional, parameters) \
  static_assert(agree(decltype(&symbol){}, std::add_pointer_t<result parameters>{}), #symbol);
#define CONSTANT(name, value) static_assert((name) == (value), #name);
// Two structs have one size, and a member at one place.
#define MEMBER(ours, our_member, theirs, their_member)                            \
  static_assert(sizeof(ours) == sizeof(theirs) &&                                 \
                    offsetof(ours, our_member) == offsetof(theirs, their_member), \
                #theirs);

#ifdef CHECK_CUDA
#include <cuda.h>
#include <nvrtc.h>

#include "backend/cuda/api.h"
WS_CUDA_FUNCTIONS(FUNCTION)
WS_NVRTC_FUNCTIONS(FUNCTION)
WS_CUDA_CONSTANTS(CONSTANT)
MEMBER(ws_cuda_array_shape_t, channels, CUDA_ARRAY3D_DESCRIPTOR, NumChannels)
MEMBER(ws_cuda_resource_t, as.linear.size, CUDA_RESOURCE_DESC, res.linear.sizeInBytes)
MEMBER(ws_cuda_sampling_t, flags, CUDA_TEXTURE_DESC, flags)
MEMBER(ws_cuda_copy_node_t, from.array, CUDA_MEMCPY3D, srcArray)
MEMBER(ws_cuda_copy_node_t, to.pitch, CUDA_MEMCPY3D, dstPitch)
static_assert(sizeof(ws_cuda_kernel_node_t) == sizeof(CUDA_KERNEL_NODE_PARAMS_v1));
static_assert(sizeof(ws_cuda_memset_node_t) == sizeof(CUDA_MEMSET_NODE_PARAMS_v1));
MEMBER(ws_cuda_copy_node_t, to.address, CUDA_MEMCPY3D, dstDevice)
#if CUDA_VERSION >= 13000  // older headers lack the newest attributes
#define ATTRIBUTE(name, value) CONSTANT(CU_DEVICE_ATTRIBUTE_##name, value)
WS_CUDA_ATTRIBUTES(ATTRIBUTE)
#endif
#endif

#ifdef CHECK_OPENCL
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <CL/cl_icd.h>

#include "backend/opencl/icd.h"
WS_OPENCL_FUNCTIONS(FUNCTION)
#define SLOT(symbol, slot) \
  static_assert(offsetof(cl_icd_dispatch, symbol) == (slot) * sizeof(void*));
WS_OPENCL_SLOTS(SLOT)
WS_OPENCL_CONSTANTS(CONSTANT)
WS_OPENCL_QUEUE_CONSTANTS(CONSTANT)
WS_OPENCL_ERRORS(CONSTANT)
MEMBER(ws_opencl_image_format_t, type, cl_image_format, image_channel_data_type)
MEMBER(ws_opencl_image_shape_t, buffer, cl_image_desc, buffer)
#define ATTRIBUTE(name, value) CONSTANT(CL_DEVICE_##name, value)
WS_OPENCL_NUMBER_ATTRIBUTES(ATTRIBUTE)
WS_OPENCL_TEXT_ATTRIBUTES(ATTRIBUTE)
#endif
