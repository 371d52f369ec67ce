// What nvcc gives every source, and NVRTC lacks.
#define INFINITY (1.0f / 0.0f)
#define NAN (0.0f / 0.0f)
typedef unsigned int uint;
typedef unsigned short ushort;
