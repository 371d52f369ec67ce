// Layouts that see the same memory another way. Each function fills in `view`, which must come
// from ws_layout_in with the source's dtype and offset.
#ifndef WS_LAYOUT_VIEW_H
#define WS_LAYOUT_VIEW_H

#include "layout/layout.h"

WS_MUST_CHECK ws_status_t ws_layout_index(const ws_layout_t* source, size_t count,
                                          const ws_index_t* indices, ws_layout_t* view);
WS_MUST_CHECK ws_status_t ws_layout_transpose(const ws_layout_t* source, int count,
                                              const int64_t* axes, ws_layout_t* view);
WS_MUST_CHECK ws_status_t ws_layout_broadcast(const ws_layout_t* source, int ndim,
                                              const int64_t* shape, ws_layout_t* view);
WS_MUST_CHECK ws_status_t ws_layout_reinterpret(const ws_layout_t* source, const ws_dtype_t* dtype,
                                                ws_layout_t* view);

// These two change a layout in place. The range lies within the axis.
void ws_layout_narrow(ws_layout_t* layout, int axis, int64_t start, int64_t count);
void ws_layout_reverse(ws_layout_t* layout, int axis);

// A bit for each of the axes, which may count from the end and must all differ.
WS_MUST_CHECK ws_status_t ws_axes_choose(int count, const int64_t* axes, int ndim,
                                         uint64_t* out_chosen);

// Sets the view's shape, working out an extent of -1, and contiguous strides in `order`.
WS_MUST_CHECK ws_status_t ws_layout_new_shape(const ws_layout_t* source, int ndim,
                                              const int64_t* shape, ws_order_t order,
                                              ws_layout_t* view);
// Then finds strides with which that shape walks the source's elements. False if there are none.
bool ws_layout_restride(const ws_layout_t* source, ws_order_t order, ws_layout_t* view);

#endif
