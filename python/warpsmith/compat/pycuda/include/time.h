// Device code has no use for this header, which nvcc lets a source include.
#pragma once
#include <stdint.h>

namespace std {}
