// Has the compiler say what a kernel's parameters are, with macros and typedefs resolved.
//
// A parameter's code describes what is left of its type once pointers are taken off:
//   bits 0-7    a letter: NumPy's b, i, u, f or c; h for plain char, v for void, s for any other
//               type; and in OpenCL, m for an image and p for a sampler. A binary tells only
//               the size, which has the letter ?
//   bits 8-15   lanes, for a vector type; otherwise 1
//   bits 16-23  how many pointers were taken off
//   bits 24-31  flags
//   bits 32-55  its size in bytes, or 0 if that is unknown
//   bits 56-63  the alignment of a struct or vector
#ifndef WS_KERNELS_CUDA_SIGNATURE_H
#define WS_KERNELS_CUDA_SIGNATURE_H

#define WS_CODE_LANE (1ull << 8)
#define WS_CODE_POINTER (1ull << 16)
#define WS_CODE_CONST (1ull << 24)
#define WS_CODE_LOCAL (1ull << 25)
#define WS_CODE_ALIGNMENT (1ull << 56)
#define WS_CODE(letter, lanes, size) \
  ((letter) | (lanes)*WS_CODE_LANE | (unsigned long long)(size) << 32)

#ifdef __cplusplus

// Every compile of a user's source parses what follows, so it is kept short.
// clang-format off
typedef unsigned long long ws_code_t;
template <ws_code_t... ws_items> struct ws_codes {};
struct ws_no_kernel {};
struct __half;
struct __half2;
struct __nv_bfloat16;
template <ws_code_t ws_number> struct ws_coded { static constexpr ws_code_t ws_code = ws_number; };
template <class ws_t> struct ws_type;

// A vector is a struct of just x, y and perhaps z and w, of one type. Asking for members takes far
// less time than naming each of CUDA's vector types.
template <class ws_t, class = void> struct ws_lanes : ws_coded<2> {};
template <class ws_t> struct ws_lanes<ws_t, decltype(void(&((ws_t*)0)->x - &((ws_t*)0)->z))> {
  template <class ws_u> static __device__ auto ws_ask(ws_u* ws_p) -> decltype(void(&ws_p->x - &ws_p->w), ws_coded<4>());
  static __device__ ws_coded<3> ws_ask(...);
  static constexpr ws_code_t ws_code = decltype(ws_ask((ws_t*)0))::ws_code;
};
template <class ws_t, class = void> struct ws_struct : ws_coded<WS_CODE('s', 1, sizeof(ws_t))> {};
template <class ws_t> struct ws_struct<ws_t, decltype(void(&((ws_t*)0)->x - &((ws_t*)0)->y))> {
  static constexpr ws_code_t ws_lane = ws_type<decltype(ws_t::x)>::ws_code, ws_count = ws_lanes<ws_t>::ws_code;
  static constexpr ws_code_t ws_code =
      ws_count * sizeof(ws_t::x) == sizeof(ws_t) && (ws_lane & 0xffff00) == WS_CODE_LANE
          ? WS_CODE(ws_lane & 255, ws_count, sizeof(ws_t)) : WS_CODE('s', 1, sizeof(ws_t));
};

template <class ws_t, bool = __is_class(ws_t) || __is_union(ws_t), bool = __is_enum(ws_t), class = void>
struct ws_any_type : ws_coded<WS_CODE('s', 1, 0)> {};
template <class ws_t> struct ws_any_type<ws_t, true, false, decltype(void(sizeof(ws_t)))>
    : ws_coded<ws_struct<ws_t>::ws_code | alignof(ws_t) * WS_CODE_ALIGNMENT> {};
template <class ws_t> struct ws_any_type<ws_t, false, true> : ws_type<__underlying_type(ws_t)> {};
template <class ws_t> struct ws_any_type<ws_t, false, false, decltype(void(ws_t(1) * 1))>
    : ws_coded<WS_CODE(ws_t(0.5) != 0 ? 'f' : ws_t(-1) < 1 ? 'i' : 'u', 1, sizeof(ws_t))> {};

template <class ws_t> struct ws_type : ws_any_type<ws_t> {};
template <class ws_t> struct ws_type<ws_t*> : ws_coded<ws_type<ws_t>::ws_code + WS_CODE_POINTER> {};
template <class ws_t> struct ws_type<ws_t* __restrict__> : ws_type<ws_t*> {};
template <class ws_t> struct ws_type<const ws_t> : ws_coded<ws_type<ws_t>::ws_code | WS_CODE_CONST> {};
template <class ws_t> struct ws_type<volatile ws_t> : ws_type<ws_t> {};
template <class ws_t> struct ws_type<const volatile ws_t> : ws_type<const ws_t> {};
template <class ws_t, decltype(sizeof 0) ws_n> struct ws_type<ws_t[ws_n]> : ws_type<ws_t> {};
template <class ws_t, decltype(sizeof 0) ws_n> struct ws_type<const ws_t[ws_n]> : ws_type<const ws_t> {};
template <> struct ws_type<void> : ws_coded<WS_CODE('v', 1, 0)> {};
template <> struct ws_type<bool> : ws_coded<WS_CODE('b', 1, 1)> {};
template <> struct ws_type<char> : ws_coded<WS_CODE('h', 1, 1)> {};
template <> struct ws_type<__half> : ws_coded<WS_CODE('f', 1, 2)> {};
template <> struct ws_type<__nv_bfloat16> : ws_coded<WS_CODE('E', 1, 2)> {};
template <> struct ws_type<__half2> : ws_coded<WS_CODE('f', 2, 4) | 4 * WS_CODE_ALIGNMENT> {};

// Each library's complex<float> is a template whose instance is two floats and has imag().
template <class ws_t, class ws_part, class = void> struct ws_pair : ws_any_type<ws_t> {};
template <class ws_t, class ws_part> struct ws_pair<ws_t, ws_part, decltype(void(((ws_t*)0)->imag()))>
    : ws_coded<WS_CODE(sizeof(ws_t) == 2 * sizeof(ws_part) ? 'c' : 's', 1, sizeof(ws_t)) | alignof(ws_t) * WS_CODE_ALIGNMENT> {};
template <template <class> class ws_of, class ws_part> struct ws_type<ws_of<ws_part>> : ws_pair<ws_of<ws_part>, ws_part> {};

// The list starts with 1 for a kernel, and is empty for anything else.
template <class ws_t> struct ws_parameters { typedef ws_codes<> ws_list; };
template <class... ws_t> struct ws_parameters<void (*)(ws_t...)> { typedef ws_codes<1, ws_type<ws_t>::ws_code...> ws_list; };
// clang-format on

#ifdef __CUDACC_RTC__
// The lowered name of an instance spells the list.
template <class ws_list>
__device__ char ws_signature;
#endif

#endif
#endif
