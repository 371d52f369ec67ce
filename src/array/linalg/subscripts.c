#include "array/linalg/subscripts.h"

#include <inttypes.h>
#include <string.h>

static const char letters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

char ws_label_name(int label) {
  return (char)(label < WS_MAX_RANK ? '.' : letters[label - WS_MAX_RANK]);
}

// The subscripts of one operand, or of the output.
typedef struct term_t {
  ws_labels_t letters;
  int dots;  // how many letters come before "...", or -1
} term_t;

// Moves `*at` to the comma, the arrow or the end that follows the term.
static ws_status_t read_term(const char* text, const char** at, term_t* out_term) {
  *out_term = (term_t){.dots = -1};
  ws_labels_t* found = &out_term->letters;
  for (; **at && **at != ',' && strncmp(*at, "->", 2) != 0; ++*at) {
    const char* letter = strchr(letters, **at);
    if (letter && found->count == WS_MAX_RANK)
      return WS_FAIL(WS_ERROR_VALUE, "einsum: '%.200s' names more than %d axes of one array", text,
                     WS_MAX_RANK);
    if (letter) {
      found->items[found->count++] = (uint8_t)(WS_MAX_RANK + (letter - letters));
    } else if (out_term->dots < 0 && !strncmp(*at, "...", 3)) {
      out_term->dots = found->count;
      *at += 2;
    } else if (**at != ' ') {
      return WS_FAIL(
          WS_ERROR_VALUE,
          "einsum's subscripts are letters, and at most one '...' for each array, not '%s'", text);
    }
  }
  return WS_OK;
}

static ws_labels_t spell_out(const term_t* term, int dotted) {
  ws_labels_t labels = {0};
  for (int i = 0; i <= term->letters.count; i++) {
    for (int left = dotted; i == term->dots && left; left--)
      labels.items[labels.count++] = (uint8_t)(WS_MAX_RANK - left);
    if (i < term->letters.count) labels.items[labels.count++] = term->letters.items[i];
  }
  return labels;
}

// An axis of extent one stretches to match other operands, but not its own.
static ws_status_t take_extents(ws_sum_t* sum, int i, const ws_layout_t* layout) {
  const uint8_t* labels = sum->inputs[i].items;
  for (int axis = 0; axis < layout->ndim; axis++) {
    const int64_t extent = layout->shape[axis];
    const int64_t first =
        layout->shape[(const uint8_t*)memchr(labels, labels[axis], (size_t)axis + 1) - labels];
    int64_t* known = &sum->extents[labels[axis]];
    if (first != extent || (*known != extent && *known != 1 && extent != 1))
      return WS_FAIL(WS_ERROR_VALUE,
                     "einsum: the extents of '%c%s' differ: %" PRId64 ", and %" PRId64
                     " in operand %d, of shape %s",
                     ws_label_name(labels[axis]), labels[axis] < WS_MAX_RANK ? ".." : "",
                     first != extent ? first : *known, extent, i, WS_SHAPE_TEXT(layout));
    if (extent != 1) *known = extent;
  }
  return WS_OK;
}

// `at` is what follows the operands' subscripts.
static ws_status_t read_output(const char* text, const char* at, int dotted, ws_sum_t* sum) {
  int uses[WS_LABELS] = {0};
  for (int i = 0; i < sum->count; i++)
    for (int axis = 0; axis < sum->inputs[i].count; axis++) uses[sum->inputs[i].items[axis]]++;
  term_t term = {.dots = 0};
  if (*at) {
    at += 2;
    WS_TRY(read_term(text, &at, &term));
    if (*at) return WS_FAIL(WS_ERROR_VALUE, "einsum: '%s' has more than one output", text);
  } else {
    for (int label = WS_MAX_RANK; label < WS_LABELS; label++)
      if (uses[label] == 1) term.letters.items[term.letters.count++] = (uint8_t)label;
  }
  if (dotted && term.dots < 0)
    return WS_FAIL(WS_ERROR_VALUE,
                   "einsum: the output of '%s' needs '...' for the axes that it covers", text);
  if (dotted + term.letters.count > WS_MAX_RANK)
    return WS_FAIL(WS_ERROR_VALUE, "einsum: the output of '%s' has more than %d axes", text,
                   WS_MAX_RANK);
  sum->output = spell_out(&term, dotted);
  for (int axis = 0; axis < sum->output.count; axis++) {
    if (!uses[sum->output.items[axis]])
      return WS_FAIL(WS_ERROR_VALUE,
                     "einsum: the output of '%s' repeats a letter, or has a new one", text);
    uses[sum->output.items[axis]] = 0;
  }
  return WS_OK;
}

ws_status_t ws_sum_parse(const char* subscripts, size_t count, ws_array_t* const* operands,
                         ws_sum_t* out_sum) {
  if (!count || count > WS_EINSUM_MAX_OPERANDS)
    return WS_FAIL(WS_ERROR_VALUE, "einsum takes 1 to %d operands, not %zu", WS_EINSUM_MAX_OPERANDS,
                   count);
  size_t named = 1;
  for (const char* at = subscripts; *at && *at != '-'; at++) named += *at == ',';
  if (named != count)
    return WS_FAIL(WS_ERROR_VALUE, "einsum: '%s' names %zu operands, but got %zu", subscripts,
                   named, count);
  out_sum->count = (int)count;
  for (int label = 0; label < WS_LABELS; label++) out_sum->extents[label] = 1;
  const char* at = subscripts;
  int most_dotted = 0;
  for (int i = 0; i < out_sum->count; i++) {
    WS_REQUIRE(operands[i]);
    const ws_layout_t* layout = &operands[i]->operand.layout;
    term_t term;
    at += i > 0;
    WS_TRY(read_term(subscripts, &at, &term));
    const int dotted = layout->ndim - term.letters.count;
    if (dotted < 0 || (dotted && term.dots < 0))
      return WS_FAIL(WS_ERROR_VALUE,
                     "einsum: the subscripts '%s' do not fit operand %d, of shape %s", subscripts,
                     i, WS_SHAPE_TEXT(layout));
    out_sum->inputs[i] = spell_out(&term, dotted);
    WS_TRY(take_extents(out_sum, i, layout));
    most_dotted = WS_MAX(most_dotted, dotted);
  }
  return read_output(subscripts, at, most_dotted, out_sum);
}

ws_label_set_t ws_sum_own_labels(const ws_sum_t* sum, int i, const ws_array_t* operand) {
  ws_label_set_t own = 0;
  for (int axis = 0; axis < sum->inputs[i].count; axis++) {
    const int label = sum->inputs[i].items[axis];
    if (ws_array_shape(operand)[axis] == sum->extents[label]) own |= ws_label_bit(label);
  }
  return own;
}
