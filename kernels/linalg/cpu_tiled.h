// Any product on the CPU. A unit copies WS_DEPTH terms of its columns of B into strips two vectors
// wide, in WS_CAPACITY bytes of stack. A is read in place, a few rows at a time.

#ifdef WS_KIND_COMPLEX
// The real and imaginary parts of a row of A act as two real rows, and are combined at the end.
typedef decltype(WS_SUM::real) ws_lane_t;
#else
typedef WS_SUM ws_lane_t;
#endif

enum {
#if defined(__AVX512F__)
  WS_VECTOR = 64,
#elif defined(__AVX__)
  WS_VECTOR = 32,
#else
  WS_VECTOR = 16,
#endif
  WS_PARTS = sizeof(WS_SUM) / sizeof(ws_lane_t),
  WS_LINES = 6,  // twelve sums, two vectors of B and one of A fit in sixteen registers
  WS_HEIGHT = WS_LINES / WS_PARTS,
  WS_STRIP = 2 * WS_VECTOR / sizeof(WS_SUM),
};

typedef ws_lane_t ws_vector_t __attribute__((vector_size(WS_VECTOR)));

typedef union {
  ws_vector_t vectors[2];
  WS_SUM elements[WS_STRIP];
} ws_strip_t;

WS_FUNCTION ws_vector_t ws_add_products(ws_vector_t sum, ws_lane_t a, ws_vector_t b) {
#if defined(WS_KIND_BOOL)
  return sum | (a & b);
#elif defined(WS_KIND_INTEGER)
  return sum + a * b;
#else
  ws_vector_t result;
  WS_UNROLL
  for (unsigned i = 0; i < WS_VECTOR / sizeof a; i++) result[i] = WS_FMA(a, b[i], sum[i]);
  return result;
#endif
}

WS_FUNCTION void ws_pack(const WS_T* b, ws_matrix_t matrix, int terms, int columns,
                         ws_strip_t* strip) {
  for (int k = 0; k < terms; k++, b += matrix.row) {
    if (columns == WS_STRIP && matrix.column == 1) {
      for (int j = 0; j < WS_STRIP; j++) strip[k].elements[j] = ws_widen(b[j]);
    } else {
      strip[k] = ws_strip_t{};
      for (int j = 0; j < columns; j++) strip[k].elements[j] = ws_widen(b[j * matrix.column]);
    }
  }
}

// Rows past the end repeat the first.
WS_FUNCTION void ws_multiply_strip(const WS_T* a, ws_matrix_t matrix, int rows, int terms,
                                   const ws_strip_t* strip, ws_strip_t* results) {
  ws_vector_t sums[WS_LINES][2] = {};
  for (int k = 0; k < terms; k++, a += matrix.column) {
    WS_UNROLL
    for (int line = 0; line < WS_LINES; line++) {
      const WS_SUM element =
          ws_widen(a[(line / WS_PARTS < rows ? line / WS_PARTS : 0) * matrix.row]);
#ifdef WS_KIND_COMPLEX
      const ws_lane_t left = line % 2 ? element.imag : element.real;
#else
      const ws_lane_t left = element;
#endif
      sums[line][0] = ws_add_products(sums[line][0], left, strip[k].vectors[0]);
      sums[line][1] = ws_add_products(sums[line][1], left, strip[k].vectors[1]);
    }
  }
  WS_UNROLL
  for (int line = 0; line < WS_LINES; line++) results[line] = {{sums[line][0], sums[line][1]}};
#ifdef WS_KIND_COMPLEX
  for (int i = 0; i < WS_HEIGHT; i++) {
    for (int j = 0; j < WS_STRIP; j++) {
      const WS_SUM real = results[2 * i].elements[j], imag = results[2 * i + 1].elements[j];
      results[i].elements[j] = {real.real - imag.imag, real.imag + imag.real};
    }
  }
#endif
}

WS_FUNCTION void ws_write(WS_RESULT* c, ws_i64 stride, int columns, bool is_first,
                          const ws_strip_t& strip) {
  for (int j = 0; j < columns; j++)
    c[j * stride] = ws_narrow(is_first ? strip.elements[j]
                                       : ws_add(ws_widen(c[j * stride]), strip.elements[j]));
}

static void ws_multiply(ws_i64 first_block, ws_i64 last_block, WS_PARAMETERS) {
  ws_strip_t strips[WS_CAPACITY / sizeof(ws_strip_t)], results[WS_LINES];
  for (ws_i64 number = first_block * job.units_in_block;
       number < last_block * job.units_in_block && number < job.units; number++) {
    const ws_unit_t unit = ws_locate(&job, number);
    const int rows = ws_within(unit.row, job.m, job.rows);
    const int columns = ws_within(unit.column, job.n, job.columns);
    WS_RESULT* c = all_c + job.c.offset + unit.c + WS_AT(job.c, unit.row, unit.column);
    for (ws_index_t done = 0; done < unit.length; done += WS_DEPTH) {
      const int terms = ws_within(done, unit.length, WS_DEPTH);
      const WS_T* a = all_a + job.a.offset + unit.a + WS_AT(job.a, unit.row, done);
      const WS_T* b = all_b + job.b.offset + unit.b + WS_AT(job.b, done, unit.column);
      for (int j = 0; j < columns; j += WS_STRIP)
        ws_pack(b + j * job.b.column, job.b, terms, ws_within(j, columns, WS_STRIP),
                strips + j / WS_STRIP * terms);

      for (int i = 0; i < rows; i += WS_HEIGHT) {
        const int height = ws_within(i, rows, WS_HEIGHT);
        for (int j = 0; j < columns; j += WS_STRIP) {
          ws_multiply_strip(a + i * job.a.row, job.a, height, terms, strips + j / WS_STRIP * terms,
                            results);
          const int breadth = ws_within(j, columns, WS_STRIP);
          WS_RESULT* to = c + WS_AT(job.c, i, j);
          // The usual cases are spelled with constants, which makes them vector moves.
          const bool is_whole = breadth == WS_STRIP && job.c.column == 1;
          for (int row = 0; row < height; row++, to += job.c.row) {
            if (is_whole && !done)
              ws_write(to, 1, WS_STRIP, true, results[row]);
            else if (is_whole)
              ws_write(to, 1, WS_STRIP, false, results[row]);
            else
              ws_write(to, job.c.column, breadth, !done, results[row]);
          }
        }
      }
    }
  }
}

WS_CPU_KERNEL(ws_multiply)
