// Moving elements from and to the positions that arrays give.
#ifndef WS_OPS_INDEX_GATHER_H
#define WS_OPS_INDEX_GATHER_H

#include "layout/loop.h"
#include "runtime/memory/operand.h"
#include "warpsmith/indexing.h"

enum { WS_MAX_LOOKUPS = WS_MAX_OPERANDS - 4 };

// One axis of the table that an array of positions indexes.
typedef struct ws_lookup_t {
  ws_operand_t positions;  // integers or bools, which broadcast to the job's shape
  int64_t extent, stride;
  int axis;  // for messages
} ws_lookup_t;

// The element of `list` at an index corresponds to that of `table` at the same index, moved by each
// lookup's position there times its stride. All are on one device.
typedef struct ws_gather_job_t {
  ws_operand_t table;  // has the job's shape
  ws_operand_t list;   // broadcasts to it
  int count;
  const ws_lookup_t* lookups;
  uint64_t axes;  // a bit for each axis of the job's shape that the positions span
  ws_bounds_t bounds;
  bool is_unique;  // no two positions are the same
} ws_gather_job_t;

// What is written overlaps nothing that is read.
WS_MUST_CHECK ws_status_t ws_gather_run(const ws_gather_job_t* job);
// The last of the elements for one position stays.
WS_MUST_CHECK ws_status_t ws_scatter_run(const ws_gather_job_t* job);

#endif
