// Random numbers.
#ifndef WARPSMITH_RANDOM_H
#define WARPSMITH_RANDOM_H

#endif
