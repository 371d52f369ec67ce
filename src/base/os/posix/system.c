#include "base/os/system.h"

#include <sched.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

const char* ws_environment(const char* name) {
  const char* value = getenv(name);
  return value && *value ? value : NULL;
}

bool ws_stderr_is_watched(void) { return tcgetpgrp(STDERR_FILENO) == getpgrp(); }

double ws_clock_seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void ws_sleep(double seconds) {
  const int64_t nanoseconds = (int64_t)(seconds * 1e9), second = 1000000000;
  if (nanoseconds)
    nanosleep(&(struct timespec){nanoseconds / second, nanoseconds % second}, NULL);
  else
    sched_yield();
}

uint64_t ws_physical_memory(void) {
  return (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
}
