// Error flags: how a kernel tells the host that it met bad data, such as an index out of range.
#ifndef WS_RUNTIME_QUEUE_FLAG_H
#define WS_RUNTIME_QUEUE_FLAG_H

#include "runtime/device/device.h"

enum { WS_FLAG_WORDS = 4, WS_MAX_FLAG_CONTEXT = 256 };

// A buffer of WS_FLAG_WORDS 64-bit zeros. A kernel sets the flag by making any of them non-zero. No
// replay clears it, so an error in one pass survives the later ones.
WS_MUST_CHECK ws_status_t ws_flag_create(ws_device_t* device, ws_buffer_t** out_flag);

// A flag that is quicker to get and to check, since it may lie in the host's memory. Kernels only
// store to it, on the current stream. ws_flag_return releases it.
WS_MUST_CHECK ws_status_t ws_flag_borrow(ws_device_t* device, ws_buffer_t** out_flag);
// `is_clear` says that the last use of the flag was a check, which passed.
void ws_flag_return(ws_buffer_t* flag, bool is_clear);

// Makes the error that the words of a set flag stand for.
typedef ws_status_t (*ws_flag_explainer_t)(const int64_t* words, const void* context);

// Waits, and fails as `explain` says if the flag is set. While recording, it keeps a copy of the
// context instead, and the first wait after a replay looks at the flag.
WS_MUST_CHECK ws_status_t ws_flag_check(ws_buffer_t* flag, ws_flag_explainer_t explain,
                                        const void* context, size_t context_size);

// A flag's check that a recording holds.
typedef struct ws_check_t ws_check_t;

void ws_check_retain(ws_check_t* check);
void ws_check_release(ws_check_t* check);
// Says that a replay which may set the flag was just queued on the stream.
void ws_check_arm(ws_check_t* check, ws_stream_t* stream);
// After a wait for `stream`: looks at the flags of the replays that are done, and clears them.
WS_MUST_CHECK ws_status_t ws_checks_report(ws_stream_t* stream);

#endif
