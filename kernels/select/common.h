// What selecting and partitioning share. On the CPU, a block is one thread.

#define WS_FLIP (WS_KEY_IS_SIGNED ? WS_KEY_SIGN : 0)
#define WS_KEY_OF(element) ((ws_key_t)(ws_ordered(element) ^ WS_FLIP))

#if defined(WS_CPU_KERNEL)
#define WS_SHARED
#define WS_LOCAL
#define WS_STEP 1
#define ws_thread() 0
#define ws_barrier()
#define ws_add_local(count, amount) (*(count) += (amount))
#define ws_add_global(count, amount) __atomic_fetch_add(count, amount, __ATOMIC_RELAXED)
#elif defined(__CUDACC_RTC__)
#define WS_STEP WS_THREADS
#define ws_add_local atomicAdd
#define ws_add_global atomicAdd
#else
#define WS_STEP WS_THREADS
#define ws_add_local atomic_add
#define ws_add_global atomic_add
#endif

#define WS_ITEMS 8
