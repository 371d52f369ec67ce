// Indexing by arrays and masks.
#ifndef WARPSMITH_INDEXING_H
#define WARPSMITH_INDEXING_H

#endif
