// A stand-in for the toolkit's <mma.h>.
#ifdef WARPSMITH_CPU
#error tensor cores do not run on the cpu device; use a cuda device, or put them behind #ifndef WARPSMITH_CPU
#else
#error <mma.h> needs the headers of the CUDA toolkit; pass their folder with -I
#endif
