// Turns the kernels of the source that follows into functions, which another kernel can call.
#undef __global__
#undef __launch_bounds__
#undef __maxnreg__
#undef __cluster_dims__
#undef __grid_constant__
#define __global__ __device__
#define __launch_bounds__(...)
#define __maxnreg__(...)
#define __cluster_dims__(...)
#define __grid_constant__

// The type of a function's parameter number ws_n.
template <int ws_n, class ws_function>
struct ws_parameter;
template <int ws_n, class ws_first, class... ws_rest>
struct ws_parameter<ws_n, void (*)(ws_first, ws_rest...)>
    : ws_parameter<ws_n - 1, void (*)(ws_rest...)> {};
template <class ws_first, class... ws_rest>
struct ws_parameter<0, void (*)(ws_first, ws_rest...)> {
  typedef ws_first ws_type;
};

static __device__ __forceinline__ bool ws_is_surplus(uint4 ws_tail) {
  return (threadIdx.x >= ws_tail.x && blockIdx.x == gridDim.x - 1) ||
         (threadIdx.y >= ws_tail.y && blockIdx.y == gridDim.y - 1) ||
         (threadIdx.z >= ws_tail.z && blockIdx.z == gridDim.z - 1);
}
