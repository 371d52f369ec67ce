#include "base/os/process.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/os/file.h"
#include "base/os/posix/parts.h"
#include "base/os/system.h"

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
    reason = posix_spawn(out_child, arguments[0], &actions, NULL, (char* const*)arguments,
                         ws_environment_list());
  posix_spawn_file_actions_destroy(&actions);
  return reason;
}

// The output goes to a file without a name. A pipe would stay open in any child that another thread
// forks meanwhile, and reading to its end would last as long as that child.
ws_status_t ws_process_run(const char* const* arguments, ws_text_t* output, bool* out_succeeded) {
  const int file = ws_nameless_file();
  pid_t child = 0;
  const int reason = file < 0 ? errno : spawn(arguments, file, &child);
  // A host that ignores SIGCHLD leaves no status to collect. That reads as success here, so the
  // caller also checks for what the program should have made.
  int result = 0;
  while (!reason && waitpid(child, &result, 0) < 0 && errno == EINTR) continue;
  *out_succeeded = !reason && WIFEXITED(result) && WEXITSTATUS(result) == 0;

  char piece[4096];
  ssize_t count;
  for (off_t at = 0; !reason && (count = pread(file, piece, sizeof piece, at)) > 0; at += count)
    ws_text_write(output, piece, (size_t)count);
  if (file >= 0) close(file);
  if (!reason) return WS_OK;
  return WS_FAIL(reason == ENOMEM ? WS_ERROR_MEMORY : WS_ERROR_IO, "cannot run '%s': %s",
                 arguments[0], strerror(reason));
}
