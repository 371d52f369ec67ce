// What each operating system does in its own way: files, child processes, traps and fibers.
#include "base/os/fiber.h"
#include "base/os/file.h"
#include "base/os/library.h"
#include "base/os/process.h"
#include "base/os/space.h"
#include "base/os/thread.h"
#include "base/os/trap.h"
#include "check.h"

static void replace(const char* path, const char* content) {
  ws_file_t file;
  OK(ws_file_create(path, WS_FILE_DURABLE, &file));
  OK(ws_file_write(&file, content, strlen(content)));
  OK(ws_file_commit(&file, WS_FILE_DURABLE));
  ws_file_close(&file);
}

static void count_entry(void* context, const char* path, const ws_file_info_t* info) {
  CHECK(strcmp(ws_path_name(path), "ключ 鍵.bin") == 0 && info->size == 5);
  ++*(int*)context;
}

static void test_files(void) {
  ws_text_t root = {0}, folder = {0}, path = {0}, content = {0};
  OK(ws_folder_create_temporary(&root));
  ws_text_printf(&folder, "%s/naïve %0200d", root.data, 0);
  ws_text_printf(&path, "%s/ключ 鍵.bin", folder.data);
  REFUSED(ws_file_read_all(path.data, &content), WS_ERROR_NO_FILE, "ключ 鍵.bin");
  OK(ws_folder_create(folder.data));
  OK(ws_file_write_all(path.data, "old", 3));
  CHECK(ws_file_read_private(path.data, 3, &content) && strcmp(content.data, "old") == 0);

  ws_file_t reader;  // keeps what it opened
  OK(ws_file_open(path.data, &reader));
  replace(path.data, "newer");
  char old[8];
  size_t size;
  OK(ws_file_read(&reader, old, sizeof old, &size));
  CHECK(size == 3 && memcmp(old, "old", 3) == 0);
  ws_file_close(&reader);
  int count = 0;
  ws_folder_visit(folder.data, count_entry, &count);
  CHECK(count == 1);

  ws_text_truncate(&content, 0);
  CHECK(!ws_library_try(path.data, "a test", &content) && strstr(content.data, "ключ 鍵.bin"));
  ws_folder_remove(folder.data);
  ws_folder_remove(root.data);
  CHECK(!ws_file_info(root.data, &(ws_file_info_t){0}));
  ws_text_free(&root), ws_text_free(&folder), ws_text_free(&path), ws_text_free(&content);
}

#define ARGUMENTS "a b", "", "\"q\"", "c:\\d e\\", "\\\"", "%PATH% & $HOME"

// Under an emulator, a program of Linux cannot start itself.
static void test_arguments(const char* self) {
  ws_text_t output = {0};
  bool succeeded;
  OK(ws_process_run(WS_PER_SYSTEM(((const char*[]){"/usr/bin/printf", "<%s>", ARGUMENTS, NULL}),
                                  ((const char*[]){self, ARGUMENTS, NULL}),
                                  ((const char*[]){self, ARGUMENTS, NULL})),
                    &output, &succeeded));
  CHECK(succeeded && strcmp(output.data, "<a b><><\"q\"><c:\\d e\\><\\\"><%PATH% & $HOME>") == 0);
  ws_text_free(&output);
  (void)self;
  CHECK(!ws_process_find("no such program", &output));
  ws_text_free(&output);
}

enum { STACK = 256 << 10, GUARD = 1 << 20 };
static ws_fiber_t home, away;
static volatile int* volatile place;
static int turns;

WS_ON_FIBER __attribute__((no_sanitize("undefined"))) static void take_turns(void) {
  for (;; ws_fiber_switch(&away, &home)) *place += ++turns;
}

WS_ON_FIBER static void visit_fiber(void* stack, int64_t first, int64_t last) {
  ws_fiber_prepare(&away, stack, STACK, take_turns);
  for (; first < last; first++) ws_fiber_switch(&home, &away);
}

static void test_traps_on_fibers(void) {
  char* space = ws_space_reserve(GUARD + STACK);
  CHECK(space && ws_space_commit(space + GUARD, STACK));
  ws_space_forbid(space, GUARD);
  ws_trap_install();
  static int sum;
  for (int round = 0; round < 3; round++) {
    place = (int*)(space + GUARD) - 1;
    const ws_trap_t trap = ws_trap_guard(visit_fiber, space + GUARD, 0, 1);
    CHECK(trap.kind == WS_TRAP_ADDRESS && trap.address == (uintptr_t)place);
    place = &sum;
    sum = turns = 0;
    CHECK(ws_trap_guard(visit_fiber, space + GUARD, 0, 4).kind == WS_TRAP_NONE && sum == 10);
  }
  ws_space_release(space, GUARD + STACK);
}

static int cleanups;
static void clean_up(void) { cleanups++; }

static void* use_thread(void* out_stack) {
  ws_thread_at_exit(clean_up);
  ws_thread_at_exit(clean_up);
  *(size_t*)out_stack = ws_thread_stack_left();
  return NULL;
}

int main(int count, char** arguments) {
  for (int i = 1; i < count; i++) printf("<%s>", arguments[i]);
  if (count > 1) return 0;
  test_files();
  test_arguments(arguments[0]);
  test_traps_on_fibers();
  size_t stack = 0;
  CHECK(ws_thread_call(use_thread, &stack, 16 << 20) && cleanups == 1 && stack > 8 << 20);
  return 0;
}
