// CUDART_PI and its kin.
#pragma once
#include <math_constants.h>
