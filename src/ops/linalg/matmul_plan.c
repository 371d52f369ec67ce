#include "ops/linalg/matmul_plan.h"

enum {
  THREADS = 256,
  LONG_SUM = 2 * THREADS,  // enough terms for a block to share
  PANEL_THREADS = 128,     // at least, and along a row at most
  PANEL_BYTES = 512,       // of each staged column of A
  PACK_BYTES = 16,
  SECTOR_BYTES = 32,
  // With fewer results, a kernel compiled for the length of its sums would never repay the compile.
  MANY_RESULTS = 1 << 12,
  CPU_BLOCK_WORK = 1 << 18,  // multiplications
};

static int sum_size(const ws_product_t* product) {
  return WS_MAX(product->operands[WS_A]->layout.dtype->size, 4);
}

static int power_above(int64_t x, int least, int most) {
  return x >= most ? most : WS_MAX(1 << ws_log2_up((uint64_t)x), least);
}

// Whether the operand's rows are made of aligned packs of `width` elements.
static bool has_packs(const ws_product_t* product, int operand, int width) {
  const ws_layout_t* layout = &product->operands[operand]->layout;
  int64_t bits = layout->offset / layout->dtype->size | layout->shape[product->rank + 1];
  for (int axis = 0; axis <= product->rank; axis++)
    bits |= ws_product_stride(product, operand, axis);
  return ws_column_stride(product, operand) == 1 && !(bits & (width - 1));
}

static int widest_pack(const ws_product_t* product, int operand) {
  int width = PACK_BYTES / sum_size(product);
  while (width > 1 && !has_packs(product, operand, width)) width /= 2;
  return width;
}

static int64_t count_units(const ws_product_t* product, int64_t rows, int64_t columns) {
  return product->count * ws_divide_up(product->m, rows) * ws_divide_up(product->n, columns);
}

// Where there are too few units to fill the device, splits the sums into parts of at least `least`
// terms.
static void split_sums(const ws_product_t* product, int64_t units_wanted, int64_t least,
                       ws_matmul_plan_t* plan) {
  const int64_t units = count_units(product, plan->rows, plan->columns);
  const int64_t splits = WS_MIN(units_wanted / units, product->k / least);
  if (splits < 2) return;
  plan->span = ws_round_up(ws_divide_up(product->k, splits), 32);
  plan->splits = ws_divide_up(product->k, plan->span);
}

static bool is_along_sum(int64_t term_stride, int64_t line_stride) {
  return !line_stride || ws_abs(term_stride) < ws_abs(line_stride);
}

static void plan_direct(const ws_product_t* product, bool is_large, ws_matmul_plan_t* plan) {
  ws_matmul_kind_t* kind = &plan->kind;
  kind->method = WS_MATMUL_DIRECT;
  kind->columns = is_large ? widest_pack(product, WS_C) : 1;
  kind->k = is_large && product->k <= WS_SHORT_SUM ? (int)product->k : 0;
  kind->widths[WS_A] = is_large ? widest_pack(product, WS_A) : 1;
  kind->widths[WS_B] = has_packs(product, WS_B, kind->columns) ? kind->columns : 1;
  const int load_bytes = kind->k * (kind->columns + 1) * sum_size(product);
  kind->depth = !kind->k || load_bytes > 160 ? 1 : load_bytes > 64 ? 2 : 4;
  plan->rows = 1;
  plan->columns = kind->columns;
  plan->units_in_block = (int64_t)THREADS * kind->depth;
}

static int64_t lowest_bit(int64_t x) { return x & -x; }

// Sets how a panel aligns its writes, and returns how many columns early a row may start.
static int64_t align_panel(const ws_product_t* product, ws_matmul_plan_t* plan) {
  ws_matmul_kind_t* kind = &plan->kind;
  const ws_layout_t* c = &product->operands[WS_C]->layout;
  kind->widths[WS_C] = 1;
  if (ws_column_stride(product, WS_C) != 1) return 0;
  int64_t starts = c->offset / c->dtype->size;
  for (int axis = 0; axis <= product->rank; axis++)
    starts |= ws_product_stride(product, WS_C, axis);
  const int64_t widest = (int64_t)PANEL_THREADS * kind->columns;
  for (int64_t alignment = SECTOR_BYTES / c->dtype->size; alignment >= kind->columns;
       alignment /= 2) {
    const int64_t period = alignment / lowest_bit(ws_row_stride(product, WS_C) | alignment);
    const int64_t early = alignment - lowest_bit(starts | alignment);
    // It must leave a block enough rows to repay its loads, and should not cost another block.
    if ((period > 1 && product->m < 16 * period) ||
        (alignment > kind->columns && product->n <= widest && product->n + early > widest))
      continue;
    kind->widths[WS_C] = kind->columns;
    plan->period = period;
    plan->alignment = alignment;
    return early;
  }
  return 0;
}

static void plan_panel(const ws_product_t* product, ws_matmul_plan_t* plan) {
  ws_matmul_kind_t* kind = &plan->kind;
  kind->method = WS_MATMUL_PANEL;
  kind->k = (int)product->k;
  kind->rows = PANEL_BYTES / sum_size(product);
  kind->columns = PACK_BYTES / sum_size(product);
  const int64_t breadth = product->n + align_panel(product, plan);
  const int64_t height = ws_divide_up(product->m, plan->period);
  kind->across = power_above(ws_divide_up(breadth, kind->columns), 16, PANEL_THREADS);
  kind->threads = WS_MAX(PANEL_THREADS, 2 * kind->across);
  plan->columns = (int64_t)kind->across * kind->columns;
  plan->across = ws_divide_up(breadth, plan->columns);
  const int64_t shared = (plan->columns + kind->rows + 4) * (product->k + 3) * sum_size(product);
  kind->is_along_sum[WS_B] =
      product->k > 1 && shared <= product->device->target->max_shared &&
      is_along_sum(ws_row_stride(product, WS_B), ws_column_stride(product, WS_B));
  const int64_t blocks_wanted = INT64_C(8) * product->device->target->compute_units;
  int64_t rows = kind->rows;
  while (rows > 8 && count_units(product, rows, plan->columns) < blocks_wanted) rows /= 2;
  plan->rows = ws_divide_up(height, ws_divide_up(height, rows));
  plan->down = ws_divide_up(height, plan->rows) * plan->period;
}

static void plan_deep(const ws_product_t* product, ws_matmul_plan_t* plan) {
  ws_matmul_kind_t* kind = &plan->kind;
  kind->method = WS_MATMUL_DEEP;
  plan->rows = kind->rows = power_above(product->m, 2, 4);
  plan->columns = kind->columns = power_above(product->n, 2, 4);
  split_sums(product, INT64_C(16) * product->device->target->compute_units, INT64_C(8) * THREADS,
             plan);
}

static void plan_tiled(const ws_product_t* product, ws_matmul_plan_t* plan) {
  ws_matmul_kind_t* kind = &plan->kind;
  const int64_t m = product->m, n = product->n, processors = product->device->target->compute_units;
  const int size = sum_size(product);
  kind->method = WS_MATMUL_TILED;
  kind->across = n <= 8 && m > 16 ? 4 : m <= 8 && n > 16 ? THREADS / 4 : 16;
  int down = THREADS / kind->across;
  // Larger tiles read less, as long as there are enough of them. OpenCL on a CPU takes many seconds
  // to compile a large or deep one.
  const bool is_gpu = product->device->target->is_gpu;
  int most = kind->across != 16 ? 2 : size == 4 && is_gpu ? 8 : 4;
  if (most == 8 && count_units(product, 128, 128) < processors) most = 4;
  if (most == 4 && count_units(product, 64, 64) * ws_divide_up(product->k, 256) < processors)
    most = 2;
  kind->rows = power_above(ws_divide_up(m, down), 1, most);
  kind->columns = power_above(ws_divide_up(n, kind->across), 1, most);
  if (size <= 8 && ws_product_fits_tile(product)) {
    kind->across = (int)ws_round_up(n, 16) / 4;
    kind->columns = 4;
    kind->rows = size == 4 && WS_MIN(m, n) > 48 ? 8 : 4;
    down = (int)ws_round_up(m, 16) / kind->rows;
    kind->threads = down * kind->across;
  }
  const int run = WS_MIN(kind->columns, PACK_BYTES / size);
  kind->widths[WS_C] = has_packs(product, WS_C, run) ? run : 1;
  plan->rows = (int64_t)down * kind->rows;
  plan->columns = (int64_t)kind->across * kind->columns;
  const int results = kind->rows * kind->columns;
  kind->depth = results > 32 ? 8 : results > 4 && size == 4 ? 16 : 128 / size;
  if (!is_gpu) kind->depth = 4;
  kind->is_along_sum[WS_A] =
      is_along_sum(ws_column_stride(product, WS_A), ws_row_stride(product, WS_A));
  kind->is_along_sum[WS_B] =
      is_along_sum(ws_row_stride(product, WS_B), ws_column_stride(product, WS_B));
  split_sums(product, (most == 8 ? 2 : most == 4 ? 4 : 16) * processors, 256, plan);
}

static void plan_gpu(const ws_product_t* product, ws_matmul_plan_t* plan) {
  const int64_t m = product->m, n = product->n, k = product->k;
  const bool is_large = product->count * m * n >= MANY_RESULTS;
  plan->kind.threads = THREADS;
  if (k <= WS_SHORT_SUM && is_large && n > (m < 16 ? 255 : 32))
    plan_panel(product, plan);
  else if (k <= WS_SHORT_SUM ? !is_large || m < 64 || WS_MIN(k, n) <= 8
                             : k < LONG_SUM && m * n <= 64)
    plan_direct(product, is_large, plan);
  else if (k >= LONG_SUM && m <= 8 && n <= 8)
    plan_deep(product, plan);
  else
    plan_tiled(product, plan);
}

static void plan_cpu(const ws_product_t* product, ws_matmul_plan_t* plan) {
  ws_matmul_kind_t* kind = &plan->kind;
  const int64_t m = product->m, n = product->n, k = product->k;
  kind->threads = 1;
  if (k <= WS_SHORT_SUM && n < 16 && product->count * m * n >= MANY_RESULTS) {
    kind->method = WS_MATMUL_CPU_DIRECT;
    kind->k = (int)k;
    plan->columns = kind->columns = (int)n;
    plan->rows = 1024;
    for (int i = WS_B; i <= WS_C; i++)
      kind->widths[i] = ws_column_stride(product, i) == 1 ? kind->columns : 1;
  } else {
    kind->method = WS_MATMUL_CPU_TILED;
    kind->depth = 1024 / sum_size(product);
    const int64_t column_bytes = WS_MIN(k, kind->depth) * sum_size(product);
    plan->columns = WS_MIN(WS_MATMUL_CPU_CAPACITY / column_bytes & -32, 1024);
    plan->rows = ws_round_up(ws_divide_up(m, ws_divide_up(m, 192)), 6);
    split_sums(product, INT64_C(4) * product->device->target->compute_units, 1 << 13, plan);
  }
  // A unit's fixed costs count as a few more rows and columns.
  const int64_t work = (WS_MIN(m, plan->rows) + 4) * (WS_MIN(n, plan->columns) + 4) *
                       WS_MIN(plan->span, CPU_BLOCK_WORK);
  plan->units_in_block = ws_divide_up(CPU_BLOCK_WORK, work);
}

void ws_matmul_plan(const ws_product_t* product, ws_matmul_plan_t* out_plan) {
  *out_plan = (ws_matmul_plan_t){.kind.device = product->device,
                                 .units_in_block = 1,
                                 .period = 1,
                                 .alignment = 1,
                                 .splits = 1,
                                 .span = product->k};
  if (product->device->backend->is_host)
    plan_cpu(product, out_plan);
  else
    plan_gpu(product, out_plan);
  if (out_plan->kind.method == WS_MATMUL_PANEL) return;
  out_plan->down = ws_divide_up(product->m, out_plan->rows);
  out_plan->across = ws_divide_up(product->n, out_plan->columns);
}
