// A child loads kernels, although its parent's threads were loading and unloading theirs. The
// kernel is in the cache, so those spend their time in the system's loader.
#define _POSIX_C_SOURCE 200809L  // NOLINT(bugprone-reserved-identifier)
#include <pthread.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

#include "check.h"

enum { THREADS = 2, FORKS = 500, SECONDS_FOR_A_CHILD = 30 };

static ws_device_t* cpu;
static atomic_bool is_over;

static void load_and_unload(void) {
  ws_module_t* module;
  OK(ws_module_create(
      &WS_DESC(ws_module_desc_t, .device = cpu, .source = "__global__ void k(int *x) { *x = 1; }"),
      &module));
  ws_module_release(module);
}

static void* keep_loading(void* unused) {
  while (!is_over) load_and_unload();
  return unused;
}

int main(void) {
  OK(ws_device_find("cpu", &cpu));
  load_and_unload();
  pthread_t threads[THREADS];
  for (int i = 0; i < THREADS; i++) CHECK(!pthread_create(&threads[i], NULL, keep_loading, NULL));
  for (int i = 0; i < FORKS; i++) {
    const pid_t child = fork();
    if (!child) {
      alarm(SECONDS_FOR_A_CHILD);
      load_and_unload();
      _exit(0);
    }
    int result;
    CHECK(child > 0 && waitpid(child, &result, 0) == child && result == 0);
  }
  is_over = true;
  for (int i = 0; i < THREADS; i++) CHECK(!pthread_join(threads[i], NULL));
  return 0;
}
