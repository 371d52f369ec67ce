// Combines values into a table at positions that may repeat. With WS_IS_SLICED, a block first
// combines those of one slice of the table in its own memory, in several copies if there is room.

// As task_t in src/ops/index/combine.c.
typedef struct {
  ws_i64 table_at, positions_at, values_at;
  ws_i64 extent, count, span;
  ws_i64 value_step;  // 1, or 0 if one value serves every position
  ws_i64 slices, slice, copies;
} ws_task_t;

#define WS_PARAMETERS                                                                   \
  WS_GLOBAL char *table, WS_GLOBAL const char *positions, WS_GLOBAL const char *values, \
      const ws_task_t task
#define WS_TABLE ((WS_GLOBAL WS_T*)(table + task.table_at))
#define WS_POSITION_AT(i) ((WS_GLOBAL const WS_POSITION*)(positions + task.positions_at))[i]
#define WS_VALUE_AT(i) ((WS_GLOBAL const WS_T*)(values + task.values_at))[(i)*task.value_step]
#define WS_FROM_START(position) ((ws_u64)((position) < 0 ? (position) + task.extent : (position)))

#ifdef WS_CPU_KERNEL

static void ws_combine(ws_i64, ws_i64, WS_PARAMETERS) {
  for (ws_i64 i = 0; i < task.count; i++) {
    const ws_u64 at = WS_FROM_START(WS_POSITION_AT(i));
    const WS_T value = WS_VALUE_AT(i);
    if (at < task.extent) WS_TABLE[at] = WS_COMBINE(WS_TABLE[at], value);
  }
}

WS_CPU_KERNEL(ws_combine)

#else

#if WS_SIZE == 8
typedef ws_u64 ws_word_t;
#else
typedef ws_u32 ws_word_t;
#endif

typedef union {
  ws_word_t word;
  WS_T value;
} ws_bits_t;

#if defined(__CUDACC_RTC__)
#define ws_swap_if atomicCAS
#elif WS_SIZE == 8
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#define ws_swap_if atom_cmpxchg
#define atomicAdd atom_add
#else
#define ws_swap_if atomic_cmpxchg
#define atomicAdd atomic_add
#endif

#if WS_IS_SUM && (!WS_IS_FLOAT || (defined(__CUDACC_RTC__) && __CUDA_ARCH__ >= 600))
#define ws_update atomicAdd
#define ws_update_local atomicAdd
#elif WS_IS_SUM && WS_SIZE == 4 && defined(__NV_CL_C_VERSION)
// OpenCL C cannot ask for these instructions.
#define WS_ADD(space, element, value) \
  asm volatile("red." space ".add.f32 [%0], %1;" : : "l"((ulong)(element)), "f"(value) : "memory")
#define ws_update(element, value) WS_ADD("global", element, value)
#define ws_update_local(element, value) WS_ADD("shared", element, value)
#else
#define WS_DEFINE_UPDATE(name, space)                                    \
  WS_FUNCTION void name(space WS_T* element, WS_T value) {               \
    space ws_word_t* word = (space ws_word_t*)element;                   \
    ws_word_t seen = WS_MAY_LOOK ? *(volatile space ws_word_t*)word : 0; \
    for (ws_word_t expected = ~seen; seen != expected;) {                \
      ws_bits_t next = {expected = seen};                                \
      next.value = WS_COMBINE(next.value, value);                        \
      if (WS_MAY_LOOK && next.word == seen) return;                      \
      seen = ws_swap_if(word, expected, next.word);                      \
    }                                                                    \
  }
WS_DEFINE_UPDATE(ws_update, WS_GLOBAL)
WS_DEFINE_UPDATE(ws_update_local, WS_LOCAL)
#endif

#define WS_ITEMS (WS_IS_SLICED ? 8 : 4)

WS_KERNEL(WS_THREADS) ws_main(WS_PARAMETERS) {
  const ws_i64 start = ws_block() / (ws_u32)task.slices * task.span;
  const ws_i64 end = start + task.span < task.count ? start + task.span : task.count;
#if WS_IS_SLICED
#ifdef __CUDACC_RTC__
  extern __shared__ WS_T parts[];
#else
  __local WS_T parts[WS_LOCAL_BYTES / WS_SIZE];
#endif
  const ws_i64 base = ws_block() % (ws_u32)task.slices * task.slice;
  const ws_u32 size = (ws_u32)(task.extent - base < task.slice ? task.extent - base : task.slice);
  const ws_u32 copies = (ws_u32)task.copies, copy = ws_thread() & (copies - 1);
  for (ws_u32 i = ws_thread(); i < size * copies; i += WS_THREADS) parts[i] = WS_IDENTITY;
  ws_barrier();
#endif
  for (ws_i64 first = start + ws_thread(); first < end; first += WS_ITEMS * WS_THREADS) {
    const int left =
        end - first < WS_ITEMS * WS_THREADS ? (int)(end - first) : WS_ITEMS * WS_THREADS;
    WS_POSITION given[WS_ITEMS];
    WS_T amounts[WS_ITEMS];
    WS_UNROLL
    for (int k = 0; k < WS_ITEMS; k++) {
      if (k * WS_THREADS >= left) continue;
      given[k] = WS_POSITION_AT(first + k * WS_THREADS);
      amounts[k] = WS_VALUE_AT(first + k * WS_THREADS);
    }
    WS_UNROLL
    for (int k = 0; k < WS_ITEMS; k++) {
      if (k * WS_THREADS >= left) continue;
      const ws_u64 at = WS_FROM_START(given[k]);
#if WS_IS_SLICED
      if (at - base < size)
        ws_update_local(&parts[(ws_u32)(at - base) * copies + copy], amounts[k]);
#else
      if (at < task.extent) ws_update(WS_TABLE + at, amounts[k]);
#endif
    }
  }
#if WS_IS_SLICED
  ws_barrier();
  for (ws_u32 at = ws_thread(); at < size; at += WS_THREADS) {
    ws_bits_t total, identity;
    total.value = identity.value = WS_IDENTITY;
    for (ws_u32 i = 0; i < copies; i++) {
      const WS_T part = parts[at * copies + ((copy + i) & (copies - 1))];
      total.value = WS_COMBINE(total.value, part);
    }
    if (total.word != identity.word) ws_update(WS_TABLE + base + at, total.value);
  }
#endif
}

#endif
