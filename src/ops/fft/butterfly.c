#include "ops/fft/butterfly.h"

#include <inttypes.h>
#include <math.h>

#include "ops/fft/factors.h"
#include "ops/fft/roots.h"

// A value is the number of its variable.
typedef struct writer_t {
  ws_text_t* source;
  int count;
} writer_t;

// A step's arguments are one or two values, and then `count` numbers.
static int step(writer_t* self, const char* name, int a, int b, int count,
                const long double* numbers) {
  ws_text_printf(self->source, "  const ws_value_t b%d = ws_%s(b%d", self->count, name, a);
  if (b >= 0) ws_text_printf(self->source, ", b%d", b);
  for (int i = 0; i < count; i++)  // with no decimal point, which a locale could change
    ws_text_printf(self->source, ", %sWS_NUMBER(0x%" PRIx64 "p-62)", numbers[i] < 0 ? "-" : "",
                   (uint64_t)ldexpl(fabsl(numbers[i]), 62));
  ws_text_append(self->source, ");\n");
  return self->count++;
}

static int plain(writer_t* self, const char* name, int a, int b) {
  return step(self, name, a, b, 0, NULL);
}

// Times exp(-2 pi i k / n).
static int turn(writer_t* self, int value, int k, int n) {
  const ws_root_t root = ws_fft_root(k, n, true);
  if (4 * k % n) return step(self, "turned", value, -1, 2, (long double[]){root.real, root.imag});
  for (int quarters = 4 * k / n; quarters; quarters--) value = plain(self, "quarter", value, -1);
  return value;
}

// Points k and n - k share their cosines and their sines.
static void write_odd_prime(writer_t* self, int n, int* values) {
  int sums[WS_FFT_MAX_RADIX], differences[WS_FFT_MAX_RADIX];
  const int first = values[0];
  for (int j = 1; j <= n / 2; j++) {
    sums[j] = plain(self, "plus", values[j], values[n - j]);
    differences[j] = plain(self, "quarter", plain(self, "minus", values[n - j], values[j]), -1);
    values[0] = plain(self, "plus", values[0], sums[j]);
  }
  for (int k = 1; k <= n / 2; k++) {
    int even = first, odd = -1;
    for (int j = 1; j <= n / 2; j++) {
      const ws_root_t root = ws_fft_root(j * k % n, n, true);
      even = step(self, "plus_scaled", even, sums[j], 1, &root.real);
      odd = j == 1 ? step(self, "scaled", differences[j], -1, 1, &root.imag)
                   : step(self, "plus_scaled", odd, differences[j], 1, &root.imag);
    }
    values[k] = plain(self, "plus", even, odd);
    values[n - k] = plain(self, "minus", even, odd);
  }
}

// Factors with no common divisor need no turns between them (Good and Thomas).
static void write_any(writer_t* self, int n, int* values) {
  if (n == 1) return;
  if (n == 2) {
    const int sum = plain(self, "plus", values[0], values[1]);
    values[1] = plain(self, "minus", values[0], values[1]);
    values[0] = sum;
    return;
  }
  int prime = 2, power = 1;
  while (n % prime) prime++;
  if (prime == n) {
    write_odd_prime(self, n, values);
    return;
  }
  while (n % (power * prime) == 0) power *= prime;
  const bool are_coprime = power < n;
  const int rows = are_coprime ? power : n % 8 == 0 ? 4 : prime, columns = n / rows;
  int grid[WS_FFT_MAX_RADIX][WS_FFT_MAX_RADIX] = {{0}}, column[WS_FFT_MAX_RADIX] = {0};
  for (int c = 0; c < columns; c++) {
    for (int r = 0; r < rows; r++)
      column[r] = values[(r * columns + c * (are_coprime ? rows : 1)) % n];
    write_any(self, rows, column);
    for (int r = 0; r < rows; r++)
      grid[r][c] = are_coprime ? column[r] : turn(self, column[r], r * c, n);
  }
  for (int r = 0; r < rows; r++) write_any(self, columns, grid[r]);
  for (int k = 0; k < n; k++) values[k] = grid[k % rows][are_coprime ? k % columns : k / rows];
}

void ws_fft_write_butterfly(int radix, ws_text_t* source) {
  writer_t writer = {source, radix};
  int values[WS_FFT_MAX_RADIX] = {0};
  ws_text_printf(source, "WS_FUNCTION void ws_butterfly_%d(ws_value_t* v, const int step) {\n",
                 radix);
  for (int i = 0; i < radix; i++)
    ws_text_printf(source, "  const ws_value_t b%d = v[%d * step];\n", values[i] = i, i);
  write_any(&writer, radix, values);
  for (int i = 0; i < radix; i++) ws_text_printf(source, "  v[%d * step] = b%d;\n", i, values[i]);
  ws_text_append(source, "}\n");
}
