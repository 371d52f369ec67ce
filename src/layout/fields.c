// Making record dtypes. Each is made once, and kept for the life of the process.
#include "layout/fields.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/hash.h"
#include "base/integer.h"
#include "base/map.h"
#include "base/text.h"

enum { MAX_NAME = 240 };

typedef struct record_t {
  ws_dtype_t dtype;
  ws_fields_t fields;
  ws_field_t* items;
  int* by_offset;
  ws_text_t key;  // holds the fields' shapes and names
  char name[MAX_NAME], tag[24], storage_type[40], compute_type[40];
} record_t;

static const char* const lane_names[] = {"x", "y", "z", "w"};
static const char* const vector_stems[WS_DTYPE_COUNT] = {
    [WS_DTYPE_INT8] = "char",      [WS_DTYPE_UINT8] = "uchar",  [WS_DTYPE_INT16] = "short",
    [WS_DTYPE_UINT16] = "ushort",  [WS_DTYPE_INT32] = "int",    [WS_DTYPE_UINT32] = "uint",
    [WS_DTYPE_INT64] = "long",     [WS_DTYPE_UINT64] = "ulong", [WS_DTYPE_FLOAT32] = "float",
    [WS_DTYPE_FLOAT64] = "double",
};

static const char* vector_stem(const ws_dtype_t* lane) {
  return ws_dtype_is_record(lane) ? NULL : vector_stems[lane->code];
}

static void free_record(void* value) {
  record_t* record = value;
  ws_text_free(&record->key);
  free(record->items);
  free(record->by_offset);
  free(record);
}

static ws_status_t refuse_size(void) {
  return WS_FAIL(WS_ERROR_VALUE, "a record has at most %d bytes; make its large members arrays",
                 WS_MAX_RECORD_SIZE);
}

static bool is_utf8(const char* text) {
  static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
  for (const unsigned char* at = (const unsigned char*)text; *at;) {
    const int more = (*at >= 0xc0) + (*at >= 0xe0) + (*at >= 0xf0);
    uint32_t code = *at++ & (more ? 0x7fu >> more : 0xffu);
    for (int i = 0; i < more; i++) {
      if ((*at & 0xc0) != 0x80) return false;
      code = code << 6 | (*at++ & 0x3f);
    }
    if (code < least[more] || code > (more ? 0x10ffffu : 0x7fu) || code >> 11 == 0xd800 >> 11)
      return false;
  }
  return true;
}

static ws_status_t check_field(const ws_field_t* field) {
  WS_REQUIRE(field->name && field->dtype && (field->shape || !field->ndim));
  if (!*field->name || strlen(field->name) > WS_MAX_FIELD_NAME || !is_utf8(field->name))
    return WS_FAIL(WS_ERROR_VALUE, "a field's name has 1 to %d bytes of UTF-8, unlike '%.40s'",
                   WS_MAX_FIELD_NAME, field->name);
  if (field->ndim < 0 || field->ndim > WS_MAX_FIELD_RANK)
    return WS_FAIL(WS_ERROR_VALUE, "the field '%s' has %d dimensions; the limit is 0 to %d",
                   field->name, field->ndim, WS_MAX_FIELD_RANK);
  int64_t bytes = field->dtype->size;
  for (int axis = 0; axis < field->ndim; axis++) {
    if (field->shape[axis] < 1)
      return WS_FAIL(WS_ERROR_VALUE, "the field '%s' has shape %s; it needs at least one element",
                     field->name, WS_SHAPE_TEXT(field));
    if (field->shape[axis] > WS_MAX_RECORD_SIZE / bytes) return refuse_size();
    bytes *= field->shape[axis];
  }
  return WS_OK;
}

// Sets the offsets, the size, and the alignment that the fields ask for.
static ws_status_t place(record_t* record, const ws_fields_desc_t* desc) {
  int64_t end = 0;
  for (size_t i = 0; i < desc->field_count; i++) {
    ws_field_t* field = &record->items[i];
    *field = desc->fields[i];
    WS_TRY(check_field(field));
    const int alignment = desc->placement == WS_PLACE_ALIGNED ? field->dtype->alignment : 1;
    if (desc->placement != WS_PLACE_AT_OFFSETS) field->offset = (size_t)ws_round_up(end, alignment);
    if (field->offset > WS_MAX_RECORD_SIZE) return refuse_size();
    end = WS_MAX(end, (int64_t)field->offset + ws_field_bytes(field));
    record->dtype.alignment = WS_MAX(record->dtype.alignment, field->dtype->alignment);
  }
  if (desc->placement == WS_PLACE_ALIGNED) end = ws_round_up(end, record->dtype.alignment);
  if (desc->size && desc->size < (size_t)end)
    return WS_FAIL(WS_ERROR_VALUE,
                   "the fields need %" PRId64 " bytes, but the record's size is %zu", end,
                   desc->size);
  if (WS_MAX(desc->size, (size_t)end) > WS_MAX_RECORD_SIZE) return refuse_size();
  record->dtype.size = desc->size ? (int)desc->size : (int)end;
  return WS_OK;
}

static ws_status_t check_apart(record_t* record) {
  const ws_field_t* items = record->items;
  int* order = record->by_offset;
  for (int i = 0; i < record->fields.count; i++) {
    for (int other = 0; other < i; other++)
      if (strcmp(items[other].name, items[i].name) == 0)
        return WS_FAIL(WS_ERROR_VALUE, "two fields are named '%s'", items[i].name);
    int at = i;
    for (; at > 0 && items[order[at - 1]].offset > items[i].offset; at--) order[at] = order[at - 1];
    order[at] = i;
  }
  for (int i = 1; i < record->fields.count; i++) {
    const ws_field_t *before = &items[order[i - 1]], *after = &items[order[i]];
    if (before->offset + (size_t)ws_field_bytes(before) > after->offset)
      return WS_FAIL(WS_ERROR_TYPE,
                     "the fields '%s' and '%s' overlap; keep one, and view it as the other's dtype",
                     before->name, after->name);
  }
  return WS_OK;
}

static ws_status_t measure(record_t* record) {
  ws_fields_t* fields = &record->fields;
  const ws_dtype_t* lane = record->items[0].dtype;
  bool is_vector = fields->count >= 2 && fields->count <= 4 && vector_stem(lane) &&
                   record->dtype.size == fields->count * lane->size;
  fields->is_packed = record->dtype.size % record->dtype.alignment;
  for (int i = 0; i < fields->count; i++) {
    const ws_field_t* field = &record->items[i];
    const ws_fields_t* nested = field->dtype->fields;
    fields->total += 1 + (nested ? nested->total : 0);
    fields->depth = WS_MAX(fields->depth, 1 + (nested ? nested->depth : 0));
    fields->is_packed |= field->offset % (size_t)field->dtype->alignment != 0;
    record->dtype.has_float64 |= field->dtype->has_float64;
    is_vector = is_vector && field->dtype == lane && !field->ndim && record->by_offset[i] == i &&
                strcmp(field->name, lane_names[i]) == 0;
  }
  if (fields->total > WS_MAX_RECORD_FIELDS || fields->depth > WS_MAX_RECORD_DEPTH)
    return WS_FAIL(WS_ERROR_VALUE,
                   "the record has %d fields on %d levels; the limits are %d and %d", fields->total,
                   fields->depth, WS_MAX_RECORD_FIELDS, WS_MAX_RECORD_DEPTH);
  if (fields->is_packed) record->dtype.alignment = 1;
  fields->lanes = is_vector ? fields->count : 0;
  return WS_OK;
}

// The key is the same in every process, since the tag that follows from it reaches the disk cache.
static ws_status_t write_key(record_t* record) {
  ws_text_t* key = &record->key;
  for (int i = 0; i < record->fields.count; i++)
    if (record->items[i].ndim)
      ws_text_write(key, record->items[i].shape, (size_t)record->items[i].ndim * sizeof(int64_t));
  size_t name_at = key->size, shape_at = 0;
  for (int i = 0; i < record->fields.count; i++)
    ws_text_write(key, record->items[i].name, strlen(record->items[i].name) + 1);
  for (int i = 0; i < record->fields.count; i++)
    ws_text_printf(key, " %s/%d/%zu", record->items[i].dtype->tag, record->items[i].ndim,
                   record->items[i].offset);
  ws_text_printf(key, " %d/%d", record->fields.count, record->dtype.size);
  WS_TRY(ws_text_status(key));
  for (int i = 0; i < record->fields.count; i++) {
    ws_field_t* field = &record->items[i];
    field->name = key->data + name_at;
    field->shape = field->ndim ? (const int64_t*)key->data + shape_at : NULL;
    name_at += strlen(field->name) + 1;
    shape_at += (size_t)field->ndim;
  }
  return WS_OK;
}

static ws_status_t write_names(record_t* record) {
  snprintf(record->tag, sizeof record->tag, "r%016" PRIx64,
           ws_hash(record->key.data, record->key.size));
  snprintf(record->storage_type, sizeof record->storage_type, "ws_stored_%s", record->tag);
  snprintf(record->compute_type, sizeof record->compute_type, "ws_%s", record->tag);
  if (record->fields.lanes) {
    snprintf(record->name, sizeof record->name, "%s%d", vector_stem(record->items[0].dtype),
             record->fields.lanes);
    return WS_OK;
  }
  enum { LONGEST = MAX_NAME - 40 };
  ws_text_t list = {0};
  for (int i = 0; i < record->fields.count && list.size <= LONGEST; i++) {
    const ws_field_t* field = &record->items[i];
    ws_text_printf(&list, "%s%s %s", i ? ", " : "", field->dtype->name, field->name);
    for (int axis = 0; axis < field->ndim; axis++)
      ws_text_printf(&list, "[%" PRId64 "]", field->shape[axis]);
  }
  snprintf(record->name, sizeof record->name, "record(%.*s%s; %d bytes)", LONGEST,
           ws_text_string(&list), list.size > LONGEST ? "..." : "", record->dtype.size);
  const ws_status_t status = ws_text_status(&list);
  ws_text_free(&list);
  return status;
}

static ws_status_t build(record_t* record, const ws_fields_desc_t* desc) {
  record->items = ws_calloc(desc->field_count, sizeof *record->items);
  record->by_offset = ws_calloc(desc->field_count, sizeof *record->by_offset);
  if (!record->items || !record->by_offset) return WS_FAIL_HOST_MEMORY();
  record->fields = (ws_fields_t){
      .count = (int)desc->field_count, .items = record->items, .by_offset = record->by_offset};
  record->dtype = (ws_dtype_t){.code = WS_DTYPE_RECORD,
                               .kind = WS_KIND_RECORD,
                               .alignment = 1,
                               .name = record->name,
                               .tag = record->tag,
                               .storage_type = record->storage_type,
                               .compute_type = record->compute_type,
                               .fields = &record->fields};
  WS_TRY(place(record, desc));
  WS_TRY(check_apart(record));
  WS_TRY(measure(record));
  WS_TRY(write_key(record));
  return write_names(record);
}

ws_status_t ws_dtype_from_fields(const ws_fields_desc_t* desc, const ws_dtype_t** out_dtype) {
  static ws_map_t records;
  ws_fields_desc_t given;
  WS_TRY(ws_desc_read(desc, sizeof given, &given));
  if (!given.field_count || given.field_count > WS_MAX_RECORD_FIELDS)
    return WS_FAIL(WS_ERROR_VALUE, "a record has 1 to %d fields, not %zu", WS_MAX_RECORD_FIELDS,
                   given.field_count);
  WS_REQUIRE(given.fields && out_dtype);
  if ((unsigned)given.placement > WS_PLACE_AT_OFFSETS)
    return WS_FAIL(WS_ERROR_VALUE, "%d is no placement of fields", (int)given.placement);
  record_t* record = ws_calloc(1, sizeof *record);
  if (!record) return WS_FAIL_HOST_MEMORY();
  const ws_status_t status = build(record, &given);
  record_t* known = status ? NULL : ws_map_find(&records, record->key.data, record->key.size);
  if (status || known) free_record(record);
  WS_TRY(status);
  if (!known) {
    known = record;
    WS_TRY(ws_map_add(&records, record->key.data, record->key.size, free_record, (void**)&known));
  }
  *out_dtype = &known->dtype;
  return WS_OK;
}

ws_status_t ws_dtype_vector(const ws_dtype_t* lane, int lanes, const ws_dtype_t** out_dtype) {
  static const ws_dtype_t* _Atomic vectors[WS_DTYPE_COUNT][5];
  WS_REQUIRE(lane && out_dtype);
  if (!vector_stem(lane))
    return WS_FAIL(WS_ERROR_TYPE, "a vector holds integers, float32 or float64, not %s",
                   lane->name);
  if (lanes < 2 || lanes > 4)
    return WS_FAIL(WS_ERROR_VALUE, "a vector has 2 to 4 lanes, not %d", lanes);
  if ((*out_dtype = vectors[lane->code][lanes])) return WS_OK;
  ws_field_t fields[4];
  for (int i = 0; i < lanes; i++) fields[i] = (ws_field_t){.name = lane_names[i], .dtype = lane};
  WS_TRY(ws_dtype_from_fields(
      &WS_DESC(ws_fields_desc_t, .field_count = (size_t)lanes, .fields = fields), out_dtype));
  vectors[lane->code][lanes] = *out_dtype;
  return WS_OK;
}

bool ws_vector_name_parse(const char* name, const ws_dtype_t** out_lane, int* out_lanes) {
  for (int code = 0; code < WS_DTYPE_COUNT; code++) {
    if (!vector_stems[code] || !ws_string_starts_with(name, vector_stems[code])) continue;
    const char* digit = name + strlen(vector_stems[code]);
    if (*digit < '2' || *digit > '4' || digit[1]) continue;
    *out_lane = ws_dtype_from_code((ws_dtype_code_t)code);
    *out_lanes = *digit - '0';
    return true;
  }
  return false;
}

size_t ws_dtype_field_count(const ws_dtype_t* dtype) {
  return dtype->fields ? (size_t)dtype->fields->count : 0;
}

const ws_field_t* ws_dtype_field(const ws_dtype_t* dtype, size_t index) {
  return index < ws_dtype_field_count(dtype) ? &dtype->fields->items[index] : NULL;
}

const ws_field_t* ws_field_find(const ws_dtype_t* record, const char* name) {
  for (size_t i = 0; i < ws_dtype_field_count(record); i++)
    if (strcmp(record->fields->items[i].name, name) == 0) return &record->fields->items[i];
  return NULL;
}

bool ws_dtype_is_made_of(const ws_dtype_t* dtype, const ws_dtype_t* lane) {
  if (!dtype->fields) return dtype == lane;
  int bytes = 0;
  for (int i = 0; i < dtype->fields->count; i++) {
    if (!ws_dtype_is_made_of(dtype->fields->items[i].dtype, lane)) return false;
    bytes += ws_field_bytes(&dtype->fields->items[i]);
  }
  return bytes == dtype->size;
}

ws_status_t ws_layout_field(const ws_layout_t* records, const ws_field_t* field, ws_axes_t* axes,
                            ws_layout_t* out_layout) {
  if (records->ndim + field->ndim > WS_MAX_RANK)
    return WS_FAIL(WS_ERROR_VALUE, "the field '%s' would give %d dimensions; the limit is %d",
                   field->name, records->ndim + field->ndim, WS_MAX_RANK);
  *out_layout = ws_layout_copy(records, axes);
  out_layout->dtype = field->dtype;
  out_layout->offset += (int64_t)field->offset;
  int64_t stride = ws_field_bytes(field);
  for (int axis = 0; axis < field->ndim; axis++)
    ws_layout_add_axis(out_layout, field->shape[axis], stride /= field->shape[axis]);
  return WS_OK;
}
