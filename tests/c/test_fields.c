// Records from C: their layout against the compiler's, and their way through arrays and snippets.
#include <stdalign.h>

#include "check.h"

typedef struct thing_t {
  uint8_t rgb[3];
  double mass;
  int16_t cell[2];
} thing_t;

enum { COUNT = 50 };

static const ws_dtype_t* make_thing(ws_placement_t placement) {
  const ws_field_t fields[] = {
      {"rgb", WS_UINT8, .ndim = 1, .shape = (int64_t[]){3}},
      {"mass", WS_FLOAT64, .offset = 0},
      {"cell", WS_INT16, .ndim = 1, .shape = (int64_t[]){2}},
  };
  const ws_dtype_t* dtype = NULL;
  OK(ws_dtype_from_fields(
      &WS_DESC(ws_fields_desc_t, .field_count = 3, .fields = fields, .placement = placement),
      &dtype));
  return dtype;
}

static void test_layouts(void) {
  const ws_dtype_t *aligned = make_thing(WS_PLACE_ALIGNED), *packed = make_thing(WS_PLACE_PACKED);
  CHECK(aligned == make_thing(WS_PLACE_ALIGNED) && aligned != packed);
  CHECK(ws_dtype_size(aligned) == sizeof(thing_t) &&
        ws_dtype_alignment(aligned) == alignof(thing_t));
  CHECK(ws_dtype_field(aligned, 1)->offset == offsetof(thing_t, mass));
  CHECK(ws_dtype_field(aligned, 2)->offset == offsetof(thing_t, cell));
  CHECK(ws_dtype_size(packed) == 15 && ws_dtype_alignment(packed) == 1);
  CHECK(ws_dtype_field(packed, 2)->offset == 11 && ws_dtype_field(packed, 2)->shape[0] == 2);
  CHECK(ws_dtype_field_count(packed) == 3 && !ws_dtype_field(packed, 3));
  CHECK(ws_dtype_code(packed) == WS_DTYPE_RECORD && ws_dtype_kind(packed) == 'V');
  CHECK(!ws_dtype_field_count(WS_INT8) && !ws_dtype_field(WS_INT8, 0));

  const ws_dtype_t *named, *vector;
  OK(ws_dtype_from_name("float3", &named));
  OK(ws_dtype_vector(WS_FLOAT32, 3, &vector));
  CHECK(named == vector && ws_dtype_size(vector) == 12);
  CHECK(strcmp(ws_dtype_name(vector), "float3") == 0);

  char* text;
  OK(ws_dtype_declaration(packed, "thing", &text));
  CHECK(strstr(text, "packed") && strstr(text, "short cell[2];"));
  ws_string_free(text);
}

static ws_status_t make_pair(ws_field_t a, ws_field_t b, size_t size) {
  const ws_dtype_t* dtype;
  return ws_dtype_from_fields(
      &WS_DESC(ws_fields_desc_t, .field_count = 2, .fields = (ws_field_t[]){a, b},
               .placement = WS_PLACE_AT_OFFSETS, .size = size),
      &dtype);
}

static void test_refusals(void) {
  const ws_field_t a = {"a", WS_INT32, .offset = 0};
  REFUSED(make_pair(a, (ws_field_t){"b", WS_INT32, .offset = 3}, 0), WS_ERROR_TYPE, "overlap");
  REFUSED(make_pair(a, (ws_field_t){"a", WS_INT32, .offset = 4}, 0), WS_ERROR_VALUE, "named 'a'");
  REFUSED(make_pair(a, (ws_field_t){"b", WS_INT32, .offset = 4}, 7), WS_ERROR_VALUE,
          "need 8 bytes");
  REFUSED(make_pair(a, (ws_field_t){"b", WS_INT32, .offset = SIZE_MAX}, 0), WS_ERROR_VALUE,
          "at most");
  REFUSED(make_pair(a, (ws_field_t){"b", WS_INT32, 4, 2, (int64_t[]){1 << 10, INT64_MAX}}, 0),
          WS_ERROR_VALUE, "at most");
  REFUSED(make_pair(a, (ws_field_t){"b", NULL, .offset = 4}, 0), WS_ERROR_VALUE, "NULL");
  REFUSED(make_pair(a, (ws_field_t){"\xc0\x80", WS_INT8, .offset = 4}, 0), WS_ERROR_VALUE, "UTF-8");
  const ws_dtype_t* dtype = WS_INT8;
  REFUSED(ws_dtype_vector(WS_BOOL, 2, &dtype), WS_ERROR_TYPE, "not bool");
  REFUSED(ws_dtype_vector(WS_INT8, 5, &dtype), WS_ERROR_VALUE, "2 to 4");
  ws_status_t status = WS_OK;
  while (!status)
    status = ws_dtype_from_fields(&WS_DESC(ws_fields_desc_t, .field_count = 1,
                                           .fields = &(ws_field_t){"in", dtype, .ndim = 0}),
                                  &dtype);
  REFUSED(status, WS_ERROR_VALUE, "33 levels");
}

static void test_arrays(void) {
  const ws_dtype_t* dtype = make_thing(WS_PLACE_ALIGNED);
  thing_t things[COUNT];
  memset(things, 0, sizeof things);
  for (int i = 0; i < COUNT; i++) {
    things[i].rgb[2] = (uint8_t)i;
    things[i].mass = i / 4.0;
    things[i].cell[0] = (int16_t)-i;
  }
  ws_array_t *array = upload(dtype, 1, (int64_t[]){COUNT}, things), *packed, *cells, *sum = NULL;
  OK(ws_array_convert(array, &WS_DESC(ws_array_desc_t, .dtype = make_thing(WS_PLACE_PACKED)),
                      WS_COPY_IF_NEEDED, &packed));
  OK(ws_array_assign_fields(packed, 1, (const char*[]){"cell"}, ws_value_int(7)));
  OK(ws_array_field(packed, "cell", &cells));
  CHECK(ws_array_ndim(cells) == 2 && ws_array_strides(cells)[0] == 15);

  ws_elementwise_t* weigh;
  OK(ws_elementwise_create(
      &WS_DESC(ws_elementwise_desc_t, .inputs = "P p, thing one", .outputs = "thing q",
               .body = "q.mass = p.mass + p.rgb[2] * one.mass; q.cell[1] = p.cell[0]",
               .type_count = 1, .types = &(ws_named_dtype_t){"thing", dtype}),
      &weigh));
  const ws_value_t inputs[] = {ws_value_array(packed), ws_value_typed(dtype, &things[8])};
  OK(ws_elementwise_call(weigh, 2, inputs, 1, &sum));
  OK(ws_array_assign(array, inputs[1]));
  OK(ws_array_get(array, things, NULL));
  for (int i = 0; i < COUNT; i++) CHECK(things[i].mass == 2 && things[i].cell[0] == -8);
  OK(ws_array_get(sum, things, NULL));
  for (int i = 0; i < COUNT; i++)
    CHECK(things[i].mass == 2.25 * i && things[i].cell[1] == 7 && !things[i].rgb[2]);

  ws_array_t* none;
  ws_value_t item;
  REFUSED(ws_op_apply(WS_OP_NEGATIVE, 1, inputs, &none), WS_ERROR_TYPE, "does not apply");
  REFUSED(ws_array_item(array, &item), WS_ERROR_TYPE, "pick a field");
  REFUSED(ws_array_field(array, "age", &none), WS_ERROR_VALUE, "no field 'age'");
  ws_elementwise_release(weigh);
  ws_array_release(array);
  ws_array_release(packed);
  ws_array_release(cells);
  ws_array_release(sum);
}

int main(void) {
  test_layouts();
  test_refusals();
  on_every_device(test_arrays);
  return 0;
}
