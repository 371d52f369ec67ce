#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/system.h"

static bool is_program(const ws_text_t* path) {
  ws_file_info_t info;
  return !path->failed && ws_file_info(path->data, &info) && info.is_regular &&
         access(path->data, X_OK) == 0;
}

bool ws_process_find(const char* name, ws_text_t* path) {
  if (strchr(name, '/')) {
    ws_text_append(path, name);
    if (is_program(path)) return true;
    ws_text_truncate(path, 0);
    return false;
  }
  const char* folders = ws_environment("PATH");
  if (!folders) folders = "/usr/local/bin:/usr/bin:/bin";
  while (*folders) {
    const size_t length = strcspn(folders, ":");
    ws_text_printf(path, "%.*s/%s", (int)length, folders, name);
    if (length && is_program(path)) return true;
    ws_text_truncate(path, 0);
    folders += length + (folders[length] == ':');
  }
  return false;
}

// Returns 0 or an errno.
static int spawn(const char* const* arguments, int output, pid_t* out_child) {
  posix_spawn_file_actions_t actions;
  int reason = posix_spawn_file_actions_init(&actions);
  if (reason) return reason;
  reason = posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  if (!reason) reason = posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
  if (!reason)
    reason = posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  if (!reason)
    reason = posix_spawn(out_child, arguments[0], &actions, NULL, (char* const*)arguments, environ);
  posix_spawn_file_actions_destroy(&actions);
  return reason;
}

ws_status_t ws_process_run(const char* const* arguments, ws_text_t* output, bool* out_succeeded) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC))
    return WS_FAIL(WS_ERROR_IO, "cannot run '%s': %s", arguments[0], strerror(errno));
  pid_t child = 0;
  const int reason = spawn(arguments, ends[1], &child);
  close(ends[1]);
  char piece[4096];
  for (ssize_t count; !reason && (count = read(ends[0], piece, sizeof piece)) != 0;) {
    if (count > 0)
      ws_text_write(output, piece, (size_t)count);
    else if (errno != EINTR)
      break;
  }
  close(ends[0]);
  if (reason) return WS_FAIL(WS_ERROR_IO, "cannot run '%s': %s", arguments[0], strerror(reason));

  // A host that ignores SIGCHLD leaves no status to collect. That reads as success here, so the
  // caller also checks for what the program should have made.
  int result = 0;
  while (waitpid(child, &result, 0) < 0 && errno == EINTR) continue;
  *out_succeeded = WIFEXITED(result) && WEXITSTATUS(result) == 0;
  return WS_OK;
}
