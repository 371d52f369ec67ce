// The special functions, under SciPy's names, as rows for the table of operations.
#ifndef WS_GRAPH_OP_SPECIAL_H
#define WS_GRAPH_OP_SPECIAL_H

// clang-format off
// X(name, arity, the file of kernels/math that defines ws_special_name, the arguments that it takes)
#define WS_SPECIAL_FUNCTIONS(X) \
  X(ndtr, 1, special, COMPLEX) \
  X(expit, 1, special, REALS) \
  X(log_expit, 1, special, REALS) \
  X(logit, 1, special, REALS) \
  X(entr, 1, special, REALS) \
  X(xlogy, 2, special, COMPLEX) \
  X(xlog1py, 2, special, COMPLEX) \
  X(erfcx, 1, special_error, COMPLEX) \
  X(erfinv, 1, special_error, REALS) \
  X(erfcinv, 1, special_error, REALS) \
  X(log_ndtr, 1, special_error, COMPLEX) \
  X(ndtri, 1, special_error, REALS) \
  X(gamma, 1, special_gamma, COMPLEX) \
  X(gammaln, 1, special_gamma, REALS) \
  X(loggamma, 1, special_gamma, COMPLEX) \
  X(gammasgn, 1, special_gamma, REALS) \
  X(rgamma, 1, special_gamma, COMPLEX) \
  X(psi, 1, special_gamma, COMPLEX) \
  X(beta, 2, special_gamma, REALS) \
  X(betaln, 2, special_gamma, REALS) \
  X(gammainc, 2, special_incomplete, REALS) \
  X(gammaincc, 2, special_incomplete, REALS) \
  X(gammaincinv, 2, special_incomplete, REALS) \
  X(gammainccinv, 2, special_incomplete, REALS) \
  X(betainc, 3, special_incomplete, REALS) \
  X(betaincc, 3, special_incomplete, REALS) \
  X(betaincinv, 3, special_incomplete, REALS) \
  X(betainccinv, 3, special_incomplete, REALS) \
  X(j0, 1, special_bessel, REALS) \
  X(j1, 1, special_bessel, REALS) \
  X(y0, 1, special_bessel, REALS) \
  X(y1, 1, special_bessel, REALS) \
  X(i1, 1, special_bessel, REALS) \
  X(i0e, 1, special_bessel, REALS) \
  X(i1e, 1, special_bessel, REALS) \
  X(k0, 1, special_bessel, REALS) \
  X(k1, 1, special_bessel, REALS) \
  X(k0e, 1, special_bessel, REALS) \
  X(k1e, 1, special_bessel, REALS)

#define WS_SPECIAL_INPUTS_1 "($0)"
#define WS_SPECIAL_INPUTS_2 "($0, $1)"
#define WS_SPECIAL_INPUTS_3 "($0, $1, $2)"
#define WS_SPECIAL_REALS(name, arity) NULL
#define WS_SPECIAL_COMPLEX(name, arity) "$[special_complex]ws_" name "_$t" WS_SPECIAL_INPUTS_##arity
#define WS_SPECIAL_ROW_OF(name, arity, real, kind) \
  {name, arity, WS_DOMAIN_QUOTIENT, WS_RANGE_SAME, \
   .expressions = {[WS_KIND_FLOAT] = (real), [WS_KIND_COMPLEX] = WS_SPECIAL_##kind(name, arity)}},
#define WS_SPECIAL_ROW(name, arity, file, kind) \
  WS_SPECIAL_ROW_OF(#name, arity, "$[" #file "]ws_special_" #name WS_SPECIAL_INPUTS_##arity, kind)

#define WS_SPECIAL_ROWS \
  WS_SPECIAL_FUNCTIONS(WS_SPECIAL_ROW) \
  WS_SPECIAL_ROW_OF("erf", 1, "$[special]erf($0)", COMPLEX) \
  WS_SPECIAL_ROW_OF("erfc", 1, "$[special]erfc($0)", COMPLEX)
// clang-format on

#endif
