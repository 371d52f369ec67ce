// Thrust's complex numbers, where there is no toolkit.
#pragma once
#include <pycuda-complex.hpp>

namespace thrust {
using namespace pycuda;
}
