// Whether a layout can be described by counting elements.
#ifndef WS_LAYOUT_ELEMENTS_H
#define WS_LAYOUT_ELEMENTS_H

#include "layout/layout.h"

// Whether the offset and the strides are multiples of the size of the dtype, which is a number.
static inline bool ws_has_whole_elements(const ws_layout_t* layout) {
  int64_t bits = layout->offset;
  for (int axis = 0; axis < layout->ndim; axis++) bits |= layout->strides[axis];
  return bits % layout->dtype->size == 0;
}

#endif
