// What the kernels for matrix products share. The work is cut into units, which are numbered across
// the columns, then down the rows, then through the batch. Strides count elements.
//
// The planner defines:
//   WS_T, WS_SIZE   the operands' stored type, and its size; signed integers wrap as unsigned ones
//   WS_SUM          the type in which products are added
//   WS_RESULT       the stored type of the results
//   WS_KIND_x       for one x of BOOL, INTEGER, HALF, REAL and COMPLEX
//   WS_UNPACK, WS_PACK   a HALF's conversions to float and back
//   WS_RANK         the batch's axes
//   WS_WIDE         whether positions or strides need 64 bits

#if WS_WIDE
typedef ws_i64 ws_index_t;
#else
typedef ws_i32 ws_index_t;
#endif

// Below 2^31, n / extent is (high half of n * multiplier, plus n) >> shift.
typedef struct {
  ws_i64 extent;
  ws_u32 multiplier, shift;
} ws_divisor_t;

typedef struct {
  ws_i64 offset, row, column;
} ws_matrix_t;

// src/ops/linalg/matmul_launch.c writes this.
typedef struct {
  ws_i64 m, n, k;
  // Where the sum is split, the batch's first axis counts the parts, which lie `split` apart.
  ws_i64 span, split;
  ws_i64 rows, columns;  // of a unit
  ws_i64 units, units_in_block;
  ws_i64 period, alignment;  // see panel.cl
  ws_divisor_t across, down;
  ws_matrix_t a, b, c;
  struct {
    ws_divisor_t divisor;
    ws_i64 a, b, c;
  } axes[WS_RANK];
} ws_job_t;

#define WS_PARAMETERS                                                                   \
  WS_GLOBAL const WS_T *all_a, WS_GLOBAL const WS_T *all_b, WS_GLOBAL WS_RESULT *all_c, \
      const ws_job_t job

// The offset of an element from the start of its matrix.
#define WS_AT(matrix, i, j) \
  ((ws_index_t)(i) * (ws_index_t)(matrix).row + (ws_index_t)(j) * (ws_index_t)(matrix).column)

// A unit's first row and column, where its matrices start, and the length of its sums.
typedef struct {
  ws_index_t row, column, a, b, c, length;
} ws_unit_t;

// Divides `*n`, and returns the remainder.
WS_FUNCTION ws_index_t ws_peel(ws_index_t* n, ws_divisor_t divisor) {
  const ws_index_t whole = *n;
#if WS_WIDE
  *n = whole / divisor.extent;
#else
  *n = ((ws_u32)((ws_u64)(ws_u32)whole * divisor.multiplier >> 32) + whole) >> divisor.shift;
#endif
  return whole - *n * (ws_index_t)divisor.extent;
}

WS_FUNCTION ws_unit_t ws_locate(const ws_job_t* job, ws_index_t number) {
  ws_unit_t unit = {0, 0, 0, 0, 0, 0};
  unit.column = ws_peel(&number, job->across) * (ws_index_t)job->columns;
  unit.row = ws_peel(&number, job->down) * (ws_index_t)job->rows;
  WS_UNROLL
  for (int axis = 0; axis < WS_RANK; axis++) {
    const ws_index_t index =
        axis + 1 < WS_RANK ? ws_peel(&number, job->axes[axis].divisor) : number;
    unit.a += index * (ws_index_t)job->axes[axis].a;
    unit.b += index * (ws_index_t)job->axes[axis].b;
    unit.c += index * (ws_index_t)job->axes[axis].c;
    if (!axis) unit.length = (ws_index_t)job->k - index * (ws_index_t)job->split;
  }
  if (unit.length > (ws_index_t)job->span) unit.length = (ws_index_t)job->span;
  return unit;
}

// How many of `most` places lie between `first` and `end`.
WS_FUNCTION int ws_within(ws_index_t first, ws_i64 end, int most) {
  return (ws_index_t)end - first < most ? (int)((ws_index_t)end - first) : most;
}

// ---- Arithmetic ----

// A CPU without the instruction would call a slow library function.
#if defined(WS_CPU_KERNEL) && !defined(__FMA__) && !defined(__ARM_FEATURE_FMA)
#define WS_FMA(a, b, c) ((a) * (b) + (c))
#else
#define WS_FMA(a, b, c) fma(a, b, c)
#endif

WS_FUNCTION WS_SUM ws_zero(void) {
  const WS_SUM zero = {0};
  return zero;
}

WS_FUNCTION WS_SUM ws_widen(WS_T element) {
#if defined(WS_KIND_BOOL)
  return element != 0;
#elif defined(WS_KIND_HALF)
  return WS_UNPACK(element);
#else
  return element;
#endif
}

WS_FUNCTION WS_RESULT ws_narrow(WS_SUM sum) {
#if defined(WS_KIND_HALF)
  return sizeof(WS_RESULT) == 2 ? WS_PACK(sum) : (WS_RESULT)sum;
#else
  return sum;
#endif
}

WS_FUNCTION WS_SUM ws_add(WS_SUM a, WS_SUM b) {
#if defined(WS_KIND_BOOL)
  return a | b;
#elif defined(WS_KIND_COMPLEX)
  const WS_SUM sum = {a.real + b.real, a.imag + b.imag};
  return sum;
#else
  return a + b;
#endif
}

WS_FUNCTION WS_SUM ws_add_product(WS_SUM sum, WS_SUM a, WS_SUM b) {
#if defined(WS_KIND_BOOL)
  return sum | (a & b);
#elif defined(WS_KIND_INTEGER)
  return sum + a * b;
#elif defined(WS_KIND_COMPLEX)
  sum.real = WS_FMA(-a.imag, b.imag, WS_FMA(a.real, b.real, sum.real));
  sum.imag = WS_FMA(a.imag, b.real, WS_FMA(a.real, b.imag, sum.imag));
  return sum;
#else
  return WS_FMA(a, b, sum);
#endif
}

// A type of `count` neighbouring elements, which move as one.
#define WS_PACK_TYPE(name, type, count)                             \
  typedef struct __attribute__((aligned(sizeof(type) * (count)))) { \
    type elements[count];                                           \
  } name
