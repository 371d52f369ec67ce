// The special functions, under SciPy's names, as rows for the table of operations.
#ifndef WS_GRAPH_OP_SPECIAL_H
#define WS_GRAPH_OP_SPECIAL_H

// clang-format off
// X(name, arity, the file of kernels/math that defines ws_special_name)
#define WS_SPECIAL_FUNCTIONS(X) \
  X(ndtr, 1, special) \
  X(expit, 1, special) \
  X(log_expit, 1, special) \
  X(logit, 1, special) \
  X(entr, 1, special) \
  X(xlogy, 2, special) \
  X(xlog1py, 2, special) \
  X(erfcx, 1, special_error) \
  X(erfinv, 1, special_error) \
  X(erfcinv, 1, special_error) \
  X(log_ndtr, 1, special_error) \
  X(ndtri, 1, special_error) \
  X(gamma, 1, special_gamma) \
  X(gammaln, 1, special_gamma) \
  X(gammasgn, 1, special_gamma) \
  X(rgamma, 1, special_gamma) \
  X(psi, 1, special_gamma) \
  X(beta, 2, special_gamma) \
  X(betaln, 2, special_gamma) \
  X(gammainc, 2, special_incomplete) \
  X(gammaincc, 2, special_incomplete) \
  X(gammaincinv, 2, special_incomplete) \
  X(gammainccinv, 2, special_incomplete) \
  X(betainc, 3, special_incomplete) \
  X(betaincc, 3, special_incomplete) \
  X(betaincinv, 3, special_incomplete) \
  X(betainccinv, 3, special_incomplete) \
  X(j0, 1, special_bessel) \
  X(j1, 1, special_bessel) \
  X(y0, 1, special_bessel) \
  X(y1, 1, special_bessel) \
  X(i1, 1, special_bessel) \
  X(i0e, 1, special_bessel) \
  X(i1e, 1, special_bessel) \
  X(k0, 1, special_bessel) \
  X(k1, 1, special_bessel) \
  X(k0e, 1, special_bessel) \
  X(k1e, 1, special_bessel)

#define WS_SPECIAL_INPUTS_1 "($0)"
#define WS_SPECIAL_INPUTS_2 "($0, $1)"
#define WS_SPECIAL_INPUTS_3 "($0, $1, $2)"
#define WS_REAL_ROW(name, arity, expression) \
  {name, arity, WS_DOMAIN_QUOTIENT, WS_RANGE_SAME, .expressions = {[WS_KIND_FLOAT] = (expression)}}
#define WS_SPECIAL_ROW(name, arity, file) \
  WS_REAL_ROW(#name, arity, "$[" #file "]ws_special_" #name WS_SPECIAL_INPUTS_##arity),

#define WS_SPECIAL_ROWS \
  WS_SPECIAL_FUNCTIONS(WS_SPECIAL_ROW) \
  WS_REAL_ROW("erf", 1, "$[special]erf($0)"), \
  WS_REAL_ROW("erfc", 1, "$[special]erfc($0)"),
// clang-format on

#endif
