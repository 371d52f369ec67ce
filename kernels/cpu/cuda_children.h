// CUDA's device runtime, for the CPU: kernels that launch kernels. Every stream but that of tail
// launches is the same one.

enum cudaError_t {
  cudaSuccess = 0,
  cudaErrorInvalidValue = 1,
  cudaErrorMemoryAllocation = 2,
  cudaErrorInvalidConfiguration = 9,
};
typedef struct CUstream_st* cudaStream_t;
typedef struct CUevent_st* cudaEvent_t;
#define cudaStreamDefault 0
#define cudaStreamNonBlocking 1
#define cudaEventDisableTiming 2
#define cudaStreamPerThread ((cudaStream_t)2)
#define cudaStreamTailLaunch ((cudaStream_t)3)
#define cudaStreamFireAndForget ((cudaStream_t)4)

// The latest error, and the thread that had it.
WS_STATE struct ws_error_t {
  cudaError_t ws_code;
  const ws_cpu_run_t* ws_run;
  __INT64_TYPE__ ws_block;
  unsigned ws_thread;
} ws_error;

WS_QUIET cudaError_t ws_note(int code) {
  if (code)
    ws_error = {cudaError_t(code), ws_current, ws_current->ws_block_number, ws_thread_number()};
  return cudaError_t(code);
}
WS_QUIET cudaError_t cudaPeekAtLastError() {
  const bool is_own = ws_error.ws_run == ws_current && ws_error.ws_thread == ws_thread_number() &&
                      ws_error.ws_block == ws_current->ws_block_number;
  return is_own ? ws_error.ws_code : cudaSuccess;
}
WS_QUIET cudaError_t cudaGetLastError() {
  const cudaError_t code = cudaPeekAtLastError();
  if (code) ws_error = {};
  return code;
}
inline const char* cudaGetErrorString(cudaError_t code) {
  return code == cudaSuccess                     ? "no error"
         : code == cudaErrorMemoryAllocation     ? "out of memory"
         : code == cudaErrorInvalidConfiguration ? "invalid configuration argument"
                                                 : "invalid argument";
}

inline cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned) {
  *stream = nullptr;
  return cudaSuccess;
}
inline cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned) {
  *event = nullptr;
  return cudaSuccess;
}
inline cudaError_t cudaStreamDestroy(cudaStream_t) { return cudaSuccess; }
inline cudaError_t cudaEventDestroy(cudaEvent_t) { return cudaSuccess; }
inline cudaError_t cudaEventRecord(cudaEvent_t, cudaStream_t = nullptr) { return cudaSuccess; }
inline cudaError_t cudaStreamWaitEvent(cudaStream_t, cudaEvent_t, unsigned = 0) {
  return cudaSuccess;
}

template <class T>
WS_QUIET cudaError_t cudaMalloc(T** pointer, size_t size) {
  *pointer = (T*)malloc(size);
  return ws_note(*pointer || !size ? cudaSuccess : cudaErrorMemoryAllocation);
}
inline cudaError_t cudaFree(void* pointer) {
  free(pointer);
  return cudaSuccess;
}

// cuda_launch.h defines it.
template <class ws_call_t>
static ws_cpu_entry_t ws_child_entry();

// "k<<<grid, block>>>(x)" has become "ws_child("k", WS_CALLER_OF(k), grid, block)(x)".
#define WS_CALLER_OF(...) [=](auto... ws_values) { __VA_ARGS__(ws_values...); }

// NULL has the type of a long, and would no longer pass for a pointer.
#undef NULL
#define NULL nullptr

template <class ws_caller_t>
WS_QUIET auto ws_child(const char* name, ws_caller_t caller, dim3 grid, dim3 block,
                       size_t shared = 0, cudaStream_t stream = nullptr) {
  return [=](auto... values) {
    const auto call = [=] { caller(values...); };
    const ws_cpu_child_t child = {ws_child_entry<decltype(call)>(),
                                  &call,
                                  sizeof call,
                                  name,
                                  {grid.x, grid.y, grid.z},
                                  {block.x, block.y, block.z},
                                  shared,
                                  stream == cudaStreamTailLaunch};
    ws_note(ws_current->ws_spawn(ws_current, &child));
  };
}
