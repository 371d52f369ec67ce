// Launching many small kernels with one call of the driver.
//
// While a batch is open, this thread's launches gather in it. A sequence of kernels that keeps
// coming back becomes a chain, in which only the launches whose arguments have changed are set
// again.
#ifndef WS_RUNTIME_REPLAY_BATCH_H
#define WS_RUNTIME_REPLAY_BATCH_H

#include "runtime/queue/command.h"

typedef struct ws_batch_t ws_batch_t;

// `*batch` starts as NULL, and lasts as long as the process. This does nothing on the host, or
// where chains would be seen through. All commands up to the end go to the stream, which is
// current.
void ws_batch_begin(ws_batch_t** batch, ws_stream_t* stream);
WS_MUST_CHECK ws_status_t ws_batch_end(void);
bool ws_batch_is_open(void);

// False if the caller must issue the command. All earlier ones have then been issued.
bool ws_batch_add(const ws_command_t* command);
// Issues what has gathered. A failure is kept for the end.
void ws_batch_issue(void);

// Storage that gathered launches may use must not reach other threads. So the batch takes what has
// lost its last reference, and hands it out again itself.
bool ws_batch_keep(ws_storage_t* storage);
ws_storage_t* ws_batch_reuse(const ws_device_t* device, int64_t capacity);
// Releases a buffer once what has gathered is issued. It is for one whose other references another
// thread may drop meanwhile, as a cache's.
void ws_batch_release(ws_buffer_t* buffer);

#endif
