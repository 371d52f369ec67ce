// How the runtime meets deferred work. src/schedule/ defines these, and they do nothing while it
// runs that work. Call them with no lock held.
#ifndef WS_RUNTIME_QUEUE_PENDING_H
#define WS_RUNTIME_QUEUE_PENDING_H

#include <warpsmith/stream.h>

#include "base/workers.h"
#include "runtime/memory/buffer.h"

typedef struct ws_command_t ws_command_t;

// The answer to an offer of work that the caller must do itself.
#define WS_DECLINED ((ws_status_t)0x7f)
// Returns from the calling function, unless the offer is declined.
#define WS_OFFER(call)                                    \
  do {                                                    \
    const ws_status_t offer_status = (call);              \
    if (offer_status != WS_DECLINED) return offer_status; \
  } while (0)

WS_MUST_CHECK ws_status_t ws_pending_offer(const ws_command_t* command);

// Issues the pending work that writes the buffer, or for more than a read, that uses it.
WS_MUST_CHECK ws_status_t ws_pending_settle(ws_buffer_t* buffer, ws_access_t access);
// Issues all threads' pending work for a stream, a device, or with neither, all of it.
WS_MUST_CHECK ws_status_t ws_pending_issue(const ws_device_t* device, const ws_stream_t* stream);
// Issues this thread's. With `is_last`, what fails is dropped.
WS_MUST_CHECK ws_status_t ws_pending_issue_own(bool is_last);
// Precedes a large allocation: issues this thread's work if only that keeps much memory alive, or
// if its results would no longer find room.
void ws_pending_shed(const ws_buffer_t* newcomer);

// As ws_workers_run, for a thread that is running deferred work. The workers act as it does: they
// call no hook, and never wait for the work that it holds.
void ws_pending_share(int64_t count, ws_task_t task, void* context);

// Smaller buffers are not worth a launch or a search to free early.
enum { WS_LARGE_BUFFER = 64 << 10 };

#endif
