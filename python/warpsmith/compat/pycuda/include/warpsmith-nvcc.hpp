// What nvcc declares in every source, through the headers that it includes unasked.
#pragma once

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;
