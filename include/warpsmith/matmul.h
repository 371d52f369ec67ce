// Matrix products.
#ifndef WARPSMITH_MATMUL_H
#define WARPSMITH_MATMUL_H

#endif
