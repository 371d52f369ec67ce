// complex<float> and complex<double>, with the interface of Thrust's.
#pragma once
#include <pycuda-complex.hpp>

namespace thrust {
using namespace pycuda;
}
using pycuda::complex;
