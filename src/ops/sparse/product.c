#include "ops/sparse/product.h"

#include "base/integer.h"
#include "ops/items/items.h"

enum { TILE = 4 * WS_ITEMS_THREADS, SHORT_ROW = 12, SHORT_ROW_OF_FEW = 64, FEW_ENTRIES = 1 << 19 };

typedef struct task_t {
  int64_t rows, entries, depth, width, tiles;
} task_t;

static int64_t width_of(const ws_operand_t* out) {
  return out->layout.ndim == 2 ? out->layout.shape[1] : 1;
}

// A thread for each row reads memory well only if the rows are short. Where there is little to
// read, saving two launches counts for more.
int64_t ws_sparse_tiles(const ws_sparse_product_t* product) {
  const int64_t entries = product->data->layout.shape[0];
  const int64_t longest = product->longest_row > 0 ? product->longest_row : entries;
  if (product->out->buffer->device->backend->is_host || width_of(product->out) > 1 ||
      longest <= (entries < FEW_ENTRIES ? SHORT_ROW_OF_FEW : SHORT_ROW))
    return 0;
  return ws_divide_up(entries, TILE);
}

ws_status_t ws_sparse_product_run(const ws_sparse_product_t* product, const ws_operand_t* firsts,
                                  const ws_operand_t* carries) {
  const ws_operand_t *out = product->out, *indptr = product->indptr, *data = product->data;
  const ws_operand_t* indices = product->dense ? product->indices : indptr;
  const ws_operand_t* dense = product->dense ? product->dense : data;
  const task_t task = {out->layout.shape[0], data->layout.shape[0], dense->layout.shape[0],
                       width_of(out), ws_sparse_tiles(product)};
  const struct {
    const char* file;
    int64_t count;
    int writes;
    const ws_operand_t* arrays[WS_ITEMS_ARRAYS];
  } passes[] = {
      {"sparse/rows.cl",
       task.tiles ? 0 : task.rows * task.width,
       1,
       {out, indptr, data, indices, dense}},
      {"sparse/firsts.cl", task.tiles ? task.tiles + 1 : 0, 1, {firsts, indptr}},
      {"sparse/tiles.cl",
       task.tiles * WS_ITEMS_THREADS,
       2,
       {out, carries, firsts, indptr, data, indices, dense}},
      {"sparse/carries.cl", task.tiles, 1, {out, carries, firsts, indptr}},
  };
  for (size_t i = 0; i < WS_COUNT_OF(passes); i++) {
    ws_items_t items = {{"sparse/entries.h", passes[i].file},
                        data->layout.dtype,
                        .writes = passes[i].writes,
                        .kinds = {{"WS_SUMS", !product->dense},
                                  {"WS_IS_VECTOR", task.width == 1},
                                  {"WS_TILE", TILE}},
                        .task = &task,
                        .task_size = sizeof task,
                        .count = passes[i].count,
                        .cost = 1 + task.entries / task.rows};
    for (int k = 0; k < WS_ITEMS_ARRAYS; k++) items.arrays[k] = passes[i].arrays[k];
    WS_TRY(ws_items_run(&items));
  }
  return WS_OK;
}
