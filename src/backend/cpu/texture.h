// Sampling textures in software. See ws_sample and ws_fetch in kernels/cpu/cuda_abi.h.
#ifndef WS_BACKEND_CPU_TEXTURE_H
#define WS_BACKEND_CPU_TEXTURE_H

void ws_cpu_sample(unsigned long long handle, int ndim, float x, float y, float z,
                   unsigned* channels);
void ws_cpu_fetch(unsigned long long handle, int index, unsigned* channels);

#endif
