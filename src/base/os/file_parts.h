// What the systems' own file.c share.
#ifndef WS_BASE_OS_FILE_PARTS_H
#define WS_BASE_OS_FILE_PARTS_H

#include "base/os/file.h"

// `number` is an errno.
ws_status_t ws_file_fail(const char* action, const char* path, int number, const char* reason);

// Gives the draft a new name, beside the target.
WS_MUST_CHECK ws_status_t ws_file_name_draft(ws_file_t* file, unsigned process);

// The end of ws_file_read_private. It closes the file.
bool ws_file_read_if_private(ws_file_t* file, ws_file_info_t info, uint64_t limit,
                             ws_text_t* content);

#endif
