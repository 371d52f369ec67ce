#include "ops/sparse/product.h"

#include "base/integer.h"
#include "ops/items/items.h"
#include "ops/sparse/task.h"

// The longest rows that get a thread each: in a product with a vector, where there are few entries
// in all, and in a product with a matrix.
enum { SHORT_ROW = 12, SHORT_ROW_OF_FEW = 64, FEW_ENTRIES = 1 << 19, SHORT_ROW_BY_MATRIX = 256 };
// How many entries a tile has, and how many rows count as one. See kernels/sparse/terms.h.
enum { TILE_BYTES = 16384, SMALL_TILE = 512, TILE_BY_MATRIX = 128, ALIGN = 32, ROW_SHARE = 8 };
// A vector up to this size can stay in a processor's own cache, whose memory the tiles share.
enum { CACHED_BYTES = 192 << 10 };

static int64_t width_of(const ws_sparse_product_t* product) {
  return product->out->layout.ndim == 2 ? product->out->layout.shape[1] : 1;
}

static int64_t tile_size(const ws_sparse_product_t* product) {
  if (width_of(product) > 1) return TILE_BY_MATRIX;
  const int64_t size = product->data->layout.dtype->size;
  const bool is_cached = product->dense && product->dense->layout.shape[0] * size <= CACHED_BYTES;
  return (is_cached ? SMALL_TILE : TILE_BYTES / WS_MAX(size, 8)) - ALIGN;
}

static int64_t row_share(const ws_sparse_product_t* product) {
  return width_of(product) > 1 ? 1 : ROW_SHARE;
}

// A thread for each row reads memory well only if the rows are short, or if its neighbours read the
// same row. Where there is little to read, saving two launches counts for more.
int64_t ws_sparse_tiles(const ws_sparse_product_t* product) {
  const int64_t entries = product->data->layout.shape[0], rows = product->out->layout.shape[0];
  const int64_t longest = product->longest_row > 0 ? product->longest_row : entries;
  const int64_t limit = width_of(product) > 1   ? SHORT_ROW_BY_MATRIX
                        : entries < FEW_ENTRIES ? SHORT_ROW_OF_FEW
                                                : SHORT_ROW;
  if (product->out->buffer->device->backend->is_host || longest <= limit) return 0;
  return ws_divide_up(entries + rows / row_share(product), tile_size(product));
}

// How many entries a thread reads at once.
static int64_t batch_size(const ws_sparse_product_t* product, int64_t columns) {
  const int64_t longest = product->longest_row;
  if (product->out->buffer->device->backend->is_host) return 1;
  if (longest > 0 && longest <= 9) return longest;
  return columns > 2 ? 4 : 8;
}

ws_status_t ws_sparse_product_run(const ws_sparse_product_t* product, const ws_operand_t* firsts,
                                  const ws_operand_t* carries) {
  const ws_operand_t *out = product->out, *indptr = product->indptr, *data = product->data;
  const ws_operand_t* indices = product->dense ? product->indices : indptr;
  const ws_operand_t* dense = product->dense ? product->dense : data;
  const ws_sparse_task_t task = {out->layout.shape[0], data->layout.shape[0],
                                 dense->layout.shape[0], width_of(product),
                                 ws_sparse_tiles(product)};
  const int64_t most = WS_MAX(WS_MAX(task.rows, task.depth), task.tiles) * task.width;
  const bool is_wide = ws_sparse_is_wide(WS_MAX(most, task.entries + task.rows));
  const int64_t columns = task.tiles || task.width < 32 ? 1 : task.width < 64 ? 2 : 4;
  // A CPU takes a whole row at once, which fills its vectors.
  const int64_t lanes =
      out->buffer->device->backend->is_host ? 1 : ws_divide_up(task.width, columns);
  const struct {
    const char* file;
    int64_t count;
    int writes;
    const ws_operand_t* arrays[WS_ITEMS_ARRAYS];
  } passes[] = {
      {"sparse/rows.cl",
       task.tiles ? 0 : task.rows * lanes,
       1,
       {out, indptr, data, indices, dense}},
      {"sparse/firsts.cl", task.tiles ? task.tiles + 1 : 0, 1, {firsts, indptr}},
      {task.width > 1 ? "sparse/columns.cl" : "sparse/tiles.cl",
       task.tiles * (task.width > 1 ? lanes : WS_ITEMS_THREADS),
       2,
       {out, carries, firsts, indptr, data, indices, dense}},
      {"sparse/carries.cl", task.tiles * task.width, 1, {out, carries, firsts, indptr}},
  };
  for (size_t i = 0; i < WS_COUNT_OF(passes); i++) {
    if (!passes[i].count) continue;
    ws_items_t items = {{"sparse/entries.h", "sparse/terms.h", passes[i].file},
                        data->layout.dtype,
                        .writes = passes[i].writes,
                        .kinds = {{"WS_SUMS", !product->dense},
                                  {"WS_IS_VECTOR", task.width == 1},
                                  {"WS_IS_WIDE", is_wide},
                                  {"WS_INDEX_SIZE", indices->layout.dtype->size},
                                  {"WS_COLUMNS", columns},
                                  {"WS_BATCH", batch_size(product, columns)},
                                  {"WS_TILE", tile_size(product)},
                                  {"WS_ALIGN", ALIGN},
                                  {"WS_ROW_SHARE", row_share(product)}},
                        .task = &task,
                        .task_size = sizeof task,
                        .count = passes[i].count,
                        .cost = task.width * (1 + task.entries / task.rows)};
    for (int k = 0; k < WS_ITEMS_ARRAYS; k++) items.arrays[k] = passes[i].arrays[k];
    WS_TRY(ws_items_run(&items));
  }
  return WS_OK;
}
