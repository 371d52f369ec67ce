// What Linux and macOS each add to the files of this folder.
#ifndef WS_BASE_OS_POSIX_PARTS_H
#define WS_BASE_OS_POSIX_PARTS_H

// The descriptor of an empty file that goes when it is closed, or -1 with errno set.
int ws_nameless_file(void);

char** ws_environment_list(void);

#endif
