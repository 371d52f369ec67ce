// What nvcc declares in every source, through the headers that it includes unasked.
#pragma once

#include <limits.h>
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#ifndef __CUDACC_VER_MAJOR__
#define __CUDACC_VER_MAJOR__ 12
#define __CUDACC_VER_MINOR__ 0
#endif

typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;
