// What a user's snippet can do with the complex type WS_T. It is a struct with members real and
// imag, so C's operators do not compile on it.

WS_OVERLOAD WS_T ws_floating(WS_T z) { return z; }
WS_OVERLOAD WS_PART ws_generic_abs(WS_T z) { return WS_OF(ws_abs)(z); }
WS_OVERLOAD bool ws_generic_isnan(WS_T z) { return WS_OF(ws_isnan)(z); }
WS_OVERLOAD WS_T ws_generic_sqrt(WS_T z) { return WS_OF(ws_sqrt)(z); }
WS_OVERLOAD WS_T ws_generic_exp(WS_T z) { return WS_OF(ws_exp)(z); }
WS_OVERLOAD WS_T ws_generic_log(WS_T z) { return WS_OF(ws_log)(z); }

// The first argument only picks the type: make_complex(like, real, imag).
WS_OVERLOAD WS_T make_complex(WS_T like, WS_PART real, WS_PART imag) {
  return WS_OF(ws_make)(real, imag);
}
WS_OVERLOAD WS_T cneg(WS_T z) { return WS_OF(ws_negative)(z); }
WS_OVERLOAD WS_T ws_generic_conj(WS_T z) { return WS_OF(ws_conj)(z); }

// Either side may be a real number.
#define WS_COMPLEX_BINARY(result, name, helper)                                                 \
  WS_OVERLOAD result name(WS_T a, WS_T b) { return WS_OF(helper)(a, b); }                       \
  WS_OVERLOAD result name(WS_T a, WS_PART b) { return WS_OF(helper)(a, WS_OF(ws_make)(b, 0)); } \
  WS_OVERLOAD result name(WS_PART a, WS_T b) { return WS_OF(helper)(WS_OF(ws_make)(a, 0), b); }
WS_COMPLEX_BINARY(WS_T, cadd, ws_add)
WS_COMPLEX_BINARY(WS_T, csub, ws_subtract)
WS_COMPLEX_BINARY(WS_T, cmul, ws_multiply)
WS_COMPLEX_BINARY(WS_T, cdiv, ws_divide)
WS_COMPLEX_BINARY(WS_T, ws_generic_cpow, ws_pow)
WS_COMPLEX_BINARY(bool, cequal, ws_equal)

#define conj(z) ws_generic_conj(z)
#define cpow(a, b) ws_generic_cpow(a, b)

#undef WS_T
#undef WS_OF
#undef WS_PART
