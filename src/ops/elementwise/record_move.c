#include "ops/elementwise/record_move.h"

#include <string.h>

#include "layout/fields.h"
#include "ops/elementwise/elementwise.h"
#include "ops/elementwise/stand_in.h"
#include "runtime/queue/submit.h"

enum { WIDEST_WORD = 16 };

// `layout` as broadcast to the shape of `whole`, without the axes of extent 1, which leaves room
// for more.
static ws_layout_t squeezed(const ws_layout_t* layout, const ws_layout_t* whole, ws_axes_t* axes) {
  ws_layout_t result = ws_layout_in(axes, layout->dtype, layout->offset);
  for (int axis = 0; axis < whole->ndim; axis++)
    if (whole->shape[axis] != 1)
      ws_layout_add_axis(&result, whole->shape[axis],
                         ws_layout_broadcast_stride(layout, whole->ndim, axis));
  return result;
}

static int64_t address_bits(const ws_layout_t* layout) {
  int64_t bits = layout->offset | layout->dtype->size;
  for (int axis = 0; axis < layout->ndim; axis++) bits |= layout->strides[axis];
  return bits;
}

// The widest word whose size divides `bits`.
static ws_status_t find_word(int64_t bits, const ws_dtype_t** out_word) {
  bits |= WIDEST_WORD;
  *out_word = ws_dtype_find(WS_KIND_UNSIGNED, (int)(bits & -bits));
  return *out_word ? WS_OK : ws_dtype_vector(WS_UINT32, 4, out_word);
}

static void split_into_words(ws_layout_t* layout, const ws_dtype_t* word) {
  ws_layout_add_axis(layout, layout->dtype->size / word->size, word->size);
  layout->dtype = word;
}

ws_status_t ws_record_copy(const ws_operand_t* to, const ws_operand_t* from) {
  if (!ws_layout_size(&to->layout)) return WS_OK;
  ws_axes_t to_axes, from_axes;
  ws_operand_t target = {.buffer = to->buffer,
                         .layout = squeezed(&to->layout, &to->layout, &to_axes)};
  ws_operand_t source = {.buffer = from->buffer,
                         .layout = squeezed(&from->layout, &to->layout, &from_axes)};
  const ws_dtype_t* word;
  WS_TRY(find_word(address_bits(&target.layout) | address_bits(&source.layout), &word));
  split_into_words(&target.layout, word);
  split_into_words(&source.layout, word);
  return ws_move_elements(&target, &source, NULL);
}

// One element of the source's buffer stands for all.
static ws_status_t fill_from_scratch(const ws_operand_t* to, const void* element) {
  const int size = to->layout.dtype->size;
  ws_operand_t scratch = {.layout = {.dtype = to->layout.dtype}};
  WS_TRY(ws_buffer_allocate(to->buffer->device, size, &scratch.buffer));
  ws_status_t status = ws_submit_upload(scratch.buffer, 0, element, size);
  if (!status) status = ws_record_copy(to, &scratch);
  ws_buffer_release(scratch.buffer);
  return status;
}

ws_status_t ws_record_fill(const ws_operand_t* to, const void* element) {
  if (!ws_layout_size(&to->layout)) return WS_OK;
  ws_axes_t axes;
  ws_operand_t target = {.buffer = to->buffer, .layout = squeezed(&to->layout, &to->layout, &axes)};
  const ws_dtype_t* word;
  WS_TRY(find_word(address_bits(&target.layout), &word));
  const size_t rest = (size_t)(to->layout.dtype->size - word->size);
  if (memcmp(element, (const char*)element + word->size, rest) != 0)
    return fill_from_scratch(to, element);
  split_into_words(&target.layout, word);
  return ws_move_elements(&target, NULL, element);
}

static ws_status_t refuse_cast(const ws_dtype_t* from, const ws_dtype_t* to, const char* reason) {
  return WS_FAIL(WS_ERROR_TYPE, "cannot convert %s to %s: %s", from->name, to->name, reason);
}

// Runs first, so that a refusal leaves the destination whole.
static ws_status_t check_cast(const ws_dtype_t* from, const ws_dtype_t* to) {
  if (!from->fields) return WS_OK;
  if (!to->fields) return refuse_cast(from, to, "pick a field, or view the bytes");
  if (from->fields->count != to->fields->count)
    return refuse_cast(from, to, "fields pair up by position, and their numbers differ");
  for (int i = 0; i < to->fields->count; i++) {
    const ws_field_t *source = &from->fields->items[i], *target = &to->fields->items[i];
    const ws_layout_t source_shape = {.ndim = source->ndim, .shape = (int64_t*)source->shape};
    const ws_layout_t target_shape = {.ndim = target->ndim, .shape = (int64_t*)target->shape};
    if (!ws_shape_broadcasts_to(&source_shape, &target_shape))
      return WS_FAIL(WS_ERROR_VALUE, "could not broadcast the field '%s' of shape %s into %s",
                     source->name, WS_SHAPE_TEXT(source), WS_SHAPE_TEXT(target));
    WS_TRY(check_cast(source->dtype, target->dtype));
  }
  return WS_OK;
}

static ws_status_t cast_fields(const ws_operand_t* to, const ws_operand_t* from) {
  ws_axes_t axes[4];
  const ws_layout_t records = squeezed(&to->layout, &to->layout, &axes[0]);
  ws_layout_t sources = squeezed(&from->layout, &to->layout, &axes[1]);
  const ws_fields_t *fields = records.dtype->fields, *given = sources.dtype->fields;
  for (int i = 0; i < fields->count; i++) {
    const ws_field_t* field = &fields->items[i];
    const ws_field_t own = given ? given->items[i] : (ws_field_t){"", .dtype = sources.dtype};
    ws_operand_t target = {.buffer = to->buffer}, source = {.buffer = from->buffer};
    WS_TRY(ws_layout_field(&records, field, &axes[2], &target.layout));
    for (sources.ndim = records.ndim; sources.ndim + own.ndim < target.layout.ndim;)
      ws_layout_add_axis(&sources, 1, 0);
    WS_TRY(ws_layout_field(&sources, &own, &axes[3], &source.layout));
    WS_TRY(field->dtype->fields ? cast_fields(&target, &source)
                                : ws_elementwise_copy(&target, &source));
  }
  return WS_OK;
}

ws_status_t ws_record_cast(const ws_operand_t* to, const ws_operand_t* from) {
  WS_TRY(check_cast(from->layout.dtype, to->layout.dtype));
  if (!ws_layout_size(&to->layout)) return WS_OK;
  if (!ws_operands_overlap(from, to)) return cast_fields(to, from);
  ws_stand_in_t copy;
  WS_TRY(ws_stand_in_allocate(from, from->layout.dtype, WS_KEEP_ORDER, &copy));
  ws_status_t status = ws_elementwise_copy(&copy.operand, from);
  if (!status) status = cast_fields(to, &copy.operand);
  ws_stand_in_free(&copy);
  return status;
}
