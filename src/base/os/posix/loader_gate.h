// Keeps forks apart from calls of the system's loader. A child that is forked while another thread
// changes or walks the list of libraries finds it locked or torn, and can load no kernel.
#ifndef WS_BASE_OS_POSIX_LOADER_GATE_H
#define WS_BASE_OS_POSIX_LOADER_GATE_H

// Any number of threads may be between these two at once.
void ws_loader_enter(void);
void ws_loader_leave(void);

#endif
