#include "ops/reduce/reducer.h"

#include <inttypes.h>

#include "base/embedded.h"
#include "base/token.h"
#include "graph/define.h"
#include "graph/emit.h"
#include "runtime/compile/kernel_name.h"

static const struct {
  const char* label;
  const char* files[3];  // none for a sum, whose file depends on the items
  bool is_variant;
} rows[] = {
    [WS_REDUCER_SUM] = {"sum", {NULL}, false},
    [WS_REDUCER_MEAN] = {"mean", {NULL}, true},
    [WS_REDUCER_PRODUCT] = {"prod", {"reduce/product.h", "reduce/plain.h"}, false},
    [WS_REDUCER_MAXIMUM] = {"max", {"reduce/order.h", "reduce/extreme.h", "reduce/plain.h"}, false},
    [WS_REDUCER_MINIMUM] = {"min", {"reduce/order.h", "reduce/extreme.h", "reduce/plain.h"}, true},
    [WS_REDUCER_FIRST_MAXIMUM] = {"argmax", {"reduce/order.h", "reduce/position.h"}, false},
    [WS_REDUCER_FIRST_MINIMUM] = {"argmin", {"reduce/order.h", "reduce/position.h"}, true},
    [WS_REDUCER_VARIANCE] = {"var", {"reduce/variance.h"}, false},
    [WS_REDUCER_DEVIATION] = {"std", {"reduce/variance.h"}, true},
    [WS_REDUCER_CUSTOM] = {"", {"reduce/custom.h", "reduce/plain.h"}, false},
};

const ws_dtype_t* ws_reducer_real(ws_reducer_t reducer, const ws_dtype_t* item) {
  if (item->kind < WS_KIND_FLOAT) return ws_reducer_finds_spread(reducer) ? WS_FLOAT64 : NULL;
  return ws_dtype_is_record(item) ? NULL : ws_dtype_real(item);
}

int ws_reducer_state_size(ws_reducer_t reducer, const ws_dtype_t* item) {
  const bool is_floating = item->kind >= WS_KIND_FLOAT;
  switch (reducer) {
    case WS_REDUCER_SUM:
    case WS_REDUCER_MEAN: return is_floating ? 2 * item->size : 8;
    case WS_REDUCER_PRODUCT: return is_floating ? item->size : 8;
    case WS_REDUCER_FIRST_MAXIMUM:
    case WS_REDUCER_FIRST_MINIMUM: return 8 + WS_MAX(item->size, 8);
    case WS_REDUCER_VARIANCE:
    case WS_REDUCER_DEVIATION:
      return (item->kind == WS_KIND_COMPLEX ? 6 : 4) * ws_reducer_real(reducer, item)->size;
    default: return item->size;
  }
}

// The item's highest value, or its lowest.
static void emit_worst(const ws_dtype_t* item, bool is_highest, ws_text_t* source) {
  const uint64_t ones = item == WS_BOOL ? 1 : UINT64_MAX >> (64 - 8 * WS_MIN(item->size, 8));
  if (item->kind >= WS_KIND_FLOAT)
    ws_text_printf(source, "#define WS_WORST %sINFINITY\n", is_highest ? "" : "-");
  else if (item->kind == WS_KIND_SIGNED)
    ws_text_printf(source, "#define WS_WORST %s%" PRIu64 "\n", is_highest ? "" : "-1 - ", ones / 2);
  else
    ws_text_printf(source, "#define WS_WORST %" PRIu64 "u\n", is_highest ? ones : 0);
}

void ws_reducer_emit(ws_reducer_t reducer, const ws_dtype_t* item, int operand,
                     const ws_dtype_t* result, ws_text_t* source) {
  const bool is_floating = item->kind >= WS_KIND_FLOAT && !ws_dtype_is_record(item);
  const ws_dtype_t* real = ws_reducer_real(reducer, item);
  ws_text_printf(source,
                 "#define WS_ITEM %s\n#define WS_ITEM_SIZE %d\n"
                 "#define WS_ITEM_OF(values) (values)->a%d\n"
                 "#define WS_FLOATING %d\n#define WS_PARTS %d\n#define WS_REAL %s\n"
                 "#define WS_OF(name) name##_%s\n",
                 item->storage_type, item->size, operand, is_floating,
                 item->kind == WS_KIND_COMPLEX ? 2 : !ws_dtype_is_record(item),
                 real ? real->compute_type : "float", item->tag);
  ws_text_printf(source,
                 "#define WS_RESULT %s\n#define WS_RESULT_SIZE %d\n#define WS_AS_RESULT %s\n"
                 "#define WS_VARIANT %d\n",
                 result->storage_type, result->size,
                 ws_dtype_is_half(result) ? ws_packer(result).text : "", rows[reducer].is_variant);
  ws_text_printf(source, WS_LABEL_MARK "%s\n", rows[reducer].label);
  ws_text_printf(source, "#define WS_BOOLEAN %d\n", item == WS_BOOL);
  emit_worst(item, rows[reducer].is_variant, source);
  ws_embedded_append(source, "reduce/item.h");
  const char* const* files = rows[reducer].files;
  if (!files[0])
    ws_embedded_append(source, is_floating ? "reduce/float_sum.h" : "reduce/integer_sum.h");
  for (size_t i = 0; i < WS_COUNT_OF(rows[0].files) && files[i]; i++)
    ws_embedded_append(source, files[i]);
  ws_text_append(source, "#undef WS_OF\n");
}

static void emit_each(const char* words, const char* format, int number, ws_text_t* source) {
  for (ws_token_t word; (word = ws_token_next(&words)).length;) {
    ws_text_printf(source, "#undef %.*s\n", (int)word.length, word.start);
    if (format)
      ws_text_printf(source, "#define %.*s %.*s%s%d\n", (int)word.length, word.start,
                     (int)word.length, word.start, format, number);
  }
}

void ws_fold_emit(const ws_fold_t* fold, const ws_dtype_t* item, int number, const char* file,
                  ws_text_t* source) {
  static const char names[] =
      "ws_item_t ws_real_t ws_result_t ws_divisor_t ws_run_t ws_state_t ws_best_t ws_offset_t "
      "ws_part "
      "ws_begin ws_step ws_close ws_identity ws_merge ws_finish ws_total ws_worst ws_beats ws_flip "
      "ws_as_best ws_as_item ws_conclude ws_fold ws_share ws_shuffle";
  static const char macros[] =
      "WS_ITEM WS_ITEM_SIZE WS_ITEM_OF WS_FLOATING WS_PARTS WS_REAL WS_RESULT WS_RESULT_SIZE "
      "WS_VARIANT WS_BOOLEAN WS_WORST WS_AS_RESULT WS_BIAS WS_RUN_PACKS WS_TOP "
      "WS_BEATS";
  emit_each(names, "_r", number, source);
  ws_reducer_emit(fold->reducer, item, 0, fold->result, source);
  ws_source_define(source, "WS_CORRECTION", fold->correction);
  ws_source_define(source, "WS_REAL_DIVISOR", ws_reducer_real(fold->reducer, item) != NULL);
  ws_embedded_append(source, "reduce/member.h");
  if (file) ws_embedded_append(source, file);
  emit_each(names, NULL, 0, source);
  emit_each(macros, NULL, 0, source);
}

const ws_dtype_t* ws_fold_results(int count) {
#define RESULTS(n)                                                           \
  {                                                                          \
    WS_DTYPE_RECORD, WS_KIND_RECORD, (n)*WS_FOLD_RESULT_BYTES, 8, "results", \
        .storage_type = "ws_result_t"                                        \
  }
  static const ws_dtype_t types[WS_MAX_FOLDS] = {RESULTS(1), RESULTS(2), RESULTS(3),
                                                 RESULTS(4), RESULTS(5), RESULTS(6)};
  return &types[count - 1];
}
