// Fused functions.
#ifndef WARPSMITH_FUSE_H
#define WARPSMITH_FUSE_H

#endif
