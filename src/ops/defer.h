// How planners offer their work to be done later, and fused. src/schedule/ defines these. Each may
// answer WS_DECLINED, and so suits WS_OFFER.
#ifndef WS_OPS_DEFER_H
#define WS_OPS_DEFER_H

#include "ops/fft/fft.h"
#include "ops/scan/scan.h"
#include "runtime/queue/pending.h"

// A quicker way to do a graph's work, where nothing is fused with it.
typedef ws_status_t (*ws_alone_t)(const ws_operand_t* const* operands, const void* scalars);

// Takes what ws_elementwise_run does. An input of type ws_position needs no buffer, and one of type
// ws_read_address may reach any part of its own. `alone` may be NULL.
WS_MUST_CHECK ws_status_t ws_defer_map(ws_graph_t* graph, const ws_operand_t* const* operands,
                                       const void* scalars, ws_alone_t alone);
WS_MUST_CHECK ws_status_t ws_defer_reduce(const ws_reduce_job_t* job, const ws_operand_t* output);
WS_MUST_CHECK ws_status_t ws_defer_scan(const ws_scan_job_t* job, const ws_operand_t* output);
// `items` makes what the transform is given from the source's elements.
WS_MUST_CHECK ws_status_t ws_defer_transform(const ws_transform_t* transform, ws_graph_t* items,
                                             const ws_operand_t* source,
                                             const ws_operand_t* result);

#endif
