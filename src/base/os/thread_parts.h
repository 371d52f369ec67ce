// What thread.c and each system's own share.
#ifndef WS_BASE_OS_THREAD_PARTS_H
#define WS_BASE_OS_THREAD_PARTS_H

enum { WS_THREAD_STACK = 8 << 20 };

// Has ws_thread_run_cleanups called when the calling thread ends.
void ws_thread_watch_exit(void);
void ws_thread_run_cleanups(void* unused);

#endif
