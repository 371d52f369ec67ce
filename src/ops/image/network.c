#include "ops/image/network.h"

// Batcher's odd-even merge sort of the elements at these places.
static void sort(const int* places, int count, ws_text_t* source) {
  for (int run = 1; run < count; run *= 2)
    for (int gap = run; gap; gap /= 2)
      for (int start = gap % run; start + gap < count; start += 2 * gap)
        for (int a = start; a < start + gap && a + gap < count; a++)
          if (a / (2 * run) == (a + gap) / (2 * run))
            ws_text_printf(source, " WS_ORDER(%d, %d)", places[a], places[a + gap]);
}

static void sort_line(int first, int stride, int count, ws_text_t* source) {
  int places[WS_NETWORK_MAX_TAPS];
  for (int i = 0; i < count; i++) places[i] = first + i * stride;
  sort(places, count, source);
}

// Once rows and columns are sorted, an element is no less than those above and left of it, and no
// greater than those below and right. That rules out most places, and only the rest are sorted.
void ws_define_network(int taps, int width, int rank, ws_text_t* source) {
  const int height = taps / width;
  int places[WS_NETWORK_MAX_TAPS] = {0}, count = 0, lower = 0;
  ws_text_append(source, "#define WS_NETWORK");
  for (int y = 0; y < height; y++) sort_line(y * width, 1, width, source);
  for (int x = 0; x < width; x++) sort_line(x, width, height, source);
  for (int tap = 0; tap < taps; tap++) {
    const int y = tap / width, x = tap % width;
    if ((height - y) * (width - x) > taps - rank)
      lower++;
    else if ((y + 1) * (x + 1) <= rank + 1)
      places[count++] = tap;
  }
  sort(places, count, source);
  ws_text_printf(source, "\n#define WS_TAPS %d\n#define WS_CHOSEN %d\n", taps,
                 places[rank - lower]);
}
