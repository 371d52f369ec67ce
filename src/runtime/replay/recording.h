// Recordings from the inside. recording.c captures commands, and replay.c runs them.
#ifndef WS_RUNTIME_REPLAY_RECORDING_H
#define WS_RUNTIME_REPLAY_RECORDING_H

#include "base/map.h"
#include "runtime/queue/command.h"
#include "runtime/queue/flag.h"
#include "warpsmith/record.h"

enum { WS_MAX_RECORDED_COMMANDS = 1 << 22, WS_MAX_RECORDED_NAMES = 32, WS_SCHEDULE_COUNT = 6 };

struct ws_recording_t {
  ws_refcount_t references;
  uint64_t serial;
  ws_recording_t* outer;  // the thread's recording before this one began
  atomic_bool has_ended;
  bool is_incomplete;   // some of its pending work could not be added
  ws_device_t* device;  // that of its first command

  // Each owns a copy of what it points to, and a reference to its program and counters.
  ws_command_t** commands;
  size_t command_count, command_capacity;
  // Each storage once, with a reference, as written if any command writes it.
  ws_argument_t* storages;
  size_t storage_count, storage_capacity;
  ws_check_t** checks;
  size_t check_count, check_capacity;
  bool is_opaque, has_calls;
  const char* names[WS_MAX_RECORDED_NAMES];  // of its first kernels
  int name_count;

  // Until it ends:
  ws_map_t places;             // from an allocation to one more than its index in `storages`
  ws_storage_t** temporaries;  // those that it allocated, the latest to be handed out last
  size_t temporary_count, temporary_capacity;

  // Held during a pass, and while chains are made.
  ws_mutex_t lock;
  struct ws_schedule_t* schedules[WS_SCHEDULE_COUNT];  // for 1, 4, 16... passes; made when needed
};

// How many recordings have begun and not ended, on any thread.
extern atomic_int ws_open_recordings;

ws_recording_t* ws_recording_of_thread(void);

// Where this thread's commands go, if not to a device.
static inline ws_recording_t* ws_recording_current(void) {
  return atomic_load_explicit(&ws_open_recordings, memory_order_relaxed) ? ws_recording_of_thread()
                                                                         : NULL;
}

static inline bool ws_is_recording(void) { return ws_recording_current() != NULL; }

// Between these two, work runs even if the thread is recording. The second takes what the first
// gave, which may be NULL.
ws_recording_t* ws_recording_suspend(void);
void ws_recording_resume(ws_recording_t* recording);

WS_MUST_CHECK ws_status_t ws_recording_add(ws_recording_t* recording, const ws_command_t* command);
WS_MUST_CHECK ws_status_t ws_recording_add_check(ws_recording_t* recording, ws_check_t* check);

// Hands out again an allocation that the recording allocated and that nobody else holds any more,
// so that a long recording needs no more memory than the plain calls would. False if none suits.
bool ws_recording_reuse(ws_recording_t* recording, const ws_device_t* device, int64_t capacity,
                        ws_storage_t** out_storage);

void ws_schedule_free(const ws_device_t* device, struct ws_schedule_t* schedule);

// Whether `times` times `count` more commands fit. The count is not 0.
WS_MUST_CHECK ws_status_t ws_recording_check_room(const ws_recording_t* recording, size_t count,
                                                  int64_t times);

#endif
