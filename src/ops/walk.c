#include "ops/walk.h"

#include "base/embedded.h"
#include "ops/builtin.h"

int64_t ws_walk_address_bits(const ws_loop_t* loop, int operand, int first) {
  int64_t bits = loop->offsets[operand];
  for (int axis = first; axis < loop->rank; axis++)
    if (loop->shape[axis] > 1) bits |= loop->strides[operand][axis];
  return bits;
}

void ws_walk_classify(const ws_device_t* device, const ws_loop_t* loop,
                      const ws_dtype_t* const* dtypes, int fast_axis, int64_t most,
                      ws_walk_kind_t* out_kind) {
  out_kind->device = (uint16_t)device->number;
  out_kind->rank = (uint8_t)loop->rank;
  out_kind->count = (uint8_t)loop->count;
  out_kind->fast_axis = (uint8_t)fast_axis;
  out_kind->is_wide = device->backend->is_host || most > INT32_MAX / 2;
  for (int i = 0; i < loop->count; i++)
    out_kind->operands[i] = (ws_walk_operand_t){
        (uint8_t)dtypes[i]->code, loop->strides[i][fast_axis] == dtypes[i]->size,
        !(ws_walk_address_bits(loop, i, 0) & (dtypes[i]->alignment - 1))};
}

const ws_dtype_t* ws_walk_word(int64_t size, int64_t address_bits) {
  static const ws_dtype_t widest = {WS_DTYPE_RECORD, WS_KIND_RECORD, 16, 16,
                                    .storage_type = "ws_wide_word_t"};
  const int64_t bits = size | address_bits;
  return bits % widest.size ? ws_dtype_find(WS_KIND_UNSIGNED, (int)(bits & -bits)) : &widest;
}

void ws_walk_emit(const ws_walk_kind_t* kind, const ws_dtype_t* const* dtypes, ws_text_t* source) {
  ws_source_define(source, "WS_RANK", kind->rank);
  ws_source_define(source, "WS_OPERANDS", kind->count);
  ws_source_define(source, "WS_FAST_AXIS", kind->fast_axis);
  ws_source_define(source, "WS_WIDE", kind->is_wide);
  ws_text_append(source, "#define WS_DENSE_STRIDE(n) (");
  for (int i = 0; i < kind->count; i++)
    if (kind->operands[i].is_dense) ws_text_printf(source, "n == %d ? %d : ", i, dtypes[i]->size);
  ws_text_append(source, "0)\n");
  ws_embedded_append(source, "walk/walk.h");
  for (int i = 0; i < kind->count; i++) {
    ws_source_define(source, "WS_IS_BOOL", dtypes[i] == WS_BOOL);
    ws_text_printf(source, "#define WS_T %s\n#define WS_N %d\n#define WS_ALIGNED %d\n",
                   dtypes[i]->storage_type, i, kind->operands[i].is_aligned);
    ws_embedded_append(source, "walk/operand.h");
    ws_text_append(source, "#undef WS_T\n#undef WS_N\n#undef WS_ALIGNED\n");
  }
}

ws_status_t ws_walk_launch(const ws_walk_launch_t* launch) {
  ws_device_t* device = launch->device;
  const ws_loop_t* loop = launch->loop;
  int64_t walk[WS_MAX_LOOP_WORDS], *words = walk;
  const size_t bytes = (size_t)(3 * loop->rank + loop->count * (1 + loop->rank)) * sizeof walk[0];
  const size_t others = launch->own_size + launch->buffer_count * sizeof(ws_memory_t);
  WS_TRY(ws_check_argument_bytes(device, bytes + others, loop->count, loop->rank));
  const size_t key_size =
      (size_t)((const char*)(launch->kind->operands + loop->count) - (const char*)launch->key);

  for (int axis = 0; axis < loop->rank; axis++)
    words = ws_write_divisor(loop->shape[axis], launch->kind->is_wide, words);
  for (int i = 0; i < loop->count; i++) *words++ = loop->offsets[i];
  for (int i = 0; i < loop->count; i++)
    for (int axis = 0; axis < loop->rank; axis++) *words++ = loop->strides[i][axis];
  launch->arguments[launch->buffer_count] = ws_argument_bytes(walk, bytes);
  launch->arguments[launch->buffer_count + 1] = ws_argument_bytes(launch->own, launch->own_size);
  const ws_builtin_t kernel = {device,
                               launch->kernels,
                               launch->key,
                               key_size,
                               launch->write,
                               launch->context,
                               .blocks = launch->blocks,
                               .threads = launch->threads};
  return ws_builtin_launch(&kernel, launch->buffer_count + 2, launch->arguments);
}
