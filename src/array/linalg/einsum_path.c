// The order in which einsum multiplies its operands.
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "array/linalg/subscripts.h"
#include "base/memory.h"
#include "base/text.h"

// Up to this many terms, every order is tried.
enum { EXHAUSTIVE = 6 };

// The terms that are still to be multiplied.
typedef struct list_t {
  ws_sum_t* sum;
  int count, made, terms[WS_EINSUM_MAX_OPERANDS];
} list_t;

static list_t list_operands(ws_sum_t* sum) {
  list_t list = {sum, .count = sum->count};
  for (int i = 0; i < sum->count; i++) list.terms[i] = i;
  return list;
}

static double size_of(const ws_sum_t* sum, ws_label_set_t labels) {
  double size = 1;
  for (int half = 0; half < 2; half++)
    for (uint64_t bits = (uint64_t)(labels >> 64 * half); bits; bits &= bits - 1)
      size *= (double)sum->extents[64 * half + __builtin_ctzll(bits)];
  return size < HUGE_VAL ? size : HUGE_VAL;  // infinity times zero too
}

// Returns the place that the term had.
static int take(list_t* list, int term) {
  int place = 0;
  while (list->terms[place] != term) place++;
  list->count--;
  memmove(&list->terms[place], &list->terms[place + 1],
          (size_t)(list->count - place) * sizeof(int));
  return place;
}

// Returns the new term.
static int join(list_t* list, int a, int b) {
  ws_sum_t* sum = list->sum;
  take(list, a);
  take(list, b);
  ws_label_set_t needed = ws_label_set(&sum->output);
  for (int i = 0; i < list->count; i++) needed |= sum->kept[list->terms[i]];
  const int term = sum->count + list->made;
  sum->kept[term] = (sum->kept[a] | sum->kept[b]) & needed;
  sum->steps[list->made][0] = a;
  sum->steps[list->made++][1] = b;
  return list->terms[list->count++] = term;
}

// Of the pairs that share a label, if any do, joins the one whose product saves the most memory.
static void join_greedily(list_t* list) {
  const ws_sum_t* sum = list->sum;
  ws_label_set_t once = 0, twice = 0, needed = ws_label_set(&sum->output);
  for (int i = 0; i < list->count; i++) {
    const ws_label_set_t own = sum->kept[list->terms[i]];
    needed |= twice & own;
    twice |= once & own;
    once |= own;
  }
  int best[] = {0, 1};
  bool best_shares = false;
  double least = HUGE_VAL;
  for (int i = 0; i < list->count; i++)
    for (int j = i + 1; j < list->count; j++) {
      const ws_label_set_t a = sum->kept[list->terms[i]], b = sum->kept[list->terms[j]];
      const bool shares = (a & b) != 0;
      if (best_shares && !shares) continue;
      const double growth =
          size_of(sum, (a ^ b) | (a & needed)) - size_of(sum, a) - size_of(sum, b);
      if (shares == best_shares && !(growth < least)) continue;
      best[0] = i, best[1] = j, best_shares = shares, least = growth;
    }
  join(list, list->terms[best[0]], list->terms[best[1]]);
}

// A subset's bits are places in `terms`. Returns its product.
// NOLINTNEXTLINE(misc-no-recursion): no deeper than EXHAUSTIVE
static int join_subset(list_t* list, const int* terms, const int* cuts, int subset) {
  if (!(subset & (subset - 1))) return terms[__builtin_ctz((unsigned)subset)];
  const int a = join_subset(list, terms, cuts, cuts[subset]);
  return join(list, a, join_subset(list, terms, cuts, subset ^ cuts[subset]));
}

// A product costs its multiplications and its results.
static void join_best(list_t* list) {
  const ws_sum_t* sum = list->sum;
  const int all = (1 << list->count) - 1;
  ws_label_set_t had[1 << EXHAUSTIVE] = {0}, kept[1 << EXHAUSTIVE];
  const ws_label_set_t output = ws_label_set(&sum->output);
  double costs[1 << EXHAUSTIVE] = {0};
  int cuts[1 << EXHAUSTIVE] = {0}, terms[EXHAUSTIVE];
  memcpy(terms, list->terms, sizeof terms);
  for (int subset = 1; subset <= all; subset++)
    had[subset] = had[subset & (subset - 1)] | sum->kept[terms[__builtin_ctz((unsigned)subset)]];
  for (int subset = 1; subset <= all; subset++) {
    kept[subset] = had[subset] & (output | had[all ^ subset]);
    for (int a = (subset - 1) & subset; a; a = (a - 1) & subset) {
      if (!(a & subset & -subset)) continue;
      const int b = subset ^ a;
      const double cost =
          costs[a] + costs[b] + size_of(sum, kept[a] | kept[b]) + size_of(sum, kept[subset]);
      if (!cuts[subset] || cost <= costs[subset]) costs[subset] = cost, cuts[subset] = a;
    }
  }
  join_subset(list, terms, cuts, all);
}

// Returns whether the path is a valid one.
static bool follow(list_t* list, const int64_t* path, size_t length) {
  int chosen[WS_EINSUM_MAX_OPERANDS], count = 0;
  for (size_t at = 0; at < length; at++) {
    if (path[at] != -1) {
      if (path[at] < 0 || path[at] >= list->count) return false;
      for (int i = 0; i < count; i++)
        if (chosen[i] == list->terms[path[at]]) return false;
      chosen[count++] = list->terms[path[at]];
      continue;
    }
    if (!count) return false;
    int term = chosen[0];
    for (int i = 1; i < count; i++) term = join(list, term, chosen[i]);
    take(list, term);
    list->terms[list->count++] = term;
    count = 0;
  }
  return !count && list->count == 1;
}

static ws_status_t plan(ws_sum_t* sum, ws_array_t* const* operands, const ws_einsum_desc_t* desc) {
  // What only one operand has is summed before any product.
  ws_label_set_t seen = 0, needed = ws_label_set(&sum->output);
  for (int i = 0; i < sum->count; i++) {
    sum->kept[i] = ws_sum_own_labels(sum, i, operands[i]);
    needed |= seen & sum->kept[i];
    seen |= sum->kept[i];
  }
  for (int i = 0; i < sum->count; i++) sum->kept[i] &= needed;
  list_t list = list_operands(sum);
  if (desc->path)
    return follow(&list, desc->path, desc->path_length)
               ? WS_OK
               : WS_FAIL(WS_ERROR_VALUE, "einsum: the path does not join %d operands into one",
                         sum->count);
  while (list.count > EXHAUSTIVE) join_greedily(&list);
  join_best(&list);
  return WS_OK;
}

ws_status_t ws_sum_plan(const char* subscripts, size_t count, ws_array_t* const* operands,
                        const ws_einsum_desc_t* desc, const ws_dtype_t** out_dtype,
                        ws_sum_t** out_sum) {
  WS_REQUIRE(subscripts && operands);
  ws_einsum_desc_t given = {0};
  if (desc) WS_TRY(ws_desc_read(desc, sizeof given, &given));
  ws_sum_t* sum = ws_malloc(sizeof *sum);
  if (!sum) return WS_FAIL_HOST_MEMORY();
  ws_status_t status = ws_sum_parse(subscripts, count, operands, sum);
  if (!status) status = plan(sum, operands, &given);
  if (status) {
    free(sum);
    return status;
  }
  *out_dtype = given.dtype;
  *out_sum = sum;
  return WS_OK;
}

static void describe_labels(ws_text_t* text, ws_label_set_t labels, const char* after) {
  for (int label = 0; label < WS_LABELS; label++)
    if (labels & ws_label_bit(label)) ws_text_printf(text, "%c", ws_label_name(label));
  ws_text_append(text, after);
}

static void describe_size(ws_text_t* text, double size) {
  char digits[320];
  const int length = snprintf(digits, sizeof digits, "%.0f", size);
  for (int i = 0; i < length; i++)
    ws_text_printf(text, "%s%c", i && (length - i) % 3 == 0 ? "," : "", digits[i]);
  ws_text_append(text, " terms");
}

ws_status_t ws_einsum_path(const char* subscripts, size_t count, ws_array_t* const* operands,
                           const ws_einsum_desc_t* desc, int64_t* out_pairs,
                           char** out_description) {
  WS_REQUIRE(out_pairs && out_description);
  const ws_dtype_t* dtype;
  ws_sum_t* sum;
  WS_TRY(ws_sum_plan(subscripts, count, operands, desc, &dtype, &sum));
  ws_text_t text = {0};
  ws_text_printf(&text, "%s: ", subscripts);
  describe_size(&text, size_of(sum, ws_label_bit(WS_LABELS) - 1));
  ws_text_append(&text, " if it were summed at once");
  for (int step = 0; step + 1 < sum->count; step++) {
    const ws_label_set_t a = sum->kept[sum->steps[step][0]], b = sum->kept[sum->steps[step][1]];
    ws_text_append(&text, "\n  ");
    describe_labels(&text, a, ",");
    describe_labels(&text, b, "->");
    describe_labels(&text, sum->kept[sum->count + step], ": ");
    describe_size(&text, size_of(sum, a | b));
  }
  const ws_status_t status = ws_text_status(&text);
  list_t list = list_operands(sum);
  for (int step = 0; !status && step + 1 < sum->count; step++) {
    const int first = take(&list, sum->steps[step][0]), second = take(&list, sum->steps[step][1]);
    *out_pairs++ = WS_MIN(first, second);
    *out_pairs++ = second >= first ? second + 1 : first;
    list.terms[list.count++] = sum->count + step;
  }
  free(sum);
  if (status)
    ws_text_free(&text);
  else
    *out_description = text.data;
  return status;
}
