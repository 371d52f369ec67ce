// What the GPU kernels of a sort do as a block.

#define WS_TILE (WS_THREADS * WS_ITEMS)

// A processor that runs OpenCL gains nothing from long unrolled loops, and compiles them slowly.
#if WS_IS_GPU
#define WS_EACH_ITEM(k) \
  WS_UNROLL             \
  for (int k = 0; k < WS_ITEMS; k++)
#else
#define WS_EACH_ITEM(k) \
  WS_NO_UNROLL          \
  for (int k = 0; k < WS_ITEMS; k++)
#endif

#ifdef __CUDACC_RTC__

#define WS_RESIDENT_KERNEL extern "C" __global__ void __launch_bounds__(WS_THREADS, WS_RESIDENT)
// Declares a pointer to the block's memory, which may be more than the static limit.
#define WS_BLOCK_MEMORY(type, name)      \
  extern __shared__ uint4 name##_room[]; \
  type* const name = (type*)name##_room
#define ws_local_add(word, amount) atomicAdd(word, amount)

// These hide how a pointer was found, which the compiler would otherwise work out for every key.
template <class T>
WS_FUNCTION T* ws_settled(T* pointer) {
  asm("" : "+l"(pointer));
  __builtin_assume(__isGlobal(pointer));
  return pointer;
}

WS_FUNCTION ws_u32* ws_settled_local(ws_u32* words, ws_u32 index) {
  ws_u32 bytes = 4 * index;
  asm("" : "+r"(bytes));
  return (ws_u32*)((char*)words + bytes);
}

#define WS_SUMS (WS_DIGITS / 32)

// The sum of the earlier threads' values, for the first WS_DIGITS threads. Every thread calls this,
// and a barrier must come before `sums` is used again.
WS_FUNCTION ws_count_t ws_sum_before(ws_count_t value, ws_count_t* sums) {
  const ws_u32 lane = ws_thread() % 32, warp = ws_thread() / 32;
  ws_count_t sum = value;
  if (warp < WS_SUMS) {
    WS_UNROLL
    for (int distance = 1; distance < 32; distance *= 2) {
      const ws_count_t earlier = __shfl_up_sync(0xffffffff, sum, distance);
      if (lane >= distance) sum += earlier;
    }
    if (lane == 31) sums[warp] = sum;
  }
  ws_barrier();
  WS_UNROLL
  for (int i = 0; i < WS_SUMS - 1; i++) sum += i < warp ? sums[i] : 0;
  return sum - value;
}

#else

#define WS_RESIDENT_KERNEL WS_KERNEL(WS_THREADS)
#define WS_BLOCK_MEMORY(type, name) \
  __local type name##_room;         \
  __local type* const name = &name##_room
#define ws_local_add(word, amount) atomic_add(word, amount)
#define ws_settled(pointer) (pointer)
#define ws_settled_local(words, index) ((words) + (index))

#define WS_SUMS (WS_DIGITS + 16)

// Blocks have WS_DIGITS threads here.
WS_FUNCTION ws_count_t ws_sum_before(ws_count_t value, __local ws_count_t* sums) {
  const ws_u32 lane = ws_thread() % 16, team = ws_thread() / 16;
  sums[ws_thread()] = value;
  ws_barrier();
  ws_count_t sum = 0;
  for (ws_u32 i = 0; i < 15; i++) sum += i < lane ? sums[team * 16 + i] : 0;
  if (lane == 15) sums[WS_DIGITS + team] = sum + value;
  ws_barrier();
  for (ws_u32 i = 0; i < 15; i++) sum += i < team ? sums[WS_DIGITS + i] : 0;
  return sum;
}

#endif
