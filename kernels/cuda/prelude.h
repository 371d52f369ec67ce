// What nvcc gives every source, and NVRTC lacks.
#define INFINITY __builtin_huge_valf()
#define NAN __builtin_nanf("")
