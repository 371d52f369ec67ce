#include "ops/linalg/matmul_blas.h"

#include <string.h>

#include "base/hooks.h"
#include "base/os/system.h"
#include "runtime/device/vendor.h"
#include "runtime/queue/submit.h"
#include "warpsmith/matmul.h"

enum {
  // Multiplications. With fewer in a matrix, or in a call on a GPU, our kernels are as fast.
  LARGE_MATRIX = 1 << 18,
  LARGE_CALL = 1 << 25,
  SKINNY = 8,
};

static ws_status_t load(const ws_device_t* device, ws_library_t** out_library) {
  const ws_blas_t* blas = device->backend->blas;
  return ws_vendor_load(blas ? &blas->vendor : NULL, out_library);
}

ws_status_t ws_blas_library(ws_device_t* device, const char** out_path) {
  WS_REQUIRE(out_path);
  ws_library_t* library;
  WS_TRY(ws_device_or_current(device, &device));
  WS_TRY(load(device, &library));
  *out_path = library ? ws_library_path(library) : NULL;
  return WS_OK;
}

// One call covers the longest axis of the batch. -1 if it has none.
static int longest_axis(const ws_product_t* product) {
  const int64_t* shape = product->operands[WS_C]->layout.shape;
  int longest = product->rank - 1;
  for (int axis = 0; axis < product->rank; axis++)
    if (shape[axis] > shape[longest]) longest = axis;
  return longest;
}

static int64_t matrices_in_call(const ws_product_t* product) {
  return product->rank ? product->operands[WS_C]->layout.shape[longest_axis(product)] : 1;
}

// The fewest multiplications in a matrix that a library takes.
static double least_work(const ws_product_t* product, const ws_dtype_t* dtype) {
  const ws_device_t* device = product->device;
  const ws_blas_t* blas = device->backend->blas;
  if (!blas || WS_MIN(product->m, product->n) <= WS_SHORT_SUM) return LARGE_MATRIX;
  // The host's library does a small matrix in one thread, and our slower kernel uses them all.
  if (device->backend->is_host) return device->target->compute_units <= 4 ? 0 : LARGE_MATRIX;
  // One that has float16 has matrix units, for float64 too.
  return blas->has_halves && (dtype == WS_FLOAT16 || dtype == WS_FLOAT64) ? LARGE_MATRIX / 4
                                                                          : LARGE_MATRIX;
}

ws_status_t ws_blas_choose(const ws_product_t* product, const ws_dtype_t* dtype,
                           const ws_blas_t** out_blas) {
  *out_blas = NULL;
  const int64_t m = product->m, n = product->n, k = product->k, count = matrices_in_call(product);
  const double work = (double)m * (double)n * (double)k;
  if (dtype->kind < WS_KIND_FLOAT || k <= WS_SHORT_SUM || work < least_work(product, dtype) ||
      WS_MAX(WS_MAX(m, n), WS_MAX(k, count)) > INT32_MAX)
    return WS_OK;
  if (!product->device->backend->is_host &&
      (WS_MIN(m, n) <= SKINNY || work * (double)count < LARGE_CALL))
    return WS_OK;
  if (dtype == WS_FLOAT32 && k <= 64 && ws_product_fits_tile(product)) return WS_OK;
  ws_library_t* library;
  WS_TRY(load(product->device, &library));
  if (library) *out_blas = product->device->backend->blas;
  return WS_OK;
}

static bool is_transposed(const ws_product_t* product, int operand) {
  return ws_column_stride(product, operand) != 1;
}

bool ws_blas_can_address(const ws_product_t* product, int operand) {
  for (int axis = 0; axis < product->rank; axis++)
    if (ws_product_stride(product, operand, axis) < 0) return false;
  const int dense = product->rank + !is_transposed(product, operand);
  const int64_t lead =
      ws_product_stride(product, operand, product->rank + is_transposed(product, operand));
  return ws_product_stride(product, operand, dense) == 1 && lead <= INT32_MAX &&
         lead >= product->operands[operand]->layout.shape[dense] &&
         !(operand == WS_C && is_transposed(product, operand));
}

ws_status_t ws_blas_run(const ws_blas_t* blas, const ws_product_t* product, bool allows_tf32) {
  const ws_operand_t* const* operands = product->operands;
  const ws_layout_t* c = &operands[WS_C]->layout;
  const int longest = longest_axis(product);
  ws_gemm_t gemm = {.dtype = c->dtype,
                    .allows_tf32 = allows_tf32,
                    .m = product->m,
                    .n = product->n,
                    .k = product->k,
                    .count = matrices_in_call(product)};
  const ws_argument_t arguments[] = {
      ws_argument_read(operands[WS_A]->buffer, 0), ws_argument_read(operands[WS_B]->buffer, 0),
      ws_argument_write(operands[WS_C]->buffer, 0), ws_argument_bytes(&gemm, sizeof gemm)};
  for (int64_t call = 0; call < product->count / gemm.count; call++) {
    for (int i = 0; i < 3; i++) {
      ws_gemm_matrix_t* matrix = &gemm.matrices[i];
      matrix->is_transposed = is_transposed(product, i);
      matrix->lead = ws_product_stride(product, i, product->rank + matrix->is_transposed);
      matrix->step = longest < 0 ? 0 : ws_product_stride(product, i, longest);
      matrix->offset = operands[i]->layout.offset / c->dtype->size;
      int64_t rest = call;
      for (int axis = 0; axis < product->rank; axis++) {
        if (axis == longest) continue;
        matrix->offset += rest % c->shape[axis] * ws_product_stride(product, i, axis);
        rest /= c->shape[axis];
      }
    }
    WS_TRY(ws_submit_call(product->device, blas->vendor.name, blas->multiply,
                          WS_COUNT_OF(arguments), arguments));
  }
  return WS_OK;
}
