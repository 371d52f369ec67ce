// CUDA's keywords and vector types, for the CPU.

#define WARPSMITH_CPU 1
#define __CUDACC__ 1
#define __CUDA_ARCH__ 700

#define __global__
#define __device__
#define __host__
#define __constant__
// A worker runs one block at a time. The linker puts every extern array at ws_dynamic_shared.
#define __shared__ thread_local
#define __maxnreg__(...)
#define __builtin_assume(...) ((void)0)
#define __forceinline__ inline __attribute__((always_inline))
#define __noinline__ __attribute__((noinline))
#define __launch_bounds__(...)
#define __grid_constant__
#define __align__(bytes) __attribute__((aligned(bytes)))

typedef __SIZE_TYPE__ size_t;
typedef __PTRDIFF_TYPE__ ptrdiff_t;
typedef unsigned int uint;
typedef unsigned short ushort;
#define NULL __null

extern "C" __attribute__((visibility("default"), weak)) const char ws_anchor =
    0;  // tells where it is loaded

#define WS_VECTORS(name, T)                                          \
  struct name##1 {                                                   \
    T x;                                                             \
  };                                                                 \
  struct alignas(2 * sizeof(T)) name##2 {                            \
    T x, y;                                                          \
  };                                                                 \
  struct name##3 {                                                   \
    T x, y, z;                                                       \
  };                                                                 \
  struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 {       \
    T x, y, z, w;                                                    \
  };                                                                 \
  inline name##1 make_##name##1(T x) { return {x}; }                 \
  inline name##2 make_##name##2(T x, T y) { return {x, y}; }         \
  inline name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; } \
  inline name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }

WS_VECTORS(char, signed char)
WS_VECTORS(uchar, unsigned char)
WS_VECTORS(short, short)
WS_VECTORS(ushort, unsigned short)
WS_VECTORS(int, int)
WS_VECTORS(uint, unsigned)
WS_VECTORS(long, long)
WS_VECTORS(ulong, unsigned long)
WS_VECTORS(longlong, long long)
WS_VECTORS(ulonglong, unsigned long long)
WS_VECTORS(float, float)
WS_VECTORS(double, double)

struct dim3 {
  unsigned x, y, z;
  constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
  constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
  constexpr operator uint3() const { return {x, y, z}; }
};

// What NVRTC has of the C++ library.
namespace std {
// clang-format off
template <class T> struct remove_reference { typedef T type; };
template <class T> struct remove_reference<T&> { typedef T type; };
template <class T> struct remove_reference<T&&> { typedef T type; };
template <class T> constexpr typename remove_reference<T>::type&& move(T&& value) { return (typename remove_reference<T>::type&&)value; }
template <class T> constexpr T&& forward(typename remove_reference<T>::type& value) { return (T&&)value; }
// clang-format on

template <class T>
class initializer_list {
  const T* items = nullptr;
  size_t count = 0;
  constexpr initializer_list(const T* items, size_t count) : items(items), count(count) {}

 public:
  constexpr initializer_list() = default;
  constexpr size_t size() const { return count; }
  constexpr const T* begin() const { return items; }
  constexpr const T* end() const { return items + count; }
};
}  // namespace std
