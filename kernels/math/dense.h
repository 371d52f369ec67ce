// For kernels of dense arithmetic, whose results need not round as NumPy's operators do.

#ifdef WS_CPU_KERNEL
#define WS_FMA(a, b, c) ((a) * (b) + (c))
#else
#define WS_FMA(a, b, c) fma(a, b, c)
#endif

// For a loop whose count is a constant only once its function is inlined. Given WS_UNROLL, Clang
// unrolls such loops in part before that, and takes minutes over a nest of them. A processor gains
// nothing by it, since its registers are too few.
#if defined(WS_CPU_KERNEL) || \
    (defined(__OPENCL_VERSION__) && (defined(__x86_64__) || defined(__aarch64__)))
#define WS_UNROLLS 0
#define WS_UNROLL_INLINED
#elif defined(__OPENCL_VERSION__) && !defined(__NV_CL_C_VERSION)
#define WS_UNROLLS 1
#define WS_UNROLL_INLINED _Pragma("clang loop unroll(full)")
#else
#define WS_UNROLLS 1
#define WS_UNROLL_INLINED WS_UNROLL
#endif
