// Pending work as data. A *note* is one call. It reaches buffers through *views*, and each buffer
// has a *slot*.
#ifndef WS_SCHEDULE_WORK_H
#define WS_SCHEDULE_WORK_H

#include "ops/defer.h"
#include "runtime/queue/command.h"

enum {
  WS_NOTE_RANK = 6,  // not counting axes of extent 1
  WS_NOTE_OPERANDS = 24,
  WS_NOTE_SCALAR_BYTES = 256,
  WS_MAX_NOTES = 512,
  WS_MAX_VIEWS = 2048,
  WS_MAX_SLOTS = WS_MAX_VIEWS + WS_MAX_NOTES + 1,
  WS_MAX_NOTED_BYTES = 16 << 10,
  WS_ORIGIN_SLOT = 0,  // stands for the device's origin, and holds no reference
};

// An operand's elements, for each index of a loop. Strides are 0 where it broadcasts, and past the
// loop's rank. It has no padding.
typedef struct ws_view_t {
  const ws_dtype_t* dtype;  // NULL for any part of the buffer
  int64_t slot, offset;
  int64_t strides[WS_NOTE_RANK];
} ws_view_t;

static inline bool ws_view_is_unbounded(const ws_view_t* view) {
  return !view->dtype || view->dtype == &ws_read_address;
}

typedef enum ws_note_kind_t {
  WS_NOTE_MAP,
  WS_NOTE_REDUCE,
  WS_NOTE_SCAN,
  WS_NOTE_TRANSFORM,
  WS_NOTE_COMMAND
} ws_note_kind_t;

// It has no padding, and says all that a plan depends on.
typedef struct ws_note_t {
  ws_graph_t* graph;  // NULL for a command
  uint64_t serial;    // the graph's
  union {
    ws_alone_t alone;
    ws_transform_t transform;  // whose axis is one of the loop's
  };
  double correction;
  int64_t size, shape[WS_NOTE_RANK];  // of its loop, without axes of extent 1
  int16_t first_view, first_scalar;
  // A graph that uses the index has a position as its last input.
  uint8_t input_count, output_count;
  uint8_t kind, rank;
  // A reduction's first axes; the rest are reduced. A scan ends with an axis of extent 1, by which
  // its items differ from its results in the same way.
  uint8_t kept;
  uint8_t axes;  // a scan's bits
  uint8_t reducer, is_exclusive;
  uint8_t fills;    // its one output is all of a buffer
  uint8_t is_wide;  // it is a reduction with far more items than its sources have elements
  uint8_t unused[2];
} ws_note_t;

typedef struct ws_slot_t {
  ws_buffer_t* buffer;
  int16_t writer, writes, reads;  // the latest note that writes it, and how many views do each
  int64_t sources;                // the elements of the largest stored array that it follows from
} ws_slot_t;

typedef struct ws_work_t {
  ws_device_t* device;
  int note_count, view_count, slot_count, scalar_bytes;
  uint64_t hash;     // of its notes and views
  int64_t elements;  // of all of its loops
  ws_note_t notes[WS_MAX_NOTES];
  ws_command_t* commands[WS_MAX_NOTES];
  bool has_failed[WS_MAX_NOTES];
  ws_view_t views[WS_MAX_VIEWS];
  ws_slot_t slots[WS_MAX_SLOTS];
  _Alignas(16) char scalars[WS_MAX_NOTED_BYTES];
} ws_work_t;

// A note on its way into the work. Its views have no slots yet.
typedef struct ws_draft_t {
  ws_note_t note;
  ws_view_t views[WS_NOTE_OPERANDS];
  ws_buffer_t* buffers[WS_NOTE_OPERANDS];  // NULL for the origin
  const void* scalars;
  ws_command_t* command;
} ws_draft_t;

static inline int ws_note_operands(const ws_note_t* note) {
  return note->input_count + note->output_count;
}

// Whether its values are only noted so far, by one elementwise call.
static inline bool ws_slot_is_expression(const ws_work_t* work, const ws_slot_t* slot) {
  return slot->writes == 1 && !slot->buffer->storage && work->notes[slot->writer].fills &&
         work->notes[slot->writer].kind == WS_NOTE_MAP;
}

// Whether it has just been made for a result, so that no other thread can know of it.
static inline bool ws_buffer_is_new(const ws_buffer_t* buffer) {
  return buffer && !buffer->storage && buffer->references == 1 && !buffer->holders;
}

void ws_work_init(ws_work_t* work);
bool ws_work_has_room(const ws_work_t* work, const ws_draft_t* draft);
// 0 if it has none.
int ws_work_find_slot(const ws_work_t* work, const ws_buffer_t* buffer, bool is_private);
// `slots` has what ws_work_find_slot gave for each buffer. `list` is NULL for private work, which
// other threads do not see; else it is already the writer of the outputs.
void ws_work_add(ws_work_t* work, struct ws_list_t* list, const ws_draft_t* draft,
                 const int* slots);
// Drops the notes that are not marked, which is all of them if `keeps` is NULL.
void ws_work_retire(ws_work_t* work, struct ws_list_t* list, const bool* keeps);
// How many notes of a full list to run: so that little crosses the cut, and a loop is always cut at
// the same place.
int ws_work_find_cut(const ws_work_t* work);

#endif
