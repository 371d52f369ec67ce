// Whether two layouts over the same memory share bytes.
#ifndef WS_LAYOUT_OVERLAP_H
#define WS_LAYOUT_OVERLAP_H

#include "layout/layout.h"

// Exact for the views that slicing makes. Answers true where the question is too hard.
bool ws_layout_overlaps(const ws_layout_t* a, const ws_layout_t* b);

// Whether `input`, broadcast to the shape of `output`, has the same bytes at every index.
bool ws_layout_coincides(const ws_layout_t* input, const ws_layout_t* output);

#endif
