// Has the compiler say what a kernel's parameters are, with macros and typedefs resolved.
//
// A parameter's code describes what is left of its type once pointers are taken off:
//   bits 0-7    a letter: NumPy's b, i, u, f or c; h for plain char, v for void, s for any other
//               type; and in OpenCL, m for an image and p for a sampler
//   bits 8-15   lanes, for a vector type; otherwise 1
//   bits 16-23  how many pointers were taken off
//   bits 24-31  flags
//   bits 32-63  its size in bytes, or 0 if that is unknown
#ifndef WS_KERNELS_CUDA_SIGNATURE_H
#define WS_KERNELS_CUDA_SIGNATURE_H

#define WS_CODE_LANE (1ull << 8)
#define WS_CODE_POINTER (1ull << 16)
#define WS_CODE_CONST (1ull << 24)
#define WS_CODE_LOCAL (1ull << 25)
#define WS_CODE(letter, lanes, size) \
  ((letter) | (lanes)*WS_CODE_LANE | (unsigned long long)(size) << 32)

#ifdef __cplusplus

typedef unsigned long long ws_code_t;
template <ws_code_t... ws_items>
struct ws_codes {};
template <ws_code_t ws_number>
struct ws_coded {
  static constexpr ws_code_t ws_code = ws_number;
};
struct ws_no_kernel {};

template <class ws_t, class = void>
struct ws_any_type : ws_coded<WS_CODE('s', 1, 0)> {};
template <class ws_t, bool = __is_enum(ws_t)>
struct ws_whole_type : ws_coded<WS_CODE('s', 1, sizeof(ws_t))> {};
template <class ws_t>
struct ws_whole_type<ws_t, true> : ws_coded<WS_CODE('i', 1, sizeof(ws_t))> {};
template <class ws_t>
struct ws_any_type<ws_t, decltype(void(sizeof(ws_t)))> : ws_whole_type<ws_t> {};

template <class ws_t>
struct ws_type : ws_any_type<ws_t> {};
template <class ws_t>
struct ws_type<ws_t*> : ws_coded<ws_type<ws_t>::ws_code + WS_CODE_POINTER> {};
template <class ws_t>
struct ws_type<ws_t* __restrict__> : ws_type<ws_t*> {};
template <class ws_t>
struct ws_type<const ws_t> : ws_coded<ws_type<ws_t>::ws_code | WS_CODE_CONST> {};
template <class ws_t>
struct ws_type<volatile ws_t> : ws_type<ws_t> {};
template <class ws_t>
struct ws_type<const volatile ws_t> : ws_type<const ws_t> {};
template <>
struct ws_type<void> : ws_coded<WS_CODE('v', 1, 0)> {};

// Each library's complex<float> is a template whose instance is two floats.
template <class ws_t, class ws_part, class = void>
struct ws_pair_type : ws_any_type<ws_t> {};
template <class ws_t, class ws_part>
struct ws_pair_type<ws_t, ws_part, decltype(void(((ws_t*)0)->imag()))>
    : ws_coded<WS_CODE(sizeof(ws_t) == 2 * sizeof(ws_part) ? 'c' : 's', 1, sizeof(ws_t))> {};
template <template <class> class ws_of>
struct ws_type<ws_of<float>> : ws_pair_type<ws_of<float>, float> {};
template <template <class> class ws_of>
struct ws_type<ws_of<double>> : ws_pair_type<ws_of<double>, double> {};

#define WS_TYPE(type, letter, lanes, size) \
  template <>                              \
  struct ws_type<type> : ws_coded<WS_CODE(letter, lanes, size)> {};
#define WS_TYPES(type, vector, letter)                   \
  WS_TYPE(type, letter, 1, sizeof(type))                 \
  WS_TYPE(struct vector##2, letter, 2, 2 * sizeof(type)) \
  WS_TYPE(struct vector##3, letter, 3, 3 * sizeof(type)) \
  WS_TYPE(struct vector##4, letter, 4, 4 * sizeof(type))
struct __half;
struct __half2;
// clang-format off
WS_TYPE(bool, 'b', 1, 1)
WS_TYPE(char, 'h', 1, 1)
WS_TYPE(__half, 'f', 1, 2)
WS_TYPE(__half2, 'f', 2, 4)
WS_TYPES(signed char, char, 'i')
WS_TYPES(unsigned char, uchar, 'u')
WS_TYPES(short, short, 'i')
WS_TYPES(unsigned short, ushort, 'u')
WS_TYPES(int, int, 'i')
WS_TYPES(unsigned, uint, 'u')
WS_TYPES(long, long, 'i')
WS_TYPES(unsigned long, ulong, 'u')
WS_TYPES(long long, longlong, 'i')
WS_TYPES(unsigned long long, ulonglong, 'u')
WS_TYPES(float, float, 'f')
WS_TYPES(double, double, 'f')

// The list starts with 1 for a kernel, and is empty for anything else.
template <class ws_t> struct ws_parameters { typedef ws_codes<> ws_list; };
// clang-format on
template <class... ws_t>
struct ws_parameters<void (*)(ws_t...)> {
  typedef ws_codes<1, ws_type<ws_t>::ws_code...> ws_list;
};

#ifdef __CUDACC_RTC__
// The lowered name of an instance spells the list.
template <class ws_list>
__device__ char ws_signature;
#endif

#endif
#endif
