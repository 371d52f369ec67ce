// The parser of .npy headers on damaged text. The sanitizers watch for reads past its end.
#include "array/npy_header.h"
#include "check.h"

int main(void) {
  const char whole[] = "{'descr': '>c16', 'fortran_order': True, 'shape': (3, 40L), }";
  const char alphabet[] = "{}()[]'\",:/*\\ 09-LO<";
  int accepted = 0;
  for (int round = 0; round < 50000; round++) {
    const size_t length = round % 2 ? (size_t)pick(sizeof whole) : sizeof whole - 1;
    char* text = calloc(length + 1, 1);
    CHECK(text != NULL);
    memcpy(text, whole, length);
    for (int64_t edits = round && length ? pick(3) : 0; edits > 0; edits--)
      text[pick((int64_t)length)] = alphabet[pick(sizeof alphabet)];
    ws_axes_t axes;
    ws_layout_t layout = ws_layout_in(&axes, NULL, 0);
    bool is_big_endian = false;
    const ws_status_t status = ws_npy_header_parse(text, &layout, &is_big_endian);
    if (strcmp(text, whole) == 0)
      CHECK(!status && is_big_endian && layout.shape[1] == 40 && layout.strides[1] == 48);
    CHECK(status ? status == WS_ERROR_VALUE || status == WS_ERROR_TYPE
                 : layout.dtype == WS_COMPLEX128);
    accepted += !status;
    free(text);
  }
  CHECK(accepted > 100 && accepted < 25000);
  return 0;
}
