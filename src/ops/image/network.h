// Networks of comparisons that find the element of a given rank in a window.
#ifndef WS_OPS_IMAGE_NETWORK_H
#define WS_OPS_IMAGE_NETWORK_H

#include "base/text.h"

enum { WS_NETWORK_MAX_TAPS = 64 };

// Defines WS_TAPS, WS_NETWORK, and WS_CHOSEN as the place where the element ends up. The window has
// rows of `width`, which the network sorts first, so windows above each other share that work.
void ws_define_network(int taps, int width, int rank, ws_text_t* source);

#endif
