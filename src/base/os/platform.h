// What differs between operating systems and is only a value: a name, a flag or a remedy.
#ifndef WS_BASE_OS_PLATFORM_H
#define WS_BASE_OS_PLATFORM_H

#if defined(_WIN32)
#define WS_PER_SYSTEM(on_linux, on_windows, on_macos) on_windows
#elif defined(__APPLE__)
#define WS_PER_SYSTEM(on_linux, on_windows, on_macos) on_macos
#else
#define WS_PER_SYSTEM(on_linux, on_windows, on_macos) on_linux
#endif

#if defined(__x86_64__)
#define WS_PER_PROCESSOR(on_x86, on_arm, on_others) on_x86
#elif defined(__aarch64__)
#define WS_PER_PROCESSOR(on_x86, on_arm, on_others) on_arm
#else
#define WS_PER_PROCESSOR(on_x86, on_arm, on_others) on_others
#endif

// Passes a list as one argument of those.
#define WS_LIST(...) __VA_ARGS__

// The characters that may end a folder's name in a path.
#define WS_PATH_SEPARATORS WS_PER_SYSTEM("/", "/\\", "/")

#endif
