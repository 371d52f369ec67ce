// Sorting.
#ifndef WARPSMITH_SORT_H
#define WARPSMITH_SORT_H

#endif
