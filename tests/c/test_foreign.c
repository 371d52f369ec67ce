// Arrays over a program's own memory.
#include "check.h"

static void count_release(void* count) { ++*(int*)count; }

int main(void) {
  ws_device_t* cpu;
  OK(ws_device_find("cpu", &cpu));
  _Alignas(64) int32_t data[16] = {0, 1, 2, 3, 4, 5, 6};
  int releases = 0;
  ws_array_desc_t desc = WS_DESC(ws_array_desc_t, .device = cpu, .dtype = WS_INT32, .ndim = 1,
                                 .shape = (int64_t[]){3});
  ws_foreign_desc_t foreign =
      WS_DESC(ws_foreign_desc_t, .data = &data[5], .strides = (int64_t[]){-8}, .stream = 1,
              .release = count_release, .context = &releases);
  ws_array_t *x, *view;
  OK(ws_array_from_foreign(&desc, &foreign, &x));
  int32_t read[3];
  OK(ws_array_get(x, read, NULL));
  CHECK(read[0] == 5 && read[1] == 3 && read[2] == 1);
  OK(ws_array_transpose(x, 0, NULL, &view));
  ws_array_release(x);
  OK(ws_array_take_over(view, 1));
  OK(ws_array_assign(view, ws_value_int(9)));
  OK(ws_array_hand_over(view, 0));
  CHECK(memcmp(data, (int32_t[]){0, 9, 2, 9, 4, 9, 6}, 7 * sizeof *data) == 0 && releases == 0);
  ws_array_release(view);
  CHECK(releases == 1);

  foreign.is_read_only = true;
  OK(ws_array_from_foreign(&desc, &foreign, &x));
  REFUSED(ws_array_assign(x, ws_value_int(1)), WS_ERROR_VALUE, "read-only");
  ws_array_release(x);
  foreign.data = NULL;
  REFUSED(ws_array_from_foreign(&desc, &foreign, &x), WS_ERROR_VALUE, "no memory at");
  CHECK(releases == 2);
  desc.shape = (int64_t[]){0};
  OK(ws_array_from_foreign(&desc, &foreign, &x));
  CHECK(ws_array_size(x) == 0 && releases == 3);
  ws_array_release(x);
  return 0;
}
