// Searching, sets and counts.
#ifndef WARPSMITH_SEARCH_H
#define WARPSMITH_SEARCH_H

#endif
