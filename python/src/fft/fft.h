// Fourier transforms along one axis, on which warpsmith.fft is built.
#ifndef WARPSMITH_PYTHON_FFT_H
#define WARPSMITH_PYTHON_FFT_H

#include "core.h"

bool fft_init(PyObject* module);

#endif
