#include "graph/op_table.h"

#include <string.h>

#include "graph/op_special.h"

// clang-format off
#define KINDS(boolean, integer, real, complex) .expressions = {boolean, integer, integer, real, complex}
#define ALL(expression) KINDS(expression, expression, expression, expression)
#define UNARY(helper) "ws_" #helper "_$t($0)"
#define BINARY(helper) "ws_" #helper "_$t($0, $1)"
#define MATH(name) "$[elementary]WS_MATH(" #name ")"
#define INTEGER_MORE "$[integer_more]"
#define REAL "$[real]"
#define COMPLEX_MORE "$[complex_more]"
#define WRAPPING(operator) "($U)$0 " #operator " ($U)$1"
#define COMPARISON(name, operator, complex) \
  {name, 2, WS_DOMAIN_ORDER, WS_RANGE_BOOL, \
   KINDS("$0 " #operator " $1", "$0 " #operator " $1", "$0 " #operator " $1", complex)}
// These apply to records too.
#define EVERY(plain, structs) .expressions = {plain, plain, plain, plain, structs, structs}
#define EQUALITY(name, plain, structs) {name, 2, WS_DOMAIN_ORDER, WS_RANGE_BOOL, EVERY(plain, structs)}
// A function of the maths library, and its complex form from the file `file`.
#define ELEMENTARY(name, file) \
  {#name, 1, WS_DOMAIN_FLOATING, WS_RANGE_SAME, \
   KINDS(NULL, NULL, MATH(name) "($0)", "$[complex_" #file "]" UNARY(name))}
#define CIRCULAR(name) \
  {#name, 1, WS_DOMAIN_FLOATING, WS_RANGE_SAME, \
   KINDS(NULL, NULL, "$[elementary]WS_CIRCULAR(" #name ", $h)($0)", "$[complex_exponential]" UNARY(name))}
#define OF_REALS(name, arity, expression) \
  {name, arity, WS_DOMAIN_FLOATING, WS_RANGE_SAME, KINDS(NULL, NULL, expression, NULL)}
#define TO_WHOLE(name) \
  {#name, 1, WS_DOMAIN_COMMON, WS_RANGE_SAME, KINDS("$0", "$0", #name "($0)", NULL)}
#define CLIP "ws_clip_$t($0, $1, $2)"
#define RINT_PARTS "ws_make_$t(rint($0.real), rint($0.imag))"

static const ws_op_row_t rows[] = {
  [WS_OP_ADD] = {"add", 2, WS_DOMAIN_COMMON, WS_RANGE_SAME,
      KINDS("$0 | $1", WRAPPING(+), "$0 + $1", BINARY(add))},
  [WS_OP_SUBTRACT] = {"subtract", 2, WS_DOMAIN_COMMON, WS_RANGE_SAME,
      KINDS(NULL, WRAPPING(-), "$0 - $1", BINARY(subtract))},
  [WS_OP_MULTIPLY] = {"multiply", 2, WS_DOMAIN_COMMON, WS_RANGE_SAME,
      KINDS("$0 & $1", WRAPPING(*), "$0 * $1", BINARY(multiply))},
  [WS_OP_DIVIDE] = {"divide", 2, WS_DOMAIN_QUOTIENT, WS_RANGE_SAME,
      KINDS(NULL, NULL, "$0 / $1", BINARY(divide))},
  [WS_OP_FLOOR_DIVIDE] = {"floor_divide", 2, WS_DOMAIN_NUMERIC, WS_RANGE_SAME,
      KINDS(NULL, BINARY(floor_divide), "$[quotient]" BINARY(floor_divide), NULL)},
  [WS_OP_REMAINDER] = {"remainder", 2, WS_DOMAIN_NUMERIC, WS_RANGE_SAME,
      KINDS(NULL, BINARY(remainder), "$[quotient]" BINARY(remainder), NULL)},
  [WS_OP_POW] = {"pow", 2, WS_DOMAIN_NUMERIC, WS_RANGE_SAME,
      KINDS(BINARY(pow), BINARY(pow), "$[power]" BINARY(pow), BINARY(pow))},
  [WS_OP_NEGATIVE] = {"negative", 1, WS_DOMAIN_COMMON, WS_RANGE_SAME,
      KINDS(NULL, "-($U)$0", "-$0", UNARY(negative))},
  [WS_OP_POSITIVE] = {"positive", 1, WS_DOMAIN_COMMON, WS_RANGE_SAME, KINDS(NULL, "$0", "$0", "$0")},
  [WS_OP_ABS] = {"abs", 1, WS_DOMAIN_COMMON, WS_RANGE_REAL,
      KINDS("$0", "$0 < 0 ? -($U)$0 : ($U)$0", "fabs($0)", "${elementary}WS_MATH(hypot)($0.real, $0.imag)")},
  [WS_OP_SQUARE] = {"square", 1, WS_DOMAIN_NUMERIC, WS_RANGE_SAME,
      KINDS(NULL, "($U)$0 * ($U)$0", "$0 * $0", "ws_multiply_$t($0, $0)")},
  [WS_OP_SQRT] = {"sqrt", 1, WS_DOMAIN_FLOATING, WS_RANGE_SAME,
      KINDS(NULL, NULL, "sqrt($0)", UNARY(sqrt))},
  [WS_OP_MAXIMUM] = {"maximum", 2, WS_DOMAIN_COMMON, WS_RANGE_SAME,
      KINDS("$0 | $1", "$0 > $1 ? $0 : $1", "WS_WHERE(($0 > $1) | ($0 != $0), $0, $1)",
            "ws_isnan_$t($0) || ws_less_equal_$t($1, $0) ? $0 : $1")},
  [WS_OP_MINIMUM] = {"minimum", 2, WS_DOMAIN_COMMON, WS_RANGE_SAME,
      KINDS("$0 & $1", "$0 < $1 ? $0 : $1", "WS_WHERE(($0 < $1) | ($0 != $0), $0, $1)",
            "ws_isnan_$t($0) || ws_less_equal_$t($0, $1) ? $0 : $1")},

  [WS_OP_EQUAL] = EQUALITY("equal", "$0 == $1", BINARY(equal)),
  [WS_OP_NOT_EQUAL] = EQUALITY("not_equal", "$0 != $1", "!" BINARY(equal)),
  [WS_OP_LESS] = COMPARISON("less", <, BINARY(less)),
  [WS_OP_LESS_EQUAL] = COMPARISON("less_equal", <=, BINARY(less_equal)),
  [WS_OP_GREATER] = COMPARISON("greater", >, "ws_less_$t($1, $0)"),
  [WS_OP_GREATER_EQUAL] = COMPARISON("greater_equal", >=, "ws_less_equal_$t($1, $0)"),

  [WS_OP_BITWISE_AND] = {"bitwise_and", 2, WS_DOMAIN_COMMON, WS_RANGE_SAME,
      KINDS("$0 & $1", "$0 & $1", NULL, NULL)},
  [WS_OP_BITWISE_OR] = {"bitwise_or", 2, WS_DOMAIN_COMMON, WS_RANGE_SAME,
      KINDS("$0 | $1", "$0 | $1", NULL, NULL)},
  [WS_OP_BITWISE_XOR] = {"bitwise_xor", 2, WS_DOMAIN_COMMON, WS_RANGE_SAME,
      KINDS("$0 ^ $1", "$0 ^ $1", NULL, NULL)},
  [WS_OP_BITWISE_INVERT] = {"bitwise_invert", 1, WS_DOMAIN_COMMON, WS_RANGE_SAME,
      KINDS("!$0", "~$0", NULL, NULL)},
  [WS_OP_BITWISE_LEFT_SHIFT] = {"bitwise_left_shift", 2, WS_DOMAIN_NUMERIC, WS_RANGE_SAME,
      KINDS(NULL, BINARY(left_shift), NULL, NULL)},
  [WS_OP_BITWISE_RIGHT_SHIFT] = {"bitwise_right_shift", 2, WS_DOMAIN_NUMERIC, WS_RANGE_SAME,
      KINDS(NULL, BINARY(right_shift), NULL, NULL)},

  [WS_OP_LOGICAL_AND] = {"logical_and", 2, WS_DOMAIN_TRUTH, WS_RANGE_BOOL, ALL("$0 & $1")},
  [WS_OP_LOGICAL_OR] = {"logical_or", 2, WS_DOMAIN_TRUTH, WS_RANGE_BOOL, ALL("$0 | $1")},
  [WS_OP_LOGICAL_XOR] = {"logical_xor", 2, WS_DOMAIN_TRUTH, WS_RANGE_BOOL, ALL("$0 ^ $1")},
  [WS_OP_LOGICAL_NOT] = {"logical_not", 1, WS_DOMAIN_TRUTH, WS_RANGE_BOOL, ALL("!$0")},

  [WS_OP_ISNAN] = {"isnan", 1, WS_DOMAIN_COMMON, WS_RANGE_BOOL,
      KINDS("false", "false", "$0 != $0", UNARY(isnan))},
  [WS_OP_ISINF] = {"isinf", 1, WS_DOMAIN_COMMON, WS_RANGE_BOOL,
      KINDS("false", "false", "isinf($0)", "isinf($0.real) || isinf($0.imag)")},
  [WS_OP_ISFINITE] = {"isfinite", 1, WS_DOMAIN_COMMON, WS_RANGE_BOOL,
      KINDS("true", "true", "isfinite($0)", "isfinite($0.real) && isfinite($0.imag)")},

  [WS_OP_WHERE] = {"where", 3, WS_DOMAIN_CHOICE, WS_RANGE_SAME, EVERY("WS_WHERE($0, $1, $2)", "$0 ? $1 : $2")},

  [WS_OP_EXP] = ELEMENTARY(exp, exponential),
  [WS_OP_EXPM1] = ELEMENTARY(expm1, exponential),
  [WS_OP_EXP2] = ELEMENTARY(exp2, exponential),
  [WS_OP_LOG] = ELEMENTARY(log, exponential),
  [WS_OP_LOG1P] = ELEMENTARY(log1p, exponential),
  [WS_OP_LOG2] = ELEMENTARY(log2, exponential),
  [WS_OP_LOG10] = ELEMENTARY(log10, exponential),
  [WS_OP_SIN] = CIRCULAR(sin),
  [WS_OP_COS] = CIRCULAR(cos),
  [WS_OP_TAN] = CIRCULAR(tan),
  [WS_OP_SINH] = ELEMENTARY(sinh, exponential),
  [WS_OP_COSH] = ELEMENTARY(cosh, exponential),
  [WS_OP_TANH] = ELEMENTARY(tanh, exponential),
  [WS_OP_ASIN] = ELEMENTARY(asin, inverse),
  [WS_OP_ACOS] = ELEMENTARY(acos, inverse),
  [WS_OP_ATAN] = ELEMENTARY(atan, inverse),
  [WS_OP_ASINH] = ELEMENTARY(asinh, inverse),
  [WS_OP_ACOSH] = ELEMENTARY(acosh, inverse),
  [WS_OP_ATANH] = ELEMENTARY(atanh, inverse),
  [WS_OP_ATAN2] = OF_REALS("atan2", 2, MATH(atan2) "($0, $1)"),
  [WS_OP_HYPOT] = OF_REALS("hypot", 2, MATH(hypot) "($0, $1)"),
  [WS_OP_CBRT] = OF_REALS("cbrt", 1, MATH(cbrt) "($0)"),
  [WS_OP_LOGADDEXP] = OF_REALS("logaddexp", 2, REAL BINARY(logaddexp)),
  [WS_OP_LOGADDEXP2] = OF_REALS("logaddexp2", 2, REAL BINARY(logaddexp2)),
  [WS_OP_DEG2RAD] = OF_REALS("deg2rad", 1, REAL UNARY(deg2rad)),
  [WS_OP_RAD2DEG] = OF_REALS("rad2deg", 1, REAL UNARY(rad2deg)),
  [WS_OP_SINC] = {"sinc", 1, WS_DOMAIN_QUOTIENT, WS_RANGE_SAME,
      KINDS(NULL, NULL, REAL UNARY(sinc), "$[complex_exponential]" UNARY(sinc))},

  [WS_OP_RECIPROCAL] = {"reciprocal", 1, WS_DOMAIN_NUMERIC, WS_RANGE_SAME,
      KINDS(NULL, "($0 == 1) | ($0 < 0 && $0 + 1 == 0) ? $0 : 0", "1 / $0",
            "ws_divide_$t(ws_make_$t(1, 0), $0)")},
  [WS_OP_FLOAT_POWER] = {"float_power", 2, WS_DOMAIN_DOUBLE, WS_RANGE_SAME,
      KINDS(NULL, NULL, "$[power]" BINARY(pow), BINARY(pow))},
  [WS_OP_FMOD] = {"fmod", 2, WS_DOMAIN_NUMERIC, WS_RANGE_SAME,
      KINDS(NULL, INTEGER_MORE BINARY(fmod), MATH(fmod) "($0, $1)", NULL)},
  [WS_OP_GCD] = {"gcd", 2, WS_DOMAIN_COMMON, WS_RANGE_SAME, KINDS(NULL, INTEGER_MORE BINARY(gcd), NULL, NULL)},
  [WS_OP_LCM] = {"lcm", 2, WS_DOMAIN_COMMON, WS_RANGE_SAME, KINDS(NULL, INTEGER_MORE BINARY(lcm), NULL, NULL)},

  [WS_OP_CEIL] = TO_WHOLE(ceil),
  [WS_OP_FLOOR] = TO_WHOLE(floor),
  [WS_OP_TRUNC] = TO_WHOLE(trunc),
  [WS_OP_RINT] = {"rint", 1, WS_DOMAIN_FLOATING, WS_RANGE_SAME,
      KINDS(NULL, NULL, "rint($0)", RINT_PARTS)},
  [WS_OP_ROUND] = {"round", 1, WS_DOMAIN_ROUNDED, WS_RANGE_SAME,
      KINDS(NULL, "$0", "rint($0)", RINT_PARTS)},
  [WS_OP_ROUND_SCALED] = {"round_scaled", 3, WS_DOMAIN_QUOTIENT, WS_RANGE_SAME,
    KINDS(NULL, NULL, REAL "ws_unscale_$t($0, $0 * $1 / $2, $1, $2)",
          COMPLEX_MORE "ws_round_scaled_$t($0, $1.real, $2.real)"),
    REAL "ws_unscale_$t($0, ws_round_$h($0 * $1 / $2), $1, $2)"},
  [WS_OP_FABS] = OF_REALS("fabs", 1, "fabs($0)"),
  [WS_OP_SIGN] = {"sign", 1, WS_DOMAIN_COMMON, WS_RANGE_SAME,
      KINDS(NULL, "($0 > 0) - ($0 < 0)", "$0 != $0 ? $0 : ($0 > 0) - ($0 < 0)", COMPLEX_MORE UNARY(sign))},
  [WS_OP_SIGNBIT] = {"signbit", 1, WS_DOMAIN_COMMON, WS_RANGE_BOOL,
      KINDS("false", "$0 < 0", "signbit($0) != 0", NULL)},
  [WS_OP_COPYSIGN] = OF_REALS("copysign", 2, "copysign($0, $1)"),
  [WS_OP_NEXTAFTER] = {"nextafter", 2, WS_DOMAIN_FLOATING, WS_RANGE_SAME,
      KINDS(NULL, NULL, "$0 == $1 ? $1 : nextafter($0, $1)", NULL),
      "($0 != $0) | ($1 != $1) ? $0 + $1 : $0 == $1 ? $1 : "
      "ws_$h_to_f32($0 == 0 ? ($1 < 0) << 15 | 1 : ws_f32_to_$h($0) + (($1 > $0) == ($0 > 0) ? 1 : -1))"},
  [WS_OP_HEAVISIDE] = OF_REALS("heaviside", 2, "WS_WHERE($0 == 0, $1, ($0 != $0 ? $0 : $0 > 0))"),

  [WS_OP_FMAX] = {"fmax", 2, WS_DOMAIN_COMMON, WS_RANGE_SAME,
      KINDS("$0 | $1", "$0 > $1 ? $0 : $1", "WS_WHERE(($0 > $1) | ($1 != $1), $0, $1)",
            "ws_isnan_$t($1) || ws_less_equal_$t($1, $0) ? $0 : $1")},
  [WS_OP_FMIN] = {"fmin", 2, WS_DOMAIN_COMMON, WS_RANGE_SAME,
      KINDS("$0 & $1", "$0 < $1 ? $0 : $1", "WS_WHERE(($0 < $1) | ($1 != $1), $0, $1)",
            "ws_isnan_$t($1) || ws_less_equal_$t($0, $1) ? $0 : $1")},
  [WS_OP_CLIP] = {"clip", 3, WS_DOMAIN_COMMON, WS_RANGE_FIRST,
      KINDS("($0 | $1) & $2", INTEGER_MORE "ws_clip_$t(" CLIP ", $L, $H)", REAL CLIP, COMPLEX_MORE CLIP)},
  [WS_OP_NAN_TO_NUM] = {"nan_to_num", 4, WS_DOMAIN_FIRST, WS_RANGE_SAME,
      KINDS("$0", "$0", "$0 != $0 ? $1 : !isinf($0) ? $0 : $0 > 0 ? $2 : $3",
            COMPLEX_MORE "ws_nan_to_num_$t($0, $1.real, $2.real, $3.real)")},
  [WS_OP_ISCLOSE] = {"isclose", 4, WS_DOMAIN_QUOTIENT, WS_RANGE_BOOL,
      KINDS(NULL, NULL, "((fabs($0 - $1) <= $3 + $2 * fabs($1)) & isfinite($1)) | ($0 == $1)",
            COMPLEX_MORE "ws_isclose_$t($0, $1, $2.real, $3.real)")},

  [WS_OP_REAL] = {"real", 1, WS_DOMAIN_COMMON, WS_RANGE_REAL, KINDS("$0", "$0", "$0", "$0.real")},
  [WS_OP_IMAG] = {"imag", 1, WS_DOMAIN_COMMON, WS_RANGE_REAL, KINDS("0", "0", "0", "$0.imag")},
  [WS_OP_CONJ] = {"conj", 1, WS_DOMAIN_NUMERIC, WS_RANGE_SAME,
      KINDS(NULL, "$0", "$0", UNARY(conj))},
  [WS_OP_CAST] = {"cast", 2, WS_DOMAIN_LAST, WS_RANGE_SAME, ALL("$0")},
  [WS_OP_ROUND_TO_MULTIPLE] = {"round_to_multiple", 2, WS_DOMAIN_COMMON, WS_RANGE_SAME,
    KINDS(NULL, INTEGER_MORE BINARY(round_to_multiple), NULL, NULL)},

  {"bitwise_count", 1, WS_DOMAIN_NUMERIC, WS_RANGE_UINT8,
      KINDS(NULL, INTEGER_MORE UNARY(bitwise_count), NULL, NULL)},
  {"ldexp", 2, WS_DOMAIN_SCALED, WS_RANGE_SAME,
      KINDS(NULL, NULL,
            MATH(ldexp) "($0, (int)($1 < -9999 ? -9999 : $1 > 9999 ? 9999 : $1))", NULL)},
  {"binary_exponent", 1, WS_DOMAIN_FLOATING, WS_RANGE_INT32,
      KINDS(NULL, NULL, "$0 == 0 || !isfinite($0) ? 0 : ilogb($0) + 1", NULL)},
  {"i0", 1, WS_DOMAIN_QUOTIENT, WS_RANGE_SAME, KINDS(NULL, NULL, "$[bessel]" UNARY(i0), NULL)},

  WS_SPECIAL_ROWS
};
// clang-format on

const ws_op_row_t* ws_op_row(ws_op_t op) {
  return (size_t)op < WS_COUNT_OF(rows) ? &rows[op] : NULL;
}
const char* ws_op_name(ws_op_t op) { return ws_op_row(op) ? rows[op].name : NULL; }

ws_status_t ws_op_find(const char* name, ws_op_t* out_op) {
  WS_REQUIRE(name && out_op);
  for (*out_op = 0; ws_op_row(*out_op); ++*out_op)
    if (strcmp(rows[*out_op].name, name) == 0) return WS_OK;
  return WS_FAIL(WS_ERROR_NOT_FOUND, "there is no operation named '%s'", name);
}

size_t ws_op_arity(ws_op_t op) { return ws_op_row(op) ? rows[op].arity : 0; }

const char* ws_op_expression(ws_op_t op, const ws_dtype_t* domain) {
  return ws_dtype_is_half(domain) && rows[op].half ? rows[op].half
                                                   : rows[op].expressions[domain->kind];
}

// Two arrays each become a float first, so int8 and uint8 give float16.
static const ws_dtype_t* smallest_float(size_t count, const ws_operand_type_t* inputs,
                                        const ws_dtype_t* common) {
  if (common == WS_BFLOAT16) return common;
  if (count != 2 || inputs[0].weak || inputs[1].weak) return ws_dtype_promote(common, WS_FLOAT16);
  return ws_dtype_promote(ws_dtype_promote(inputs[0].dtype, WS_FLOAT16), inputs[1].dtype);
}

static const ws_dtype_t* find_domain(const ws_op_row_t* row, const ws_operand_type_t* inputs) {
  const size_t skipped = row->domain == WS_DOMAIN_CHOICE;
  const ws_dtype_t* common = ws_dtype_common(row->arity - skipped, inputs + skipped);
  switch (row->domain) {
    case WS_DOMAIN_NUMERIC: return common == WS_BOOL ? WS_INT8 : common;
    case WS_DOMAIN_QUOTIENT: return common->kind < WS_KIND_FLOAT ? WS_FLOAT64 : common;
    case WS_DOMAIN_FLOATING: return smallest_float(row->arity, inputs, common);
    case WS_DOMAIN_SCALED: return smallest_float(1, inputs, inputs[0].dtype);
    case WS_DOMAIN_TRUTH: return WS_BOOL;
    case WS_DOMAIN_DOUBLE: return ws_dtype_promote(common, WS_FLOAT64);
    case WS_DOMAIN_ROUNDED: return common == WS_BOOL ? WS_FLOAT16 : common;
    case WS_DOMAIN_FIRST: return inputs[0].dtype;
    case WS_DOMAIN_LAST: return inputs[row->arity - 1].dtype;
    default: return common;
  }
}

static bool keeps_first(ws_operand_type_t first, const ws_dtype_t* domain) {
  if (first.weak) return false;
  return ws_dtype_is_integer(domain)
             ? ws_dtype_is_integer(first.dtype)
             : domain->kind == WS_KIND_FLOAT && first.dtype->kind == WS_KIND_FLOAT;
}

ws_status_t ws_op_resolve(ws_op_t op, const ws_operand_type_t* inputs, ws_op_types_t* out_types) {
  const ws_op_row_t* row = &rows[op];
  const ws_dtype_t* domain = find_domain(row, inputs);
  const bool is_scaled = row->domain == WS_DOMAIN_SCALED;
  if (!ws_op_expression(op, domain) ||
      (is_scaled && ws_dtype_promote(inputs[1].dtype, WS_INT64) != WS_INT64)) {
    const char* remedy =
        domain == WS_BOOL ? "; use a logical operation, or convert with astype" : "";
    if (row->arity == 1)
      return WS_FAIL(WS_ERROR_TYPE, "%s does not apply to %s%s", row->name, domain->name, remedy);
    return WS_FAIL(WS_ERROR_TYPE, "%s does not apply to %s and %s%s", row->name,
                   inputs[0].dtype->name, inputs[1].dtype->name, remedy);
  }
  ws_op_types_t types = {{domain, domain, domain, domain}, domain, domain};
  if (row->domain == WS_DOMAIN_CHOICE) types.inputs[0] = WS_BOOL;
  if (row->domain == WS_DOMAIN_ORDER && domain->kind == WS_KIND_FLOAT &&
      ws_dtype_is_integer(inputs[0].dtype) && ws_dtype_is_integer(inputs[1].dtype)) {
    types.domain = WS_UINT64;
    for (int i = 0; i < 2; i++) types.inputs[i] = ws_dtype_find(inputs[i].dtype->kind, 8);
  }
  if (is_scaled) types.inputs[1] = WS_INT64;
  if (row->range == WS_RANGE_UINT8) types.result = WS_UINT8;
  if (row->range == WS_RANGE_INT32) types.result = WS_INT32;
  if (row->range == WS_RANGE_BOOL) types.result = WS_BOOL;
  if (row->range == WS_RANGE_REAL) types.result = ws_dtype_real(domain);
  if (row->range == WS_RANGE_FIRST && keeps_first(inputs[0], domain))
    types.result = inputs[0].dtype;
  *out_types = types;
  return WS_OK;
}
