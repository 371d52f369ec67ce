// pycuda::complex, with the interface of std::complex.
#pragma once

extern "C++" {
namespace pycuda {

template <class T>
struct complex {
  typedef T value_type;
  T _M_re, _M_im;  // programs use these names

  complex() = default;
  __device__ constexpr complex(T real, T imag = 0) : _M_re(real), _M_im(imag) {}
  template <class U>
  __device__ constexpr complex(const complex<U>& z) : _M_re(z._M_re), _M_im(z._M_im) {}

  __device__ constexpr T real() const { return _M_re; }
  __device__ constexpr T imag() const { return _M_im; }
  __device__ void real(T value) { _M_re = value; }
  __device__ void imag(T value) { _M_im = value; }

  // As friends, these also take a number of another type for either side.
#define WS_FRIEND friend __device__ inline
#define WS_OPERATOR(op, both, right_real, left_real)                     \
  WS_FRIEND complex operator op(complex a, complex b) { return both; }   \
  WS_FRIEND complex operator op(complex a, T b) { return right_real; }   \
  WS_FRIEND complex operator op(T a, complex b) { return left_real; }    \
  __device__ complex& operator op##=(complex b) { return *this = *this op b; } \
  __device__ complex& operator op##=(T b) { return *this = *this op b; }
  WS_OPERATOR(+, complex(a._M_re + b._M_re, a._M_im + b._M_im), complex(a._M_re + b, a._M_im), b + a)
  WS_OPERATOR(-, a + -b, a + -b, -b + a)
  WS_OPERATOR(*, complex(a._M_re * b._M_re - a._M_im * b._M_im, a._M_re * b._M_im + a._M_im * b._M_re),
              complex(a._M_re * b, a._M_im * b), b * a)
  WS_OPERATOR(/, divide(a, b), complex(a._M_re / b, a._M_im / b), divide(a, b))
  WS_FRIEND complex operator+(complex z) { return z; }
  WS_FRIEND complex operator-(complex z) { return complex(-z._M_re, -z._M_im); }
  WS_FRIEND bool operator==(complex a, complex b) { return a._M_re == b._M_re && a._M_im == b._M_im; }
  WS_FRIEND bool operator!=(complex a, complex b) { return !(a == b); }
#undef WS_OPERATOR
#undef WS_FRIEND

 private:
  // Smith's method, which does not overflow on the way.
  static __device__ complex divide(complex a, complex b) {
    const bool is_wide = ::fabs(b._M_re) >= ::fabs(b._M_im);
    const T large = is_wide ? b._M_re : b._M_im, small = is_wide ? b._M_im : b._M_re;
    const T ratio = small / large;
    return a * (is_wide ? complex(1, -ratio) : complex(ratio, -1)) / (large + small * ratio);
  }
};

#define WS_FUNCTION_OF(result) \
  template <class T>           \
  __device__ inline result
// clang-format off
WS_FUNCTION_OF(T) real(complex<T> z) { return z._M_re; }
WS_FUNCTION_OF(T) imag(complex<T> z) { return z._M_im; }
WS_FUNCTION_OF(T) abs(complex<T> z) { return ::hypot(z._M_re, z._M_im); }
WS_FUNCTION_OF(T) arg(complex<T> z) { return ::atan2(z._M_im, z._M_re); }
WS_FUNCTION_OF(T) norm(complex<T> z) { return z._M_re * z._M_re + z._M_im * z._M_im; }
WS_FUNCTION_OF(complex<T>) conj(complex<T> z) { return complex<T>(z._M_re, -z._M_im); }
WS_FUNCTION_OF(complex<T>) polar(T size, T angle = 0) {
  return complex<T>(::cos(angle), ::sin(angle)) * size;
}
WS_FUNCTION_OF(complex<T>) exp(complex<T> z) { return polar<T>(::exp(z._M_re), z._M_im); }
WS_FUNCTION_OF(complex<T>) log(complex<T> z) { return complex<T>(::log(abs(z)), arg(z)); }
WS_FUNCTION_OF(complex<T>) log10(complex<T> z) { return log(z) * T(0.43429448190325182765); }
WS_FUNCTION_OF(complex<T>) sqrt(complex<T> z) {
  const T large = ::sqrt(abs(z) / 2 + ::fabs(z._M_re) / 2);
  const T small = large == 0 ? 0 : ::fabs(z._M_im) / (2 * large);
  return z._M_re >= 0 ? complex<T>(large, ::copysign(small, z._M_im))
                      : complex<T>(small, ::copysign(large, z._M_im));
}
WS_FUNCTION_OF(complex<T>) sinh(complex<T> z) {
  return complex<T>(::sinh(z._M_re) * ::cos(z._M_im), ::cosh(z._M_re) * ::sin(z._M_im));
}
WS_FUNCTION_OF(complex<T>) cosh(complex<T> z) {
  return complex<T>(::cosh(z._M_re) * ::cos(z._M_im), ::sinh(z._M_re) * ::sin(z._M_im));
}
WS_FUNCTION_OF(complex<T>) tanh(complex<T> z) {
  const T t = ::tanh(z._M_re), u = ::tan(z._M_im);
  return complex<T>(t, u) / complex<T>(1, t * u);
}
WS_FUNCTION_OF(complex<T>) ws_times_i(complex<T> z) { return complex<T>(-z._M_im, z._M_re); }
WS_FUNCTION_OF(complex<T>) sin(complex<T> z) { return -ws_times_i(sinh(ws_times_i(z))); }
WS_FUNCTION_OF(complex<T>) cos(complex<T> z) { return cosh(ws_times_i(z)); }
WS_FUNCTION_OF(complex<T>) tan(complex<T> z) { return -ws_times_i(tanh(ws_times_i(z))); }
WS_FUNCTION_OF(complex<T>) pow(complex<T> z, complex<T> w) {
  return z == complex<T>(0) ? complex<T>(w == z) : exp(w * log(z));
}
WS_FUNCTION_OF(complex<T>) pow(complex<T> z, float y) { return pow(z, complex<T>(y)); }
WS_FUNCTION_OF(complex<T>) pow(complex<T> z, double y) { return pow(z, complex<T>(y)); }
WS_FUNCTION_OF(complex<T>) pow(typename complex<T>::value_type x, complex<T> w) {
  return pow(complex<T>(x), w);
}
WS_FUNCTION_OF(complex<T>) pow(complex<T> z, int n) {
  complex<T> power(1);
  for (unsigned rest = n < 0 ? 0u - n : n; rest; rest /= 2, z *= z)
    if (rest % 2) power *= z;
  return n < 0 ? T(1) / power : power;
}
// clang-format on
#undef WS_FUNCTION_OF

}  // namespace pycuda
}
