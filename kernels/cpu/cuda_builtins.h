// CUDA's built-in variables and functions, for the CPU.

static __thread uint3 threadIdx, blockIdx;
static __thread dim3 blockDim, gridDim;
constexpr int warpSize = 32;

// A block's threads run one after another, so none can wait for the others.
#define WS_NEEDS_BLOCK \
  _Pragma("GCC error \"shared memory and barriers do not run on the cpu device\"")
#define __shared__ WS_NEEDS_BLOCK
#define __syncthreads() WS_NEEDS_BLOCK

template <class T, class U>
auto min(T x, U y) -> decltype(x + y + 0) {
  const decltype(x + y) a = x, b = y;
  return b < a || a != a ? b : a;
}
template <class T, class U>
auto max(T x, U y) -> decltype(x + y + 0) {
  const decltype(x + y) a = x, b = y;
  return b > a || a != a ? b : a;
}
template <class T>
auto abs(T x) -> decltype(+x) {
  return x < 0 ? -x : x;
}
inline float abs(float x) { return fabsf(x); }
inline double abs(double x) { return fabs(x); }

template <class T>
T __ldg(const T* address) {
  return *address;
}
inline float __expf(float x) { return expf(x); }
inline float __logf(float x) { return logf(x); }
inline float __sinf(float x) { return sinf(x); }
inline float __cosf(float x) { return cosf(x); }
inline float __powf(float x, float y) { return powf(x, y); }
inline float __fdividef(float x, float y) { return x / y; }
inline float __saturatef(float x) { return min(max(x, 0.0f), 1.0f); }
inline int __popc(unsigned x) { return __builtin_popcount(x); }
inline int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
inline int __clz(int x) { return x ? __builtin_clz(x) : 32; }
inline int __ffs(int x) { return __builtin_ffs(x); }
inline int __float_as_int(float x) { return ws_bit_cast<int>(x); }
inline unsigned __float_as_uint(float x) { return ws_bit_cast<unsigned>(x); }
inline float __int_as_float(int x) { return ws_bit_cast<float>(x); }
inline float __uint_as_float(unsigned x) { return ws_bit_cast<float>(x); }
inline void __threadfence() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }

// Blocks run on several threads, so atomics must really be atomic.
template <class T, class F>
T ws_atomic_update(T* address, F update) {
  T old, updated;
  __atomic_load(address, &old, __ATOMIC_RELAXED);
  do updated = update(old);
  while (!__atomic_compare_exchange(address, &old, &updated, true, __ATOMIC_RELAXED,
                                    __ATOMIC_RELAXED));
  return old;
}

template <class T>
struct ws_same {
  typedef T type;
};
#define WS_ATOMIC(name, expression)                                           \
  template <class T>                                                          \
  T name(T* address, typename ws_same<T>::type value) {                       \
    return ws_atomic_update(address, [=](T old) { return (T)(expression); }); \
  }
WS_ATOMIC(atomicAdd, old + value)
WS_ATOMIC(atomicSub, old - value)
WS_ATOMIC(atomicExch, value)
WS_ATOMIC(atomicMin, min(old, value))
WS_ATOMIC(atomicMax, max(old, value))
WS_ATOMIC(atomicAnd, old& value)
WS_ATOMIC(atomicOr, old | value)
WS_ATOMIC(atomicXor, old ^ value)
WS_ATOMIC(atomicInc, old >= value ? 0 : old + 1)
WS_ATOMIC(atomicDec, old == 0 || old > value ? value : old - 1)
template <class T>
T atomicCAS(T* address, typename ws_same<T>::type expected, typename ws_same<T>::type value) {
  return ws_atomic_update(address, [=](T old) { return old == expected ? value : old; });
}
