#include "layout/overlap.h"

#include "base/integer.h"

// Two layouts share a byte if a sum of terms, each a stride times a count from 0 to `most`, can
// reach the distance from the lowest byte of one to the highest of the other.
typedef struct term_t {
  int64_t stride, most;
  int64_t reach, divisor;  // of this term and those after it: the largest sum, and the strides' gcd
} term_t;

typedef struct search_t {
  term_t terms[2 * WS_MAX_RANK + 2];  // largest stride first; one more, of zeros, ends them
  int count;
  int steps_left;
} search_t;

static void add_term(search_t* search, int64_t stride, int64_t most) {
  if (!stride || !most) return;
  int at = 0;
  while (at < search->count && search->terms[at].stride > stride) at++;
  if (at < search->count && search->terms[at].stride == stride) {
    search->terms[at].most += most;
    return;
  }
  for (int i = search->count++; i > at; i--) search->terms[i] = search->terms[i - 1];
  search->terms[at] = (term_t){.stride = stride, .most = most};
}

// Adds the layout's terms, and finds its lowest and highest byte.
static void add_layout(search_t* search, const ws_layout_t* layout, int64_t* low, int64_t* high) {
  *low = layout->offset;
  *high = layout->offset + layout->dtype->size - 1;
  add_term(search, 1, layout->dtype->size - 1);
  for (int axis = 0; axis < layout->ndim; axis++) {
    const int64_t most = layout->shape[axis] - 1, stride = layout->strides[axis];
    if (!most) continue;
    *(stride < 0 ? low : high) += most * stride;
    add_term(search, ws_abs(stride), most);
  }
}

static int64_t gcd(int64_t a, int64_t b) { return b ? gcd(b, a % b) : a; }

static bool reachable(search_t* search, const term_t* term, int64_t sum) {
  if (!term->stride) return sum == 0;
  if (sum % term->divisor) return false;
  const int64_t fewest = WS_MAX(0, ws_divide_up(sum - term[1].reach, term->stride));
  for (int64_t n = WS_MIN(term->most, sum / term->stride); n >= fewest; n--)
    if (--search->steps_left < 0 || reachable(search, term + 1, sum - n * term->stride))
      return true;
  return false;
}

bool ws_layout_overlaps(const ws_layout_t* a, const ws_layout_t* b) {
  if (!ws_layout_size(a) || !ws_layout_size(b)) return false;
  search_t search;
  search.count = 0;
  search.steps_left = 4096;
  int64_t a_low, a_high, b_low, b_high;
  add_layout(&search, a, &a_low, &a_high);
  add_layout(&search, b, &b_low, &b_high);
  if (a_high < b_low || b_high < a_low) return false;

  search.terms[search.count] = (term_t){0};
  for (int i = search.count - 1; i >= 0; i--) {
    term_t* term = &search.terms[i];
    term->reach = term[1].reach + term->stride * term->most;
    term->divisor = gcd(term->stride, term[1].divisor);
  }
  return reachable(&search, search.terms, b_high - a_low);
}

bool ws_layout_coincides(const ws_layout_t* input, const ws_layout_t* output) {
  if (input->offset != output->offset || input->dtype->size != output->dtype->size) return false;
  for (int axis = 0; axis < output->ndim; axis++)
    if (output->shape[axis] > 1 &&
        ws_layout_broadcast_stride(input, output->ndim, axis) != output->strides[axis])
      return false;
  return true;
}
