#include "codegen/op_table.h"

// clang-format off
#define KINDS(boolean, integer, real, complex) {boolean, integer, integer, real, complex}
#define ALL(expression) KINDS(expression, expression, expression, expression)
#define UNARY(helper) "ws_" #helper "_$t($0)"
#define BINARY(helper) "ws_" #helper "_$t($0, $1)"
#define WRAPPING(operator) "($U)$0 " #operator " ($U)$1"
#define COMPARISON(name, operator, complex) \
  {name, 2, WS_DOMAIN_ORDER, WS_RANGE_BOOL, \
   KINDS("$0 " #operator " $1", "$0 " #operator " $1", "$0 " #operator " $1", complex)}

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
      KINDS(NULL, BINARY(floor_divide), BINARY(floor_divide), NULL)},
  [WS_OP_REMAINDER] = {"remainder", 2, WS_DOMAIN_NUMERIC, WS_RANGE_SAME,
      KINDS(NULL, BINARY(remainder), BINARY(remainder), NULL)},
  [WS_OP_POW] = {"pow", 2, WS_DOMAIN_NUMERIC, WS_RANGE_SAME, ALL(BINARY(pow))},
  [WS_OP_NEGATIVE] = {"negative", 1, WS_DOMAIN_COMMON, WS_RANGE_SAME,
      KINDS(NULL, "-($U)$0", "-$0", UNARY(negative))},
  [WS_OP_POSITIVE] = {"positive", 1, WS_DOMAIN_COMMON, WS_RANGE_SAME, KINDS(NULL, "$0", "$0", "$0")},
  [WS_OP_ABS] = {"abs", 1, WS_DOMAIN_COMMON, WS_RANGE_REAL,
      KINDS("$0", "$0 < 0 ? -($U)$0 : ($U)$0", "fabs($0)", UNARY(abs))},
  [WS_OP_SQUARE] = {"square", 1, WS_DOMAIN_NUMERIC, WS_RANGE_SAME,
      KINDS(NULL, "($U)$0 * ($U)$0", "$0 * $0", "ws_multiply_$t($0, $0)")},
  [WS_OP_SQRT] = {"sqrt", 1, WS_DOMAIN_FLOATING, WS_RANGE_SAME,
      KINDS(NULL, NULL, "sqrt($0)", UNARY(sqrt))},
  [WS_OP_MAXIMUM] = {"maximum", 2, WS_DOMAIN_COMMON, WS_RANGE_SAME,
      KINDS("$0 | $1", "$0 > $1 ? $0 : $1", "($0 > $1) | ($0 != $0) ? $0 : $1",
            "ws_isnan_$t($0) || ws_less_equal_$t($1, $0) ? $0 : $1")},
  [WS_OP_MINIMUM] = {"minimum", 2, WS_DOMAIN_COMMON, WS_RANGE_SAME,
      KINDS("$0 & $1", "$0 < $1 ? $0 : $1", "($0 < $1) | ($0 != $0) ? $0 : $1",
            "ws_isnan_$t($0) || ws_less_equal_$t($0, $1) ? $0 : $1")},

  [WS_OP_EQUAL] = COMPARISON("equal", ==, BINARY(equal)),
  [WS_OP_NOT_EQUAL] = COMPARISON("not_equal", !=, "!" BINARY(equal)),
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

  [WS_OP_WHERE] = {"where", 3, WS_DOMAIN_CHOICE, WS_RANGE_SAME, ALL("$0 ? $1 : $2")},
};
// clang-format on

const ws_op_row_t* ws_op_row(ws_op_t op) {
  return (size_t)op < WS_COUNT_OF(rows) ? &rows[op] : NULL;
}
const char* ws_op_name(ws_op_t op) { return ws_op_row(op) ? rows[op].name : NULL; }
size_t ws_op_arity(ws_op_t op) { return ws_op_row(op) ? rows[op].arity : 0; }

static const ws_dtype_t* find_domain(const ws_op_row_t* row, const ws_operand_type_t* inputs) {
  const size_t skipped = row->domain == WS_DOMAIN_CHOICE;
  const ws_dtype_t* common = ws_dtype_common(row->arity - skipped, inputs + skipped);
  switch (row->domain) {
    case WS_DOMAIN_NUMERIC: return common == WS_BOOL ? WS_INT8 : common;
    case WS_DOMAIN_QUOTIENT: return common->kind < WS_KIND_FLOAT ? WS_FLOAT64 : common;
    case WS_DOMAIN_FLOATING: return ws_dtype_promote(common, WS_FLOAT16);
    case WS_DOMAIN_TRUTH: return WS_BOOL;
    default: return common;
  }
}

ws_status_t ws_op_resolve(ws_op_t op, const ws_operand_type_t* inputs, ws_op_types_t* out_types) {
  const ws_op_row_t* row = &rows[op];
  const ws_dtype_t* domain = find_domain(row, inputs);
  if (!row->expressions[domain->kind]) {
    const char* remedy =
        domain == WS_BOOL ? "; use a logical operation, or convert with astype" : "";
    if (row->arity == 1)
      return WS_FAIL(WS_ERROR_TYPE, "%s does not apply to %s%s", row->name, domain->name, remedy);
    return WS_FAIL(WS_ERROR_TYPE, "%s does not apply to %s and %s%s", row->name,
                   inputs[0].dtype->name, inputs[1].dtype->name, remedy);
  }
  ws_op_types_t types = {{domain, domain, domain}, domain, domain};
  if (row->domain == WS_DOMAIN_CHOICE) types.inputs[0] = WS_BOOL;
  if (row->domain == WS_DOMAIN_ORDER && domain->kind == WS_KIND_FLOAT &&
      ws_dtype_is_integer(inputs[0].dtype) && ws_dtype_is_integer(inputs[1].dtype)) {
    types.domain = WS_UINT64;
    for (int i = 0; i < 2; i++) types.inputs[i] = ws_dtype_find(inputs[i].dtype->kind, 8);
  }
  if (row->range == WS_RANGE_BOOL) types.result = WS_BOOL;
  if (row->range == WS_RANGE_REAL) types.result = ws_dtype_real(domain);
  *out_types = types;
  return WS_OK;
}
